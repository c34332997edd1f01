import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from indexes import fill, let_go, ranking, stored_bytes
from pictures import photo
from systems import limits, not_on_windows

from morelike.core import Collection, Damaged, Filter, NewerIndex
from morelike.core.library.snapshot import BLOCK_ROWS
from morelike.core.library.store import file_columns, matrix, thumbnail_packs
from morelike.core.library.store.erase import erase_folders
from morelike.core.library.store.repair import repair
from morelike.core.library.store.writer import Writer, writing
from morelike.core.work import Search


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


@not_on_windows("cannot shorten a mapped file")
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
        return [(h.path, h.photo.fingerprint, h.photo.width) for h in collection.browse()]

    before = facts(photos)
    photos.close()
    pristine = shutil.copytree(photos.index_folder, tmp_path / "pristine")
    data = (pristine / "catalogue.sqlite").read_bytes()
    ends_of_pages = [(end - 40, 30) for end in range(4096, len(data), 4096)]
    unused = (data.index(bytes(200), 8192) + 100, 30)
    rebuilt = {}
    for start, length in [(0, 100), (data.index(b"005.jpg"), 1), unused, *ends_of_pages]:
        shutil.rmtree(photos.index_folder)
        shutil.copytree(pristine, photos.index_folder)
        overwrite(photos.index_folder / "catalogue.sqlite", (start + 0.5) / len(data), length)
        damaged = (photos.index_folder / "catalogue.sqlite").read_bytes()
        with Collection.open(root) as reopened:
            kept = [path.read_bytes() for path in photos.index_folder.glob("*.damaged-*")]
            assert (facts(reopened), kept) == (([], [damaged]) if kept else (before, []))
            rebuilt[start] = bool(kept)
    assert (rebuilt[0], rebuilt[data.index(b"005.jpg")], rebuilt[unused[0]]) == (True, True, False)


@limits
def test_running_out_of_descriptors_is_not_damage(photos, root):
    before = state(photos, root)
    script = """
import os, resource, sys
from morelike.core import Collection, MorelikeError
photos = Collection.open(sys.argv[1])
photos.update(["look"])
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
for free in range(1, 5):
    held = []
    try:
        while True:
            held.append(os.open(os.devnull, os.O_RDONLY))
    except OSError:
        for _ in range(free):
            os.close(held.pop())
    try:
        photos.update(["look"], verify=True)
    except MorelikeError as error:
        print(type(error).__name__)
    for descriptor in held:
        os.close(descriptor)
"""
    said = subprocess.check_output([sys.executable, "-c", script, root], text=True).split()
    assert said and set(said) <= {"CannotRead", "CannotWrite"}
    assert state(photos, root) == before


@pytest.mark.parametrize(
    ("name", "bug", "error"),
    [
        ("_digest", lambda: None, TypeError),
        ("_PAGE_QUERY", "SELECT typo FROM files", sqlite3.OperationalError),
    ],
)
def test_a_bug_of_ours_is_not_damage(photos, monkeypatch, name, bug, error):
    monkeypatch.setattr(file_columns, name, bug)
    with pytest.raises(error):
        photos.update(["look"], verify=True)
    assert len(photos.paths()) == 8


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


def test_failed_rows_read_as_the_mean_in_both_copies_and_survive_compaction(large):
    with writing(large.index_folder) as writer:
        subject = writer.matrix("subject")
        for row in range(writer.rows):
            subject.append_failed() if row in (9, 4099) else subject.append(b"F" * subject.size)
        writer.commit()
    view = large.snapshot().matrices["subject"]
    assert (view.rows == ord("F")).all() and (view.blocks[:, :768] == ord("F")).all()
    erase(large, "012345678")
    rows = [large.photo(large.roots[0] / f"9/{n}.jpg").row for n in (9, 4099)]
    assert large.snapshot().matrices["subject"].failed.tolist() == rows == [0, 409]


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
    del snapshot
    let_go(large)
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
