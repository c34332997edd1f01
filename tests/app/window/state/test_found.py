"""Found's button, Ctrl+A and the photos that are sent, which must always agree."""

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
    names = copied(user)
    assert f"Copy {len(names)} photo" in user.text()
    user.press("Ctrl+A")
    assert copied(user) == names
    user.press("Esc")
    return names


@pytest.fixture
def user(user, collection, pictures):
    """In Found, cut after the twelve red photos."""
    collection.close()
    user.launch(pictures)
    user.click("Not now")
    user.click_tile(user.names().index("red/00.jpg"), "more")
    user.click_tile(0, "like")
    user.press("Ctrl+6")
    user.click_tile(11, "cut")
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
    user.click_tile(16, "cut")
    assert found(user) == RED | blue | {user.names()[16]}

    user.press("Ctrl+5")
    rank = [name[:4] for name in user.names()].index("blue")
    best = user.names(rank + 1)
    assert not RED.isdisjoint(user.names()[rank:])  # so Found had put them in another order
    user.click_tile(rank)
    user.press("C")
    assert found(user) == {*best, *(each.relative for each in user.search.like)}


def test_an_undo_that_brings_back_a_cut_counts_it_and_a_new_search_has_none(user):
    user.click_tile(3, "like")
    user.click_tile(5, "cut")
    user.press("Ctrl+Z")
    assert found(user) == RED
    user.press("Right", "M", "Ctrl+6")
    assert len(found(user)) == 21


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
    user.press("Ctrl+A")
    user.window.photo_area.header.count.setValue(3)
    assert found(user) == set(user.names(5))


def test_selecting_and_counting_a_large_found_read_no_photo(user, tmp_path, monkeypatch):
    (tmp_path / "Large").mkdir()
    with Collection.open(tmp_path / "Large") as large:
        fill(large, {f"{number}.jpg": {} for number in range(6000)})
    user.window.indexer.start = lambda: None  # It would find that the files do not exist.
    user.drop(tmp_path / "Large")
    user.press("Right", "M", "Ctrl+6")
    user.window.photo_area.header.count.setValue(5000)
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
