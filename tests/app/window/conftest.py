from datetime import datetime

import pytest
from driver import Driver
from pictures import photo

from morelike.features.networks import models

TINTS = {"red": (230, 30, 30), "green": (30, 200, 60), "blue": (30, 60, 230)}


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    """As on a new machine with no network, but with the kernels already compiled."""
    monkeypatch.setattr(models, "model_folder", lambda name: tmp_path / "models" / name)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def user(qapp, no_models):
    """Call `user.launch()` to open the window."""
    driver = Driver()
    yield driver
    driver.quit()


@pytest.fixture
def pictures(tmp_path):
    """Twelve photos in each of red/, green/ and blue/, a year apart; every fourth is upright."""
    for group, (name, tint) in enumerate(TINTS.items()):
        for number in range(12):
            photo(
                tmp_path / "Pictures" / name / f"{number:02}.jpg",
                100 * group + number,
                (80, 120) if number % 4 == 3 else (120, 80),
                tint=tint,
                taken=datetime(2020 + group, number + 1, 5, 12, 30),
                camera="Pinhole 1",
            )
    return tmp_path / "Pictures"


@pytest.fixture
def browsing(user, pictures):
    """The window, open on `pictures`."""
    user.launch(pictures)
    user.click("Not now")
    return user
