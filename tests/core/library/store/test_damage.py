import json
import os
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from indexes import fill, ranking, stored_bytes
from pictures import photo

from morelike.core import Collection, Damaged, Filter, NewerIndex
from morelike.core.library.snapshot import BLOCK_ROWS
from morelike.core.library.store import matrix, thumbnail_packs
from morelike.core.library.store.erase import erase_folders
from morelike.core.library.store.repair import repair
from morelike.core.library.store.writer import Writer, writing
from morelike.core.work import Search
from morelike.features.sets import SETS


def overwrite(path, share=0.5, length=600):
    with path.open("r+b") as file:
        file.seek(int(path.stat().st_size * share))
        file.write(np.random.default_rng(0).bytes(length))


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def only(photos, pattern):
    (path,) = photos.index_folder.glob(pattern)
    return path


def state(photos, root):
    pictures = [photos.thumbnail_bytes(path) for path in photos.paths()]
    return ranking(photos, root / "a/000.jpg"), pictures


@pytest.mark.parametrize(
    ("pattern", "harm", "decoded"),
    [
        ("features/*.rows", overwrite, {0}),
        ("features/*.rows", truncate, {0}),
        ("features/*.rows", os.unlink, {0}),
        ("thumbnails/*", overwrite, {1, 2}),
        ("thumbnails/*", truncate, {4, 5}),
        ("thumbnails/*", os.unlink, {8}),
        ("catalogue.sqlite", truncate, {8}),
        ("catalogue.sqlite", os.unlink, {8}),
        ("collection.json", truncate, {0}),
    ],
)
def test_damage_is_rebuilt_and_saved_work_is_kept(photos, root, pattern, harm, decoded):
    before = state(photos, root)
    photos.work.save("kept", Search(like=(photos.photo(root / "b/005.jpg"),)))
    photos.close()
    harm(only(photos, pattern))
    with Collection.open(root) as reopened:
        assert reopened.update(["look"]).decoded in decoded
        assert state(reopened, root) == before
        assert reopened.work.saved()["kept"].like[0].path == root / "b/005.jpg"


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot shorten a mapped file")
@pytest.mark.parametrize("harm", [overwrite, truncate])
def test_an_open_collection_refuses_to_search_a_damaged_matrix(photos, root, harm):
    ranking(photos, root / "a/000.jpg")
    harm(only(photos, "features/*.rows"))
    with pytest.raises(Damaged, match="update"):
        ranking(photos, root / "a/000.jpg")


def test_a_damaged_thumbnail_is_never_shown(photos):
    overwrite(only(photos, "thumbnails/*"))
    with pytest.raises(Damaged):
        [photos.thumbnail(path) for path in photos.paths()]


def test_no_overwritten_part_of_the_catalogue_gives_wrong_photos(photos, root, tmp_path):
    def facts(collection):
        return [
            (h.path, h.photo.fingerprint, h.photo.width, h.photo.row) for h in collection.browse()
        ]

    before = facts(photos)
    photos.close()
    pristine = shutil.copytree(photos.index_folder, tmp_path / "pristine")
    data = (pristine / "catalogue.sqlite").read_bytes()
    ends_of_pages = [(end - 40, 30) for end in range(4096, len(data), 4096)]
    for start, length in [(0, 100), (data.index(b"005.jpg"), 1), *ends_of_pages]:
        shutil.copytree(pristine, photos.index_folder, dirs_exist_ok=True)
        overwrite(photos.index_folder / "catalogue.sqlite", start / len(data), length)
        with Collection.open(root) as reopened:
            assert facts(reopened) in ([], before)


def test_marks_follow_moves_and_edits_through_a_rebuild(photos, root):
    moved, edited, deleted = (photos.photo(root / f"a/00{n}.jpg").ref for n in range(3))
    (root / "a/000.jpg").rename(root / "moved.jpg")
    photo(root / "a/001.jpg", 40)
    (root / "a/002.jpg").unlink()
    (photos.index_folder / "catalogue.sqlite").write_bytes(b"rubbish" * 1000)
    photos.update(["look"])
    assert photos.find(moved).path == root / "moved.jpg"
    assert photos.find(edited).path == root / "a/001.jpg"
    assert photos.find(deleted) is None
    assert photos.find(replace(edited, collection="another")) is None


def test_a_new_recipe_is_computed_without_the_originals(photos, root, monkeypatch):
    before, old = state(photos, root), only(photos, "features/*.rows")
    shutil.rmtree(root)
    monkeypatch.setitem(SETS, "look", replace(SETS["look"], recipe=1000))
    assert photos.update(["look"]).decoded == 0
    assert only(photos, "features/*.rows") != old
    assert state(photos, root) == before


