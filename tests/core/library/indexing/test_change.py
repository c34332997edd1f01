import os
import shutil
import sys
from dataclasses import asdict

import pytest
from indexes import ranking, stored_bytes
from pictures import album, photo
from systems import links

from morelike.core import Collection, MorelikeError, PhotoRef
from morelike.core.library.indexing import pool
from morelike.core.library.store import erase


@pytest.fixture
def no_workers(photos, monkeypatch):
    monkeypatch.setattr(pool.Pool, "_start", lambda _: pytest.fail("a worker was started"))


def update(photos):
    report = photos.update(["look"])
    return report.decoded, report.added, report.moved, report.removed


def traces(photos, path):
    """The bytes by which an index gives a photo away."""
    codes = photos.snapshot().matrices["look"].rows[photos.photo(path).row].tobytes()
    return [photos.thumbnail_bytes(path)[-300:], codes, os.fsencode(path.name)]


def test_nothing_changed_writes_nothing(photos, no_workers):
    version, snapshot = photos.version, photos.snapshot()
    assert update(photos) == (0, 0, 0, 0)
    assert (photos.version, photos.snapshot()) == (version, snapshot)


def test_moved_copied_and_deleted_photos(photos, root, no_workers):
    moved, deleted = photos.photo(root / "a/000.jpg"), photos.photo(root / "a/002.jpg")
    (root / "a/000.jpg").rename(root / "b/new name.jpg")
    shutil.copyfile(root / "a/001.jpg", root / "copy.jpg")
    (root / "a/002.jpg").unlink()
    assert update(photos) == (0, 1, 1, 1)
    assert set(photos.paths()) == set(root.rglob("*.jpg"))
    assert photos.find(PhotoRef(**asdict(moved.ref))).path == root / "b/new name.jpg"
    assert photos.find(moved.ref) == moved
    assert photos.find(deleted.ref) is None
    assert photos.photo(root / "copy.jpg").row == photos.photo(root / "a/001.jpg").row


def test_marks_follow_the_content_when_names_are_shifted(photos, root):
    before = [photos.photo(path) for path in sorted((root / "a").iterdir())]
    for number in (3, 2, 1, 0):
        (root / f"a/{number:03}.jpg").rename(root / f"a/{number + 1:03}.jpg")
    photo(root / "a/000.jpg", 99)
    assert update(photos) == (1, 1, 4, 0)
    after = [photos.find(each.ref) for each in before]
    assert [each.path.stem for each in after] == ["001", "002", "003", "004"]
    assert after == before


def test_an_edit_keeps_the_identity_and_erases_the_old_pixels(photos, root):
    path = root / "a/000.jpg"
    shutil.copyfile(root / "a/001.jpg", root / "twin.jpg")
    update(photos)
    before, twin, old = photos.photo(path), photos.photo(root / "a/001.jpg"), traces(photos, path)
    photo(path, 50, size=(80, 120))
    photo(twin.path, 51)
    assert update(photos) == (2, 0, 0, 0)
    assert photos.find(before.ref).height == 120
    assert photos.find(twin.ref).path == twin.path
    assert photos.thumbnail(before).size == (80, 120)
    assert not any(trace in stored_bytes(photos) for trace in old[:2])


def test_an_edit_that_restores_size_and_date_is_seen(photos, root):
    path = photo(root / "scan.bmp", 1)
    update(photos)
    before = path.stat()
    photo(path, 2)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert update(photos)[0] == 1


def test_a_new_photo_under_a_deleted_name_is_a_stranger(photos, root):
    deleted = photos.photo(root / "a/000.jpg")
    deleted.path.unlink()
    update(photos)
    photo(deleted.path, 77)
    assert update(photos) == (1, 1, 0, 0)
    assert photos.find(deleted.ref) is None


def test_a_folder_that_returns_is_not_decoded(photos, root, no_workers):
    before = ranking(photos, root / "a/000.jpg")
    (root / "b").rename(root.parent / "away")
    assert update(photos) == (0, 0, 0, 4)
    assert len(ranking(photos, root / "a/000.jpg")) == 3
    (root.parent / "away").rename(root / "b")
    update(photos)
    assert ranking(photos, root / "a/000.jpg") == before


@pytest.mark.parametrize("left_behind", ["nothing", "an empty folder", "another volume"])
def test_an_absent_root_stays_searchable(photos, root, no_workers, left_behind):
    before = ranking(photos, root / "a/000.jpg")
    away = root.rename(root.with_name("away"))
    if left_behind != "nothing":
        root.mkdir()
    if left_behind == "another volume":
        for seed in range(4):
            photo(root / f"a/{seed:03}.jpg", 60 + seed)
    assert update(photos) == (0, 0, 0, 0)
    with Collection.open(root) as reopened:
        assert reopened.status().offline == [root]
        assert ranking(reopened, root / "a/000.jpg") == before
        assert reopened.photo(root / "b/004.jpg").offline
        assert reopened.thumbnail(root / "b/004.jpg").size == (120, 80)
    shutil.rmtree(root, ignore_errors=True)
    away.rename(root)
    assert update(photos) == (0, 0, 0, 0)
    assert photos.status().offline == []
    assert not photos.photo(root / "b/004.jpg").offline


