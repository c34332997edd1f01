import shutil
import threading
from datetime import datetime

import pytest
from driver import TINTS, Driver
from pictures import photo
from PySide6.QtCore import QSettings

from morelike.app.window.support.tasks import Tasks
from morelike.core import Collection
from morelike.features.networks import models


@pytest.fixture
def user(qapp, tmp_path, monkeypatch):
    """Someone on a machine with no models and no network. `user.launch()` opens the window."""
    monkeypatch.setattr(models, "model_folder", lambda name: tmp_path / "models" / name)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    # Qt's file dialog keeps a history.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))  # which holds the trash
    driver = Driver()
    yield driver
    driver.quit()


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    base = tmp_path_factory.mktemp("window")
    for group, (name, tint) in enumerate(TINTS.items()):
        for number in range(12):
            photo(
                base / "Pictures" / name / f"{number:02}.jpg",
                100 * group + number,
                (80, 120) if number % 4 == 3 else (120, 80),
                tint=tint,
                taken=datetime(2020 + group, number + 1, 5, 12, 30),
                camera="Pinhole 1",
            )
    with Collection.open(base / "Pictures", private_home=base / "home") as collection:
        collection.update(["look"])
    return base


@pytest.fixture
def pictures(indexed, tmp_path):
    """Twelve photos in each of red/, green/ and blue/, a year apart; every fourth is upright."""
    return shutil.copytree(indexed / "Pictures", tmp_path / "Pictures")


@pytest.fixture
def collection(indexed, pictures, home):
    """Of `pictures`. Moving a ready index to them saves decoding them again."""
    shutil.copytree(indexed / "home", home)
    with Collection.open(indexed / "Pictures") as collection:
        collection.move_root(indexed / "Pictures", pictures)
        collection.update(["look"])
        yield collection


@pytest.fixture
def browsing(user, collection, pictures):
    """The window, open on `pictures`."""
    collection.close()
    user.launch(pictures)
    user.click("Not now")
    return user


class Gate:
    """Work that holds its lane until it is opened."""

    def __init__(self):
        self.reached, self._open = threading.Event(), threading.Event()
        self.open = self._open.set

    def __call__(self):
        self.reached.set()
        assert self._open.wait(120)


@pytest.fixture
def tasks(qapp):
    tasks = Tasks()
    yield tasks
    tasks.shutdown()


@pytest.fixture
def gate(tasks):
    gate = Gate()
    yield gate
    gate.open()


@pytest.fixture
def settle(tasks, qtbot):
    return lambda: qtbot.waitUntil(lambda: tasks.idle, timeout=120_000)
