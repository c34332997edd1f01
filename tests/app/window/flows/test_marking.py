from pictures import photo
from PySide6.QtCore import Qt

from morelike.core import Collection


def test_marks_gather_and_tiles_stay_until_refine(browsing):
    user = browsing
    before = user.photos()
    user.press("Right", "L", "Right", "U", "Right", "L", "L")
    assert (user.search.like, user.search.unlike) == ((before[0],), (before[1],))
    assert user.photos() == before
    user.click("Refine (2)")
    assert user.view == "Results"
    assert set(user.photos()) == set(before[2:])


def test_unlike_the_rest_takes_only_unmarked_tiles_that_are_fully_in_view(browsing):
    user = browsing
    user.click_tile(0, "more")
    user.click_tile(1, "like")
    grid = user.grid
    grid.verticalScrollBar().setValue(10)
    whole = [rank for rank in range(35) if grid.viewport().rect().contains(grid.tile_rect(rank))]
    assert 1 < whole[0] < whole[-1] < 34
    user.click(f"Less like the rest ({len(whole)})")
    assert list(user.search.unlike) == [user.photos()[rank] for rank in whole]


def test_undo_and_redo_cross_rounds_and_start_over(browsing):
    user = browsing
    user.press("Right", "M")
    first = user.photos()
    user.press("Right", "L", "Return")
    second = user.photos()
    user.click("Start over")
    assert (user.view, user.search.like) == ("Explore", ())
    user.press("Ctrl+Z")
    assert (user.view, user.photos()) == ("Results", second)
    user.press("Ctrl+Z")
    assert (user.photos(), len(user.search.like)) == (first, 2)
    user.press("Ctrl+Z")
    assert len(user.search.like) == 1
    user.press("Ctrl+Y", "Ctrl+Y")
    assert user.photos() == second


def test_examples_can_be_flipped_and_removed(browsing):
    user, sidebar = browsing, browsing.window.sidebar
    first, second = user.photos(2)
    user.press("Right", "Shift+Right", "L", "Return")
    user.click_tile(0, "flip", grid=sidebar.liked.grid)
    assert (user.search.like, user.search.unlike) == ((first,), (second,))
    user.press("Right", "Del", "Return")
    assert (user.search.like, user.search.unlike) == ((), (second,))
    assert user.photos()[0].path.parent != second.path.parent
    user.click_tile(0, "close", grid=sidebar.unliked.grid)
    user.click("Refine")
    assert user.view == "Explore"


def test_pictures_are_opened_or_dropped_on_either_side(browsing, pictures, tmp_path):
    user, outside = browsing, photo(tmp_path / "web.png", 7)
    user.press("Ctrl+I")
    user.choose(outside)
    action = user.drop(pictures / "red" / "01.jpg", on=user.window.sidebar.unliked)
    assert action == Qt.DropAction.CopyAction
    assert [each.name for each in user.search.like] == ["web.png"]
    assert [each.relative for each in user.search.unlike] == ["red/01.jpg"]
    assert "Round 1" in user.text()


def test_what_is_no_picture_gets_a_message_and_changes_nothing(browsing, tmp_path):
    user = browsing
    (tmp_path / "notes.jpg").write_text("no picture")
    user.drop(tmp_path / "notes.jpg")
    assert user.toast.startswith("Cannot use notes.jpg")
    user.drop("https://example.invalid/cat.jpg")
    assert "Copy Image" in user.toast
    user.press("Ctrl+V")
    assert "no picture on the clipboard" in user.toast
    assert user.search.is_empty


def test_the_next_start_is_where_the_user_left_off(browsing):
    user = browsing
    user.press("Right", "M", "Right", "L", "Return", "Right", "U")
    search, names = user.search, user.names()
    user.restart()
    assert (user.view, user.search, user.names()) == ("Results", search, names)
    assert "Refine (1)" in user.text()
    assert "Round 1" in user.text()


def test_marks_are_on_disk_before_the_window_closes(browsing, pictures):
    browsing.press("Right", "L")
    with Collection.open(pictures) as other:
        assert other.work.current()[-1].like == browsing.search.like != ()


def test_earlier_searches_stay_in_a_history_that_can_be_cleared(browsing):
    user = browsing
    user.press("Right", "M")
    earlier = user.search.like
    user.press("Right", "M", "Ctrl+Shift+H", "Return")
    assert user.search.like == earlier
    user.trigger("clear_history")
    user.click("Clear")
    user.press("Ctrl+Shift+H")
    assert user.toast.startswith("No earlier searches")
