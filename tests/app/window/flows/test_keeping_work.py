"""No step, fault or second window loses a mark."""

import shutil

import pytest
from driver import Driver
from pictures import album
from PySide6.QtWidgets import QListWidget

from morelike.app.window.state import saver
from morelike.core import Collection, Filter, Photo
from morelike.core.evaluation.replay import export_search, replay_search
from morelike.core.evaluation.studies import Studies
from morelike.core.work import Search

NOT_SAVED = "Your latest work is not saved"


def like(user, *ranks):
    user.settle()
    for rank in ranks:
        user.click_tile(rank, "like")


def history(collection):
    return [search.like for _, search in collection.work.history()]


def open_saved(user):
    user.window.sidebar.albums.setFocus()
    user.press("Home", "M")


def save_as(user, name):
    user.press("Ctrl+S")
    user.type(name)
    user.press("Return")


@pytest.fixture
def three_rounds(browsing):
    browsing.press("Right", "M", "Right", "L", "Return", "Right", "L", "Return")
    return browsing.search.like


@pytest.fixture
def second(browsing, pictures):
    """Another window on the same collection."""
    other = Driver()
    other.launch(pictures)
    yield other
    assert other.window.close()
    assert not other.window.services.tasks.traces
    other.window.deleteLater()


@pytest.fixture
def obstacle(browsing, collection):
    """SQLite can write nothing while a folder has its journal's name."""
    path = collection.index_folder / "work.sqlite-journal"
    yield path
    shutil.rmtree(path, ignore_errors=True)


def test_later_rounds_outlast_stepping_back_and_a_restart(browsing, three_rounds, collection):
    user = browsing
    user.window.session.go_to_round(0)
    user.restart()
    assert collection.work.at_stake() == ["3 marks in the search under way"]
    user.press("F9")
    assert "Round 0" in user.text()
    assert len(user.window.session.state.rounds) == 3
    user.click("→")
    user.click("→")
    assert (user.search.like, history(collection)) == (three_rounds, [])


@pytest.mark.parametrize("step", ["go on", "start over", "undo", "replay"])
def test_marks_that_a_step_leaves_go_to_the_history(
    browsing, three_rounds, collection, tmp_path, step
):
    user, session = browsing, browsing.window.session
    if step == "undo":
        user.press(*["Ctrl+Z"] * 5)
    else:
        session.go_to_round(0)
        like(user, 20)
    pending = user.search.like
    if step == "go on":
        user.press("Return")
        assert "kept in Earlier searches" in user.toast
    elif step == "start over":
        user.press("Ctrl+N")
    elif step == "replay":
        export_search(collection, [Search(user.photos(1))], tmp_path / "search.json")
        session.load_rounds(replay_search(collection, tmp_path / "search.json").rounds)
    user.quit()
    left = [pending] if step in ("start over", "replay") else []
    assert history(collection) == [*left, three_rounds]


def test_pending_marks_outlast_stepping_back(browsing, three_rounds, collection):
    like(browsing, 0)
    pending = browsing.search.like
    browsing.window.session.go_to_round(1)
    browsing.restart()
    browsing.click("Go to the latest round")
    assert (browsing.search.like, history(collection)) == (pending, [])


def test_an_idle_window_overwrites_nothing(browsing, second, collection):
    like(browsing, 0, 1)
    second.settle()
    second.press("Ctrl+R", "F5")
    second.window.session.adjust(where=Filter(orientation="portrait"))
    second.settle()
    assert collection.work.current()[-1].like == browsing.search.like
    assert history(collection) == []


def test_two_windows_that_both_mark_keep_both_searches(browsing, second, collection):
    for rank in range(3):
        like(browsing, rank)
        like(second, rank + 5)
    assert collection.work.current()[-1].like == second.search.like
    assert history(collection) == [browsing.search.like]
    second.trigger("clear_history")
    second.click("Clear")
    save_as(second, "Theirs")
    browsing.wait(lambda: list(browsing.window.album_cache.albums) == ["Theirs"])
    browsing.wait(lambda: history(collection) == [browsing.search.like])


def test_work_that_cannot_be_written_is_told_of_and_saved_later(browsing, collection, obstacle):
    user = browsing
    like(user, 0)
    obstacle.mkdir()
    like(user, 1, 2)
    save_as(user, "Mine")
    first = user.search.like
    user.press("Ctrl+N")
    like(user, 3)
    user.press("Space")
    assert NOT_SAVED in user.text()
    user.press("Esc")
    for leave in ("quit", "close", "demo"):
        user.trigger(leave)
        assert NOT_SAVED in user.text(user.dialog)
        user.press("Return")  # Stay
        assert (user.dialog, user.window.isVisible(), len(user.search.like)) == (None, True, 1)
    obstacle.rmdir()
    user.wait(lambda: NOT_SAVED not in user.text())
    assert collection.work.current()[-1].like == user.search.like
    assert (collection.work.saved()["Mine"].like, history(collection)) == (first, [first])


def test_quitting_tries_once_more(browsing, collection, obstacle):
    obstacle.mkdir()
    like(browsing, 0, 1)
    liked = browsing.search.like
    obstacle.rmdir()
    assert browsing.window.close()
    assert collection.work.current()[-1].like == liked


