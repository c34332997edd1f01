import shutil

import pytest
from pictures import album, photo

from morelike.core import Collection


def index_elsewhere(user, pictures):
    """Another process indexes, while the user's pointer is nowhere near the tiles."""
    before = user.window.indexer.status
    with Collection.open(pictures) as other:
        other.update(["look"])
    user.wait(lambda: user.window.indexer.status is not before)
    user.settle()


def test_explore_puts_new_photos_behind_its_tiles(browsing, pictures):
    user, before = browsing, browsing.photos()
    added = album(pictures / "new", 8, first_seed=900)
    index_elsewhere(user, pictures)
    assert user.photos(36) == before
    assert sorted(each.path for each in user.photos()[36:]) == added
    assert "Show the latest" not in user.text()


@pytest.mark.parametrize("keys", [["Ctrl+1"], ["Ctrl+2"], ["Right", "M"], ["Right", "M", "Ctrl+6"]])
def test_no_view_moves_a_tile_until_it_is_asked_to(browsing, pictures, keys):
    user = browsing
    user.press(*keys)
    before = user.photos()
    before[3].path.unlink()
    photo(pictures / "new.jpg", 999)
    index_elsewhere(user, pictures)
    assert user.photos() == before
    user.click("Show the latest")
    assert before[3] not in user.photos()
    assert "new.jpg" in user.names()


def test_a_selection_outlasts_new_photos(browsing, pictures):
    user = browsing
    user.press("Ctrl+A")
    photo(pictures / "new.jpg", 999)
    user.press("Ctrl+R")
    assert "36 photos selected" in user.text()


def test_leaving_a_stack_returns_to_the_same_tiles_and_the_latest_closes_it(browsing, pictures):
    user = browsing
    copy = shutil.copy(pictures / "red/00.jpg", pictures / "red/00 copy.jpg")
    user.press("Ctrl+R", "F5")
    before = user.photos()
    user.click_tile(user.names().index("red/00.jpg"))
    user.press("S")
    album(pictures / "new", 8, first_seed=900)
    copy.unlink()
    user.press("Ctrl+R", "Esc")
    assert user.photos() == before
    user.press("S", "F5")
    assert (user.view, len(user.photos())) == ("Explore", 44)
