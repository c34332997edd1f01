import errno
import os
import shutil
import subprocess
import sys
import threading
from datetime import datetime

import pytest
from photo_files import dng, quarters
from pictures import photo
from systems import ODD

from morelike.core import Collection
from morelike.core.copying import copy_photos
from morelike.core.disk import open_draft


@pytest.fixture
def root(tmp_path):
    return tmp_path / "photos"


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def collection(root):
    photo(root / "a/IMG_1.jpg", 1, taken=datetime(2001, 1, 1))
    (root / "b").mkdir()
    (root / "b/IMG_1.dng").write_bytes(dng(preview=quarters((600, 400))))
    for name in ("IMG_1.jpg", "IMG_1-edited.jpg"):
        quarters((600, 400)).save(root / "b" / name, quality=80 + len(name))
    for name in ("IMG_1.xmp", "IMG_1.jpg.xmp", "IMG_1.MOV"):
        (root / "b" / name).write_text(name)
    photo(root / f"{ODD}.jpg", 2)
    with Collection.open(root) as collection:
        collection.update(["look"])
        yield collection


def chosen(collection, *names):
    return [collection.photo(collection.roots[0] / name) for name in names]


def everything(collection):
    return list(map(collection.photo, collection.paths()))


def names(folder):
    return set(os.listdir(folder))


def second_shot(stem):
    return {stem + end for end in (".jpg", ".dng", "-edited.jpg", ".xmp", ".jpg.xmp", ".MOV")}


def test_a_shot_stays_together_under_a_name_of_its_own(collection, root, out):
    photos, steps = chosen(collection, "a/IMG_1.jpg", "b/IMG_1.jpg", "b/IMG_1.dng"), []
    copies = copy_photos(photos, out, lambda *step: steps.append(step), shot=collection.shot)
    assert names(out) == {"IMG_1.jpg"} | second_shot("IMG_1 (2)")
    assert (set(copies.copied + copies.along), steps[-1]) == (set(out.iterdir()), (3, 3))
    for original, copy in zip(photos, copies.copied, strict=True):
        assert copy.read_bytes() == original.path.read_bytes()
        assert copy.stat().st_mtime_ns == original.path.stat().st_mtime_ns


def test_without_a_collection_the_chosen_files_still_stay_together(collection, out):
    copy_photos(everything(collection), out)
    assert names(out) == {f"{ODD}.jpg", "IMG_1.jpg"} | second_shot("IMG_1 (2)")


@pytest.mark.parametrize(
    "there",
    ["IMG_1.jpg", "img_1.JPG", "IMG_1.CR2", "img_1.xmp", "IMG_1.mov", "IMG_1.jpg.out.pp3"],
)
def test_a_copy_neither_overwrites_nor_pairs_with_a_file_that_is_there(collection, out, there):
    (out / there).write_text("mine")
    copy_photos(chosen(collection, "a/IMG_1.jpg"), out)
    assert (names(out), (out / there).read_text()) == ({there, "IMG_1 (2).jpg"}, "mine")


@pytest.mark.parametrize("has_links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_overwritten(collection, out, monkeypatch, has_links):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    photos = chosen(collection, f"{ODD}.jpg", "b/IMG_1.jpg")
    copy_photos(
        photos, out, lambda *_: (out / "IMG_1.MOV").write_text("mine"), shot=collection.shot
    )
    assert names(out) == {photos[0].path.name, "IMG_1.MOV"} | second_shot("IMG_1 (2)")


def test_twins_from_two_folders_keep_both_their_sidecars(collection, root, out):
    (root / "b/RAW").mkdir()
    (root / "b/IMG_1.dng").rename(root / "b/RAW/IMG_1.dng")
    (root / "b/RAW/IMG_1.xmp").write_text("the RAW's")
    (root / "b/IMG_1.jpg.xmp").unlink()
    collection.update(["look"])
    copy_photos(chosen(collection, "b/IMG_1.jpg", "b/RAW/IMG_1.dng"), out)
    sidecars = [(out / name).read_text() for name in ("IMG_1.xmp", "IMG_1.jpg.xmp")]
    assert sidecars == ["the RAW's", "IMG_1.xmp"]


def test_a_missing_twin_is_named(collection, root, out):
    (root / "b/IMG_1.dng").unlink()
    copies = copy_photos(chosen(collection, "b/IMG_1.jpg"), out, shot=collection.shot)
    assert (len(copies.copied), list(copies.left_behind)) == (1, [root / "b/IMG_1.dng"])


def test_offline_originals_are_named_and_leave_no_file(collection, root, out):
    shutil.rmtree(root)
    collection.update(["look"])
    photos = everything(collection)
    copies = copy_photos(photos, out)
    assert (copies.failed, names(out)) == (dict.fromkeys(photos, "the original is offline"), set())


def test_cancelling_keeps_whole_shots_only(collection, out):
    cancel, photos = threading.Event(), chosen(collection, "a/IMG_1.jpg", "b/IMG_1.jpg")
    copies = copy_photos(photos, out, lambda *_: cancel.set(), cancel)
    assert (copies.cancelled, copies.copied) == (True, list(out.iterdir()))
    assert names(out) == {"IMG_1.jpg"}


def test_a_full_disk_leaves_nothing_of_a_shot_and_names_the_rest(collection, out, monkeypatch):
    room = iter(range(2))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    photos = chosen(collection, "a/IMG_1.jpg", "b/IMG_1.jpg", f"{ODD}.jpg")
    monkeypatch.setattr(os, "fsync", fsync)
    assert list(copy_photos(photos, out).failed) == photos[1:]
    assert names(out) == {"IMG_1.jpg"}


def test_a_kill_leaves_only_a_draft_which_the_next_copy_deletes(collection, root, out):
    killed = f"""
import os, pathlib
from morelike.core import Collection, copying
photo = Collection.open({str(root)!r}).photo({str(root / "a/IMG_1.jpg")!r})
os.fsync = lambda _: os._exit(9)
copying.copy_photos([photo], pathlib.Path({str(out)!r}))
"""
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
        assert [each.suffix for each in out.iterdir()] == [".part"]
    with open_draft(out) as (in_use, _):
        copy_photos(chosen(collection, "a/IMG_1.jpg"), out)
        assert names(out) == {"IMG_1.jpg", in_use.name}
