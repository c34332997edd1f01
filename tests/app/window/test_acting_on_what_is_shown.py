import shutil
from pathlib import Path

from driver import LEFT, NO_KEYS
from pictures import photo
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from morelike.core.evaluation.labels import ListedLabel
from morelike.core.evaluation.live import LiveScorer
from morelike.core.work import Search


def test_copying_takes_the_selection_that_has_the_focus(browsing):
    user, clipboard = browsing, QApplication.clipboard()
    user.press("Right", "L", "Right")
    liked, other = user.photos(2)
    for grid, expected in ((user.window.sidebar.liked.grid, liked), (user.grid, other)):
        grid.setFocus()
        grid.photos.pick(int(grid is user.grid))
        user.press("Ctrl+C")
        assert [Path(url.toLocalFile()) for url in clipboard.mimeData().urls()] == [expected.path]
    clipboard.clear()


def test_a_click_on_the_old_page_does_not_reach_the_new_one(browsing):
    user = browsing
    user.grid.show_photos(user.photos()[::-1])
    like = user.grid.buttons[0].rect(user.grid.tile_rect(0)).center()
    # The widget gets the click at once, before the new page can be painted.
    QTest.mousePress(user.grid.viewport(), LEFT, NO_KEYS, like)
    QTest.mouseRelease(user.grid.viewport(), LEFT, NO_KEYS, like)
    assert user.search.like == ()
    user.click_tile(0, "like")
    assert user.search.like == (user.photos(1)[0],)


def test_edits_are_reported_and_a_date_gets_no_made_up_time(browsing, pictures):
    user = browsing
    photo(pictures / "red/00.jpg", 998)
    photo(pictures / "2024-03-09.jpg", 999)
    user.press("Ctrl+R")
    assert user.toast == "1 photo added, 1 photo edited."
    user.press("F5")
    user.click_tile(user.names().index("2024-03-09.jpg"))
    user.press("Space")
    assert "9 March 2024  ·" in user.text()


def test_live_scores_count_a_stack_once(collection, pictures):
    for name in ("00", "01"):
        shutil.copy(pictures / f"red/{name}.jpg", pictures / f"red/{name} copy.jpg")
    collection.update(["look"])
    red = ListedLabel("red", set(pictures.glob("red/*")), set(pictures.glob("*/*")))
    search = Search((collection.photo(pictures / "red/00 copy.jpg"),))
    scores = LiveScorer().score(collection, [search], red)
    assert (len(scores.rounds[0]), sum(scores.rounds[0]), scores.left) == (35, 11, 11)
