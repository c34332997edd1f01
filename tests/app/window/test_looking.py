import shutil

from driver import LEFT, NO_KEYS
from pictures import photo
from PIL import Image
from PySide6.QtCore import QDate, QPoint
from PySide6.QtTest import QTest

from morelike.app.window.tiles import stack_badge


def add(user):
    user.press("Ctrl+R", "F5")


def test_the_viewer_describes_steps_and_marks(browsing, pictures):
    user = browsing
    user.press("Ctrl+2", "Right", "Space")
    for fact in ("5 December 2022, 12:30", "Pinhole 1", "80 × 120", str(pictures / "blue/11.jpg")):
        assert fact in user.text()
    user.press("Left", "Right", "Right", "L")
    assert "3 of 36" in user.text()
    user.press("Esc")
    assert [each.relative for each in user.search.like] == ["blue/09.jpg"]
    assert user.grid.current == 2
    assert user.grid.hasFocus()


def test_large_photos_sharpen_in_the_viewer_and_on_large_tiles(browsing, pictures):
    user, canvas = browsing, browsing.window.stage.viewer.canvas
    photo(pictures / "large.jpg", 1, (3000, 2000))
    add(user)
    user.press("Ctrl+2", "Right", "Space")
    assert 1000 < canvas.picture.width() < 1300
    user.press("Z")
    user.wait(lambda: canvas.detail)
    assert abs(canvas.detail[1].width() - canvas.width()) <= 2
    assert round(canvas.frame.width()) == 3000
    left = canvas.frame.left()
    user.drag(canvas, QPoint(600, 300), QPoint(500, 300))
    assert round(left - canvas.frame.left()) == 100

    thumbnails, large = user.window.services.thumbnails, user.photos(1)[0]
    user.press("Esc", *["+"] * 5)
    side = user.grid.arrangement.side
    assert side > 400
    assert thumbnails.pixmap(large, side, crop=True).height() >= side


def test_copies_stack_and_duplicates_groups_them_with_resized_ones(browsing, pictures):
    user = browsing
    original = photo(pictures / "original.jpg", 777, (640, 480))
    shutil.copy(original, pictures / "original copy.jpg")
    Image.open(original).resize((400, 300)).save(pictures / "small.jpg", quality=70)
    add(user)
    assert len(user.photos()) == 38
    rank = next(rank for rank, name in enumerate(user.names()) if name.startswith("original"))
    user.grid.reveal(rank)
    user.settle()
    badge = stack_badge(user.grid.tile_rect(rank)).center()
    QTest.mouseClick(user.grid.viewport(), LEFT, NO_KEYS, badge)
    user.settle()
    assert (user.view, sorted(user.names())) == ("Stack", ["original copy.jpg", "original.jpg"])
    user.press("Esc")
    assert user.view == "Explore"
    assert rank in user.grid.visible_ranks()

    user.click("Duplicates")
    assert sorted(user.names()) == ["original copy.jpg", "original.jpg", "small.jpg"]
    assert "1 group of copies" in user.text()


def test_filters_narrow_every_view_and_say_when_nothing_passes(browsing, pictures):
    user, popup = browsing, browsing.window.toolbar.filters
    user.click_tile(user.names().index("red/00.jpg"), "more")
    whole = user.photos()
    user.click("Filter")
    popup.shape.setFocus()
    user.press("Down", "Down")
    assert set(user.photos()) == {each for each in whole if each.height > each.width}
    assert sorted(user.names(3)) == ["red/03.jpg", "red/07.jpg", "red/11.jpg"]
    user.click("", within=popup.after)
    popup.after.day.setDate(QDate(2022, 6, 1))
    user.click("JPEG (36)")
    assert sorted(user.names()) == ["blue/07.jpg", "blue/11.jpg"]
    user.click("Any folder")
    user.choose(pictures / "red")
    assert "Filter (4)" in user.text()
    user.click("Explore")
    assert "No photo passes the filter" in user.text()
    user.click("Clear the filter")
    assert len(user.photos()) == 36


def test_match_on_chooses_the_features(browsing):
    user = browsing
    user.press("Right", "M")
    user.trigger("match_texture")
    assert list(user.window.session.results.explanation.family_weights) == ["texture"]
    assert "Match: texture" in user.text()
    user.trigger("match_subject")
    assert "Recognise subjects" in user.text()