def test_a_root_restored_and_rearranged_is_still_ours(photos, root, no_workers):
    away = root.rename(root.with_name("away"))
    shutil.copytree(away, root / "restored", copy_function=shutil.copyfile)
    assert update(photos) == (0, 0, 8, 0)


@links
def test_a_linked_drive_goes_offline_but_a_removed_link_is_gone(photos, root, no_workers):
    drive = (root / "b").rename(root.parent / "drive")
    (root / "b").symlink_to(drive)
    update(photos)
    drive.rename(root.parent / "unplugged")
    update(photos)
    assert (photos.status().photos, photos.status().offline) == (8, [root / "b"])
    (root / "b").unlink()
    update(photos)
    assert (photos.status().photos, photos.status().offline) == (4, [])


def test_confirming_a_deletion_erases_every_trace(photos, root, no_workers):
    secrets = traces(photos, root / "b/005.jpg")
    assert all(secret in stored_bytes(photos) for secret in secrets)
    shutil.rmtree(root)
    update(photos)
    listing = photos.browse()
    photos.confirm_deleted(root)
    assert (photos.paths(), photos.status().offline) == ([], [])
    assert not any(secret in stored_bytes(photos) for secret in secrets)
    assert len(list(listing)) == 8


def test_confirming_leaves_photos_that_are_present(photos, root, no_workers):
    photos.confirm_deleted(root)
    assert photos.status().photos == 8


def test_long_gone_photos_are_erased_but_not_offline_ones(photos, root, no_workers, monkeypatch):
    secrets = traces(photos, root / "b/005.jpg")
    (root / "b/005.jpg").unlink()
    update(photos)
    before = ranking(photos, root / "a/000.jpg")
    monkeypatch.setattr(erase, "KEEP_GONE_SECONDS", 0)
    away = root.rename(root.with_name("away"))
    update(photos)
    assert all(secret in stored_bytes(photos) for secret in secrets)
    away.rename(root)
    update(photos)
    assert not any(secret in stored_bytes(photos) for secret in secrets)
    assert ranking(photos, root / "a/000.jpg") == before


def test_roots_are_added_and_removed_without_changing_identity(photos, root, no_workers):
    marked = photos.photo(root / "b/004.jpg")
    second = (root / "b").rename(root.parent / "second")
    photos.add_root(second)
    assert update(photos) == (0, 0, 4, 0)
    assert photos.find(marked.ref).relative == "second/004.jpg"
    with Collection.open(second) as same:
        assert (same.id, same.roots) == (photos.id, (root, second))
    photos.remove_root(second)
    assert [path.parent for path in photos.paths()] == [root / "a"] * 4
    with pytest.raises(MorelikeError, match="only folder"):
        photos.remove_root(root)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has names that are not UTF-8")
def test_odd_files_are_listed_and_stop_nothing(photos, root):
    odd = photo(root / os.fsdecode(b"caf\xe9/\xff 'x'\n%.jpg"), 30)
    os.mkfifo(root / "pipe.jpg")
    (root / "dangling.jpg").symlink_to(root / "nowhere")
    (root / "text.png").write_text("not a picture")
    assert photos.update(["look"]).skipped == photos.status().skipped == 3
    assert {path.name for path in photos.skipped()} == {"pipe.jpg", "dangling.jpg", "text.png"}
    assert photos.find(photos.photo(odd).ref).path == odd
    version = photos.version
    update(photos)
    assert photos.version == version
    (root / "text.png").unlink()
    assert photos.update(["look"]).skipped == 2


def test_an_unreadable_folder_keeps_its_photos(photos, root, no_workers, monkeypatch):
    scandir = os.scandir

    def refuse(path):  # permissions do not hold back a test that runs as root
        if str(path) == str(root / "b"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        assert update(photos) == (0, 0, 0, 0)
    assert "Permission denied" in photos.skipped()[root / "b"]
    assert photos.status().photos == 8
    update(photos)
    assert (photos.skipped(), photos.status().offline) == ({}, [])


def test_copies_are_decoded_once(empty, root):
    for path in album(root, 3):
        shutil.copyfile(path, path.with_stem(f"copy of {path.stem}"))
    assert update(empty) == (3, 6, 0, 0)
