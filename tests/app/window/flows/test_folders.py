import threading

import gated_worker
import pytest
from pictures import album, photo
from PySide6.QtWidgets import QListWidget, QTableView

from morelike.core import Collection
from morelike.core.work import Search


def test_changes_are_picked_up_without_moving_tiles_that_are_in_use(browsing, pictures):
    user = browsing
    before = user.photos()
    user.press("Right", "L")
    liked = user.search.like[0].path
    liked.rename(pictures / "moved.jpg")
    photo(pictures / "new.jpg", 999)
    user.press("Ctrl+R")
    assert user.toast == "1 photo added, 1 photo moved."
    assert user.photos() == before
    user.click("Show the latest")
    assert "new.jpg" in user.names()
    assert [each.relative for each in user.search.like] == ["moved.jpg"]


def test_a_deleted_example_goes_on_serving(browsing):
    user = browsing
    user.press("Right", "M", "Right")
    user.search.like[0].path.unlink()
    user.press("Ctrl+R", "L", "Return")
    assert len(user.photos()) == 34
    assert "Copy 1 photo to…" in user.text()


def test_videos_are_said_not_to_be_searched(browsing, pictures):
    (pictures / "clip.mp4").touch()
    browsing.press("Ctrl+R")
    assert "1 video not searched" in browsing.text()


def test_skipped_files_are_listed_with_reasons(browsing, pictures):
    user = browsing
    (pictures / "<b>broken.jpg").write_bytes(b"no photo")
    user.press("Ctrl+R")
    user.click("1 skipped")
    model = user.dialog.findChild(QTableView).model()
    path, reason = (model.index(0, column).data() for column in (0, 1))
    assert {pictures / "<b>broken.jpg": reason} == user.window.session.collection.skipped()
    assert path == str(pictures / "<b>broken.jpg")


def test_an_offline_folder_stays_searchable_and_can_be_found_again(browsing, pictures, tmp_path):
    user = browsing
    pictures.rename(tmp_path / "Elsewhere")
    user.restart()
    assert f"{pictures} is offline" in user.text()
    user.press("Right", "M", "Right", "Space")
    assert "this is its thumbnail" in user.text()
    user.press("R", "Return")
    assert "cut from its thumbnail" in user.toast
    assert len(user.photos()) == 36
    user.click("It has moved")
    user.choose(tmp_path / "Elsewhere/red")
    assert "do not seem to be in" in user.text(user.dialog)
    user.click("Cancel")
    assert user.window.session.collection.roots == (pictures,)
    user.click("It has moved")
    user.choose(tmp_path / "Elsewhere")
    assert "is offline" not in user.text(user.window.services.banners)
    assert user.window.windowTitle().startswith("Elsewhere")
    user.press("F5")
    assert all(each.path.exists() for each in user.photos())


def test_a_folder_that_comes_back_is_announced(browsing, pictures, tmp_path):
    user = browsing
    pictures.rename(tmp_path / "Away")
    user.restart()
    assert all(each.offline for each in user.photos())
    (tmp_path / "Away").rename(pictures)
    user.click("Look again")
    assert user.toast == "Pictures is back."
    assert not any(each.offline for each in user.photos())


def test_i_deleted_this_erases_an_offline_folder(browsing, pictures, tmp_path):
    user = browsing
    pictures.rename(tmp_path / "Bin")
    user.press("Ctrl+R")
    user.click("I deleted this")
    user.press("Return")
    assert len(user.photos()) == 36
    user.click("I deleted this")
    user.click("Erase")
    assert "No photos here" in user.text()


def test_folders_are_added_and_removed(browsing, tmp_path):
    user = browsing
    album(tmp_path / "Phone", 3, first_seed=900)
    user.trigger("add_folder")
    user.choose(tmp_path / "Phone")
    assert "39 photos" in user.text()
    user.trigger("manage")
    user.dialog.findChild(QListWidget).setCurrentRow(0)
    user.click("Remove")
    user.click("Remove")
    assert sorted(user.names()) == ["900.jpg", "901.jpg", "902.jpg"]


def test_forgetting_names_the_work_at_stake_and_removes_the_index(browsing, pictures):
    user, index = browsing, browsing.window.session.collection.index_folder
    user.press("Right", "M", "Ctrl+S")
    user.type("Mine")
    user.press("Return")
    user.trigger("forget")
    assert "1 album" in user.text()
    user.click("Forget")
    assert "Drop a folder" in user.text()
    assert "Recent" not in user.text()
    user.quit()
    assert not index.exists()
    assert len(list(pictures.glob("*/*.jpg"))) == 36


def test_a_closed_collection_is_offered_again(browsing):
    user = browsing
    user.press("Ctrl+W")
    user.restart()
    user.click("Pictures")
    assert len(user.photos()) == 36