@pytest.mark.parametrize("part", ["manifest", "catalogue"])
def test_a_newer_index_is_refused_unchanged(photos, root, part):
    photos.close()
    if part == "manifest":
        path = photos.index_folder / "collection.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))
    else:
        with closing(sqlite3.connect(photos.index_folder / "catalogue.sqlite")) as db:
            db.execute("PRAGMA user_version = 99")
    before = stored_bytes(photos)
    for attempt in (lambda: Collection.open(root), photos.update, photos.paths, photos.forget):
        with pytest.raises(NewerIndex, match="upgrade"):
            attempt()
    assert stored_bytes(photos) == before


@pytest.fixture
def large(empty):
    fill(empty, {f"{n % 10}/{n}.jpg": {} for n in range(BLOCK_ROWS + 100)})
    return empty


def assert_mirrored(photos):
    view = photos.snapshot().matrices["look"]
    assert len(view.blocks) == view.count // BLOCK_ROWS
    for number, block in enumerate(view.blocks):
        assert np.array_equal(block.T, view.rows[number * BLOCK_ROWS :][:BLOCK_ROWS])


def test_the_derived_copy_is_mended_and_intact_blocks_are_kept(large, root):
    for harm in (overwrite, truncate, os.unlink):
        large.close()
        harm(only(large, "features/*.blocks"))
        assert_mirrored(large)
    overwrite(only(large, "features/*.rows"), share=0.99)
    results = large.search([root / "0/0.jpg"])
    assert len(results) == len(list(results)) == BLOCK_ROWS - 1
    assert any("4,096 of 4,196" in notice for notice in results.explanation.notices)


def erase(photos, folders):
    with writing(photos.index_folder) as writer:
        ids = [writer.folder_id(1, folder) for folder in folders]
        erase_folders(writer, ids)


def contents(photos, where=None):
    rows = photos.snapshot().matrices["look"].rows
    return {
        hit.path: (rows[hit.photo.row].tobytes(), photos.thumbnail_bytes(hit.photo))
        for hit in photos.browse(where)
    }


def test_erasing_zeroes_rows_and_then_gives_the_space_back(large):
    kept, size = contents(large, Filter(folder="9")), large.status().disk_bytes
    erase(large, "0")
    snapshot = large.snapshot()
    assert len(snapshot.live) == BLOCK_ROWS + 100
    assert not snapshot.matrices["look"].rows[~snapshot.live].any()
    assert_mirrored(large)
    erase(large, "12345678")
    assert large.snapshot().live.all()
    assert large.status().disk_bytes < size / 5
    assert contents(large) == kept


def test_readers_see_whole_states_while_rows_come_and_go(empty, root, monkeypatch):
    monkeypatch.setattr(thumbnail_packs, "SEGMENT_BYTES", 20_000)
    fill(empty, {f"kept/{n}.jpg": {"seed": n} for n in range(20)})
    done, kept = threading.Event(), Filter(folder="kept")

    def read():
        with Collection.open(root) as reader:
            while not done.is_set():
                hits = list(reader.search([root / "kept/0.jpg"], where=kept))
                assert len(hits) == 19
                for hit in hits:
                    assert reader.thumbnail_bytes(hit.photo).endswith(b" %d." % int(hit.path.stem))
                assert all(hit.path for hit in reader.browse())

    with ThreadPoolExecutor() as threads:
        readers = [threads.submit(read) for _ in range(2)]
        try:
            for turn in range(1, 9):
                fill(empty, {f"passing/{n}.jpg": {"seed": 100 * turn + n} for n in range(5)})
                erase(empty, ["passing"])
        finally:
            done.set()
    assert [reader.result() for reader in readers] == [None, None]
    assert len(empty.snapshot().live) < 30
    assert len(list(empty.index_folder.glob("thumbnails/*"))) < 8


class Killed(BaseException):
    pass


def test_a_kill_at_any_write_of_an_erasure_ends_the_same(empty, root, tmp_path, monkeypatch):
    fill(empty, {f"{'ab'[n % 2]}/{n}.jpg": {"seed": n} for n in range(12)})
    kept = contents(empty, Filter(folder="a"))
    empty.close()
    pristine = shutil.copytree(empty.index_folder, tmp_path / "pristine")
    for fatal in count():
        steps = count()

        def mortal(function, steps=steps, fatal=fatal):
            def run(*arguments):
                if next(steps) == fatal:
                    raise Killed
                function(*arguments)
                if next(steps) == fatal:
                    raise Killed

            return run

        shutil.rmtree(empty.index_folder)
        shutil.copytree(pristine, empty.index_folder)
        with monkeypatch.context() as patch, suppress(Killed):
            for owner, name in [
                (matrix, "write_at"),
                (thumbnail_packs, "write_at"),
                (Writer, "commit"),
            ]:
                patch.setattr(owner, name, mortal(getattr(owner, name)))
            erase(empty, "b")
            break
        with Collection.open(root) as reopened:
            assert contents(reopened, Filter(folder="a")) == kept
            with writing(reopened.index_folder) as writer:
                repair(writer)
            erase(reopened, "b")
            assert contents(reopened) == kept
            assert b"photo 5." not in stored_bytes(reopened)
            assert reopened.snapshot().matrices["look"].rows.any(axis=1).sum() == 6
    assert fatal > 10
