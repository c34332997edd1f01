"""What lies among the photos without being searched: videos, previews and online-only files."""

import shutil
from types import SimpleNamespace

import pytest
from pictures import photo

from morelike.core.library.indexing.walk import Walk
from morelike.features.decoding import decode, online_only


def test_videos_are_counted_but_not_a_live_photos(photos, root):
    (root / "films").mkdir()
    for name in ("a/000.MOV", "a/clip.mp4", "a/notes.txt", "films/1.MTS", "films/.2.mov.icloud"):
        (root / name).touch()
    photos.update(["look"])
    assert (photos.status().videos, photos.skipped()) == (3, {})
    shutil.rmtree(root / "films")
    (root / "a/000.jpg").unlink()
    (root / "a/clip.mp4").unlink()
    photos.update(["look"])
    assert photos.status().videos == 1


@pytest.mark.parametrize(
    ("original", "derived"),
    [
        ("iPhoto Library.photolibrary/Masters/2012", "iPhoto Library.photolibrary/Previews/2012"),
        ("iPhoto Library/Originals/2008", "iPhoto Library/Data.noindex/2008"),
        ("iPhoto Library/2004/05/06", "iPhoto Library/2004/05/06/Thumbs"),
        ("My.aplibrary/Masters", "My.aplibrary/Thumbnails"),
        ("My.PhotosLibrary/originals/0", "My.PhotosLibrary/resources/derivatives"),
        ("My.cocatalog/Originals", "My.cocatalog/Cache"),
        ("CaptureOne/Wedding", "Wedding/CaptureOne/Cache/Thumbnails"),
        ("Lightroom", "Lightroom/Catalog Previews.lrdata/0"),
        ("darktable_exported", "darktable/mipmaps-0a1b.d/2"),
        ("Thumbnails", "iPod Photo Cache/F00"),
        ("Previews", "Picasa2/db3"),
    ],
)
def test_other_programs_previews_are_passed_over(root, original, derived):
    for folder in (original, derived):
        (root / folder).mkdir(parents=True, exist_ok=True)
        (root / folder / "a.jpg").touch()
    assert [folder.path for folder in Walk({1: root}, []) if folder.entries] == [original]


@pytest.mark.parametrize(
    ("field", "value", "is_online"),
    [
        ("st_file_attributes", 0x400020, True),
        ("st_file_attributes", 0x40000, True),
        ("st_file_attributes", 0x1000, True),
        ("st_file_attributes", 0x80420, False),  # pinned: always kept on this device
        ("st_flags", 0x40000020, True),
        ("st_flags", 0x20, False),
    ],
)
def test_the_systems_flags(field, value, is_online):
    assert online_only.is_online_only(SimpleNamespace(**{field: value})) == is_online


def test_online_only_files_are_listed_and_an_evicted_photo_stays(photos, root, tmp_path):
    evicted, never_here = root / "a/000.jpg", root / "a/new.jpg"
    kept = evicted.rename(tmp_path / "kept.jpg")
    stubs = [root / "a/.000.jpg.icloud", root / "a/.new.jpg.icloud"]
    for stub in stubs:
        stub.touch()
    for verify in (False, True):
        assert photos.update(["look"], verify=verify).removed == 0
        assert photos.skipped() == {never_here: online_only.REASON}
    assert (photos.status().photos, photos.status().online_only) == (8, 1)
    assert photos.photo(evicted).offline

    kept.rename(evicted), photo(never_here, 50), [stub.unlink() for stub in stubs]
    assert photos.update(["look"]).decoded == 1
    assert (photos.skipped(), photos.photo(evicted).offline) == ({}, False)


def test_a_flagged_file_is_never_opened(photos, root, monkeypatch):
    flagged = photo(root / "a/new.jpg", 50)
    sizes = {path.stat().st_size for path in (flagged, root / "a/000.jpg")}

    def is_flagged(status):
        return status.st_size in sizes

    monkeypatch.setattr(online_only, "is_online_only", is_flagged)
    monkeypatch.setattr("morelike.core.library.indexing.walk.is_online_only", is_flagged)
    assert photos.update(["look"]).decoded == 0
    assert photos.skipped() == {flagged: online_only.REASON}
    assert photos.photo(root / "a/000.jpg").offline
    with pytest.raises(OSError, match="online only"):
        decode(flagged)