@pytest.fixture
def indexing(user, pictures, tmp_path, monkeypatch):
    """The window, in a first update that reads no photo until the file that this gives exists."""
    gate = tmp_path / "gate"
    gated_worker.install(monkeypatch, gate)
    user.launch(pictures, settle=False)
    user.wait(gate.with_suffix(".reached").exists)
    return gate


def test_indexing_pauses_and_resumes(user, indexing):
    user.trigger("pause")
    assert "Indexing paused" in user.text()
    assert user.photos() == []
    indexing.touch()
    user.click("Resume", within=user.window.status)
    user.wait(lambda: len(user.photos()) == 36)


def test_quitting_stops_indexing_and_the_next_start_finishes_it(user, indexing):
    user.quit()
    indexing.touch()
    user.launch()
    user.wait(lambda: len(user.photos()) == 36)


def test_while_another_writer_indexes_marks_are_saved_and_its_photos_arrive(browsing, pictures):
    user, inside, go_on = browsing, threading.Event(), threading.Event()
    photo(pictures / "new.jpg", 999)
    with Collection.open(pictures) as other:
        progress = lambda _: (inside.set(), go_on.wait(60))  # noqa: E731
        writer = threading.Thread(
            target=other.update, args=[["look"]], kwargs={"progress": progress}
        )
        writer.start()
        try:
            user.wait(inside.is_set)
            user.press("Ctrl+R", "Right", "L")
            assert "Another Morelike is indexing" in user.text()
            assert len(other.work.current()[-1].like) == 1
        finally:
            go_on.set()
            writer.join()
    user.wait(lambda: "37 photos" in user.text())


def test_damaged_saved_work_is_told_of_and_locks_nobody_out(user, collection, pictures):
    collection.close()
    (collection.index_folder / "work.sqlite").write_bytes(b"not a database" * 100)
    user.launch(pictures)
    assert "work.damaged-1" in user.text()
    user.press("Right", "M")
    user.restart()
    assert len(user.search.like) == 1
    user.trigger("forget")
    user.click("Forget")
    user.quit()
    assert not collection.index_folder.exists()


def test_a_subfolder_opens_its_collection_and_is_shown(user, collection, pictures):
    user.launch(pictures / "red")
    assert user.window.session.info.roots == (pictures,)
    assert {each.path.parent for each in user.photos()} == {pictures / "red"}
    assert "searches cover all of that" in user.text()
    user.click("Search only this folder")
    user.click_tile(0)
    user.press("M")
    assert {each.path.parent for each in user.photos()} == {pictures / "red"}
    assert len(user.photos()) == 11


def test_adding_another_collections_folder_brings_its_saved_work(browsing, tmp_path):
    user, (first, *_) = browsing, album(tmp_path / "Phone", 3, first_seed=900)
    with Collection.open(tmp_path / "Phone") as phone:
        phone.update(["look"])
        phone.work.save("Dogs", Search([phone.photo(first)]))
    user.trigger("add_folder")
    user.choose(tmp_path / "Phone")
    assert "are now one" in user.text()
    assert "39 photos" in user.text()
    user.wait(lambda: list(user.window.album_cache.albums) == ["Dogs"])


def test_a_window_follows_its_collection_into_a_larger_one(user, collection, pictures, tmp_path):
    album(tmp_path / "Phone", 3, first_seed=900)
    user.launch(tmp_path / "Phone")
    user.wait(lambda: len(user.photos()) == 3 and not user.window.indexer.running)
    user.press("Right", "L")
    collection.add_root(tmp_path / "Phone")
    user.wait(lambda: "is now part of" in user.text())
    user.settle()
    assert len(user.photos()) == 39
    user.click_tile(
        next(n for n, each in enumerate(user.photos()) if pictures in each.path.parents)
    )
    user.press("L")
    liked = [each.path for each in user.search.like]
    user.restart()
    assert [each.path for each in user.search.like] == liked
    assert len(liked) == 2


def test_marks_go_on_into_a_saved_search_that_a_merge_renamed(user, collection, tmp_path):
    collection.work.save("Mine", Search([collection.browse()[0].photo]))
    album(tmp_path / "Phone", 3, first_seed=900)
    user.launch(tmp_path / "Phone")
    user.wait(lambda: len(user.photos()) == 3 and not user.window.indexer.running)
    user.press("Right", "M", "Ctrl+S")
    user.type("Mine")
    user.press("Return")
    collection.add_root(tmp_path / "Phone")
    user.wait(lambda: "is now part of" in user.text())
    user.settle()
    user.click_tile(0)
    user.press("L")
    liked = {name: len(search.like) for name, search in collection.work.saved().items()}
    assert liked == {"Mine": 1, "Mine (Phone)": 2}