def test_the_user_may_leave_unsaved_work_behind(browsing, obstacle):
    obstacle.mkdir()
    like(browsing, 0)
    browsing.press("Ctrl+W")
    browsing.click("Close anyway")
    assert "Drop a folder" in browsing.text() and NOT_SAVED not in browsing.text()


def test_a_save_that_hangs_is_asked_about_and_then_the_window_closes(
    browsing, collection, monkeypatch
):
    user, liked = browsing, tuple(browsing.photos(1))
    monkeypatch.setattr(saver, "PATIENCE_SECONDS", 0)
    with collection.work.transaction():  # as another program might
        user.window.session.start(liked)
        assert not user.window.close()
        assert "the file is busy" in user.text()
    user.wait(lambda: not user.window.isVisible())
    assert collection.work.current()[-1].like == liked


def test_judgements_are_saved_later_too(browsing, collection, obstacle):
    user, studies = browsing, Studies(collection)
    studies.create("Trial", ["auto"], 5)
    studies.add_query("Trial", "First", Search(user.photos(1)))
    user.press("F9")
    panel = user.window.panel_slot.panel
    panel.tabs.setCurrentIndex(4)
    user.wait(lambda: "Judge 5" in user.text())
    user.click("Judge 5")
    obstacle.mkdir()
    user.press("Y", "N")
    assert NOT_SAVED in user.text()
    obstacle.rmdir()
    user.wait(lambda: NOT_SAVED not in user.text())
    user.press("Esc")
    assert sorted(studies.load("Trial").queries[0].verdicts.values()) == [False, True]


def test_marks_added_to_a_saved_search_are_in_it(browsing, three_rounds, collection):
    user = browsing
    save_as(user, "Mine")
    user.window.session.go_to_round(0)
    user.press("Ctrl+N")
    open_saved(user)
    assert user.search.like == three_rounds
    like(user, 0, 1, 2, 2)
    user.window.albums.rename("Mine")
    user.settle()
    user.type("Ours")
    user.press("Return")
    user.restart()
    like(user, 3, 4)
    user.press("Ctrl+Z")
    all_liked = user.search.like
    user.click_tile(len(all_liked) - 1, "close", grid=user.window.sidebar.liked.grid)
    user.press("Ctrl+N")
    like(user, 9)
    open_saved(user)
    assert user.search.like == all_liked and len(all_liked) == 6

    like(user, 0)
    save_as(user, "Variant")
    saved = collection.work.saved()
    assert (saved["Ours"].like, saved["Variant"].like) == (all_liked, user.search.like)


def test_saving_under_another_albums_name_adds_to_it(browsing, three_rounds, collection):
    collection.work.save("Mine", theirs := Search(browsing.photos()[-2:]))
    browsing.wait(lambda: browsing.window.album_cache.albums)
    save_as(browsing, "Mine")
    assert collection.work.saved()["Mine"] == theirs
    assert set(collection.work.albums.photos("Mine")) >= {*theirs.like, *three_rounds}


def test_every_state_follows_a_renamed_folder(browsing, pictures, collection):
    user, session = browsing, browsing.window.session
    session.adjust(where=Filter(pictures / "red"))
    user.settle()
    user.press("Right", "M", "Right", "L", "Return", "Right", "L", "Return")
    save_as(user, "Reds")
    user.press("Ctrl+Z", "Ctrl+Z")
    (pictures / "red").rename(pictures / "rot")
    user.press("Ctrl+R", "F5")
    assert len(user.photos()) == 10
    assert session.undo_states and session.redo_states
    states = [session.state, *session.undo_states, *session.redo_states]
    searches = [each for state in states for each in (state.search, *state.rounds)]
    searches.append(collection.work.saved()["Reds"])
    assert {each.path.parent for search in searches for each in search.like} == {pictures / "rot"}
    assert {search.where.folder for search in searches if search.where} == {pictures / "rot"}


def test_start_over_forgets_what_to_match(browsing):
    browsing.trigger("match_colour")
    browsing.press("Right", "M")
    assert "Match: colour" in browsing.text()
    browsing.press("Ctrl+N")
    assert "Match: automatic" in browsing.text()


def test_a_removed_folder_leaves_the_open_window_and_is_not_written_back(
    browsing, collection, pictures, tmp_path
):
    user = browsing
    album(tmp_path / "Secret", 2, first_seed=900)
    user.trigger("add_folder")
    user.choose(tmp_path / "Secret")
    user.press("F5")
    secret = next(each for each in user.photos() if each.path.name == "900.jpg")
    user.click_tile(user.photos().index(secret), "more")
    user.window.picture_input.cut_out(secret, (0, 0, 0.5, 0.5), user.window.session.add)
    user.settle()
    kept = next(each for each in user.photos() if each.path.is_relative_to(pictures))
    like(user, user.photos().index(kept))
    crop = next(each for each in user.search.like if not isinstance(each, Photo))
    user.trigger("manage")
    user.dialog.findChild(QListWidget).setCurrentRow(1)
    user.click("Remove")
    assert "2 marks in the search under way" in user.text()
    user.click("Cancel")

    with Collection.open(pictures) as other:
        other.remove_root(tmp_path / "Secret")
    user.window.session.adjust(keep=0.5)  # before the window has noticed
    user.wait(lambda: user.search.like == (kept,))
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+N")
    user.quit()
    for file in collection.index_folder.glob("*.*"):
        assert not any(each in file.read_bytes() for each in (b"900.jpg", crop.thumbnail[-60:]))
