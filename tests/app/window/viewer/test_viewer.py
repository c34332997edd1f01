import pytest
from driver import LEFT, NO_KEYS
from pictures import photo
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def test_the_viewer_describes_steps_and_marks(browsing, pictures):
    user = browsing
    user.press("Ctrl+2", "Right", "Space", "I")
    for fact in ("11.jpg", "5 December 2022, 12:30", "Pinhole 1", "80 × 120", pictures / "blue"):
        assert str(fact) in user.text().replace("\u200b", "")
    user.press("Left", "Right", "Right", "L")
    assert "3 of 36" in user.text()
    user.press("Esc")
    assert [each.relative for each in user.search.like] == ["blue/09.jpg"]
    assert user.current.cursor == 2
    assert user.grid.hasFocus()


def test_large_photos_sharpen_in_the_viewer_and_on_large_tiles(browsing, pictures):
    user, canvas = browsing, browsing.window.viewer.canvas
    photo(pictures / "large.jpg", 1, (3000, 2000))
    user.press("Ctrl+R", "F5")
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
    side = user.grid.tile_rect(0).width()
    assert side > 400
    assert thumbnails.pixmap(large, side).width() >= side


def test_keys_place_move_and_resize_the_box(browsing):
    user = browsing
    user.press("Right", "R", "Right", "Up", "Shift+Down")
    assert user.current.box.getRect() == pytest.approx((0.35, 0.25, 0.4, 0.45))
    user.press("Esc", "PgDown")
    assert (user.current.box, user.current.photo) == (None, user.photos(2)[1])


def test_an_example_opens_in_the_viewer_and_leaves_the_grid_alone(browsing):
    user, strip = browsing, browsing.window.sidebar.liked.grid
    user.press("Right", "L", "End")
    QTest.mouseDClick(strip.viewport(), LEFT, NO_KEYS, strip.tile_rect(0).topLeft() + QPoint(9, 9))
    user.settle()
    assert (user.current.photo, user.current.cursor) == (user.search.like[0], 35)
    user.press("U", "Esc")
    assert user.search.unlike == (user.photos(1)[0],)


def test_the_scissors_are_not_offered_for_an_example_in_the_viewer(browsing):
    user, strip = browsing, browsing.window.sidebar.liked.grid
    user.press("Right", "M", "Right", "Right")
    QTest.mouseDClick(strip.viewport(), LEFT, NO_KEYS, strip.tile_rect(0).center())
    user.settle()
    user.press("C")
    assert (user.current.photo, user.search.cutoff) == (user.search.like[0], None)


def test_a_photo_turned_since_it_was_indexed_is_not_stretched(browsing):
    user = browsing
    user.press("Ctrl+2", "Right", "Right")
    assert (user.current.photo.width, user.current.photo.height) == (120, 80)
    photo(user.current.photo.path, 999, (80, 120))
    user.press("Space")
    frame = user.window.viewer.canvas.frame
    assert frame.width() / frame.height() == pytest.approx(80 / 120)


def test_a_large_tile_keeps_no_edit_that_was_taken_back(browsing, pictures):
    user, thumbnails = browsing, browsing.window.services.thumbnails
    path = photo(pictures / "large.jpg", 1, (1500, 1000), tint=(255, 0, 0))
    user.press("Ctrl+R", "F5", "Ctrl+2")
    large, original = user.photos(1)[0], path.read_bytes()
    photo(path, 2, (1400, 1000), tint=(0, 0, 255))
    user.press(*["+"] * 5)
    path.write_bytes(original)
    user.press("F5")
    shown = thumbnails.pixmap(large, user.grid.tile_rect(0).width()).toImage()
    assert shown.width() > 400
    assert shown.pixelColor(9, 9).red() > 150


def test_the_viewer_is_dark_fills_the_screen_and_plays_a_slideshow(browsing):
    user, window = browsing, browsing.window
    user.trigger("theme_light")
    user.press("End", "Left", "Left", "Space")
    shot = window.viewer.grab().toImage()
    assert max(shot.pixelColor(2, y).lightness() for y in (2, 300, shot.height() - 2)) < 50
    user.press("F11")
    assert window.isFullScreen()
    assert window.viewer.canvas.size() == window.size()
    user.press("Esc")
    assert (window.isFullScreen(), user.current.viewing) == (False, True)
    window.viewer.slideshow.setInterval(1)
    user.press("P")
    user.wait(lambda: not window.viewer.slideshow.isActive())
    assert (user.current.viewed_rank, window.isFullScreen()) == (35, False)
