"""The line, the button, Ctrl+A and the photos that are sent, which must always agree."""

import re
from pathlib import Path

import pytest
from indexes import fill
from pictures import photo
from PySide6.QtGui import QGuiApplication

from morelike.core import Collection, Filter
from morelike.core.library.reading.index_view import IndexView


def copied(user):
    user.press("Ctrl+C")
    urls = QGuiApplication.clipboard().mimeData().urls()
    QGuiApplication.clipboard().clear()
    return {"/".join(Path(url.toLocalFile()).parts[-2:]) for url in urls}


def found(user):
    user.press("Esc")
    names = copied(user)
    assert f"Copy {len(names)} photo" in user.text()
    assert re.match(rf"Found {len(names)}\b", user.title)
    user.press("Ctrl+A")
    tiles = set(user.names())
    assert copied(user) == names & tiles
    user.press("Esc")
    return names


def cut_after(user, rank):
    user.click_tile(rank)
    user.press("C")


@pytest.fixture
def user(user, collection, pictures):
    """With the likes shown first, and the line after the twelve red photos."""
    collection.close()
    user.launch(pictures)
    user.click("Not now")
    user.click_tile(user.names().index("red/00.jpg"), "more")
    user.click_tile(0, "like")
    user.press("Return", "Ctrl+6")
    cut_after(user, 11)
    return user


RED = {f"red/{number:02}.jpg" for number in range(12)}


def test_likes_above_the_cut_off_let_nothing_in(user):
    for rank in (3, 4, 5):
        user.click_tile(rank, "like")
    user.press("Return")
    assert found(user) == RED
    user.press("Ctrl+Z", "Ctrl+Z")
    assert found(user) == RED
    user.press("Return")
    user.restart()
    user.press("Ctrl+6")
    assert found(user) == RED


def test_a_new_order_lets_none_in_and_drops_none(user):
    blue = {name for name in user.names() if name < "blue/04"}
    for name in blue:
        user.click_tile(user.names().index(name), "like")
    assert found(user) == RED | blue
    user.press("Return")
    assert found(user) == RED | blue
    assert len(set(user.names())) == 36
    user.restart()
    user.press("Ctrl+6")
    assert found(user) == RED | blue
    cut_after(user, 16)
    assert found(user) == RED | blue | {user.names()[16]}


def test_photos_put_below_the_line_stay_there_until_it_is_given_back(user):
    cut_after(user, 5)
    kept = set(user.names(6))
    for rank in (2, 3, 4):
        user.click_tile(rank, "like")
    for rank in (20, 25, 30):
        user.click_tile(rank, "unlike")
    user.press("Return")
    assert found(user) == kept
    assert "more to find" in user.title
    user.trigger("reset_line")
    assert kept < found(user) <= RED


def test_undo_moves_the_line_back_and_a_new_search_has_none(user):
    cut_after(user, 5)
    user.press("Ctrl+Z")
    assert found(user) == RED
    user.press("Right", "M")
    assert user.title == "Cannot tell yet where the good matches end"
    assert user.grid.line_rect.isNull()


def test_the_line_is_dragged_to_between_two_rows(user):
    grid = user.grid
    user.press("Ctrl+6", "-", "-", "-")
    cut_after(user, 0)
    row = grid.arrangement.row_at(grid.arrangement.rect(1).top())
    user.drag(grid.viewport(), grid.line_rect.center(), grid.tile_rect(row[-1]).bottomLeft())
    assert found(user) == {*user.names(row.stop), *(each.relative for each in user.search.like)}


def test_the_filter_narrows_the_likes_too_and_lets_nothing_in(user):
    user.click_tile(user.names().index("red/03.jpg"), "like")
    user.press("Return")
    user.window.session.adjust(where=Filter(orientation="portrait"))
    user.settle()
    assert all(each.height > each.width for each in user.photos())
    assert found(user) == {"red/03.jpg", "red/07.jpg", "red/11.jpg"}
    user.trigger("clear_filter")
    assert found(user) == RED


def test_a_deleted_photo_leaves_no_place_for_another(user, pictures):
    gone = user.photos()[5]
    gone.path.unlink()
    photo(pictures / "blue" / "new.jpg", 999, tint=(30, 60, 230))
    user.quit()
    with Collection.open(pictures) as other:
        other.update(["look"])
    user.launch()
    user.press("Ctrl+6")
    assert found(user) == RED - {gone.relative}


def test_viewing_a_photo_and_moving_the_cut_off_leave_no_selection_behind(user):
    user.grid.reveal(2)
    user.click_tile(2)
    user.double_click_tile(2)
    user.press("Right")
    assert copied(user) == {user.names()[3]}
    user.press("Esc")
    assert found(user) == RED
    user.click_tile(5)
    user.press("Shift+C")
    assert copied(user) == set(user.names(5))


def test_selecting_and_counting_a_large_found_read_no_photo(user, tmp_path, monkeypatch):
    (tmp_path / "Large").mkdir()
    with Collection.open(tmp_path / "Large") as large:
        fill(large, {f"{number}.jpg": {} for number in range(6000)})
    user.window.indexer.start = lambda: None  # It would find that the files do not exist.
    user.drop(tmp_path / "Large")
    user.press("Right", "M", "Ctrl+6")
    cut_after(user, 5000)
    user.click_tile(5500, "like")
    user.click_tile(1, "unlike")
    read, photos = [], IndexView.photos
    monkeypatch.setattr(
        IndexView, "photos", lambda view, ids: read.extend(ids) or photos(view, ids)
    )
    user.click_tile(2, "unlike")
    user.press("Ctrl+A")
    assert user.current.selection.runs == (range(1), range(3, 5001), range(5500, 5501))
    assert "Copy 5,000 photos to…" in user.text()
    assert read == [user.window.session.search.unlike[-1].id]  # to save its mark
