"""What we write is read back by ExifTool, and what ExifTool writes is read by us."""

import json
import shutil
import subprocess

import pytest
from pictures import photo

from morelike.app.cli import main
from morelike.core import Collection, Filter
from morelike.core.copying import copy_photos
from morelike.core.keywords import write_sidecars

NAME = 'Émile & <co>, "2024"'
DARKTABLE = """<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><!-- by hand -->
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
    xmlns:darktable="http://darktable.sf.net/" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmp:Rating="4" darktable:note="a&#10;b">
   <darktable:history><rdf:Seq><rdf:li darktable:operation="crop"/></rdf:Seq></darktable:history>
   <dc:subject><rdf:Bag><rdf:li>Rome</rdf:li></rdf:Bag></dc:subject>
   <lr:hierarchicalSubject><rdf:Bag><rdf:li>Italy|Rome</rdf:li></rdf:Bag></lr:hierarchicalSubject>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>"""


def exiftool(*words):
    if not shutil.which("exiftool"):
        pytest.skip("ExifTool is not installed")
    return subprocess.run(["exiftool", *map(str, words)], capture_output=True, check=True).stdout


def tags(path):
    (found,) = json.loads(exiftool("-json", "-XMP:all", "-EXIF:all", "-Warning", "-validate", path))
    return {key: value for key, value in found.items() if key != "SourceFile"}


@pytest.fixture
def folder(tmp_path):
    return photo(tmp_path / "photos/a.jpg", 1, camera="Pinhole").parent


def indexed(folder):
    """With every photo in one album."""
    with Collection.open(folder) as photos:
        photos.update(["look"])
        photos.work.albums.add(NAME, [hit.photo for hit in photos.browse()])
    return photos


def test_a_sidecar_keeps_all_else_and_a_second_run_changes_nothing(folder):
    sidecar = folder / "a.jpg.xmp"
    sidecar.write_text(DARKTABLE)
    before, original = tags(sidecar), (folder / "a.jpg").read_bytes()
    indexed(folder)
    assert main(["keywords", str(folder)]) == 0
    added = {"Subject": ["Rome", NAME], "HierarchicalSubject": ["Italy|Rome", NAME]}
    assert tags(sidecar) == before | added
    assert "<!-- by hand -->" in sidecar.read_text("utf-8")
    written = sidecar.stat().st_mtime_ns
    assert main(["keywords", str(folder)]) == 0
    assert (sidecar.stat().st_mtime_ns, (folder / "a.jpg").read_bytes()) == (written, original)


def test_a_new_sidecar_does_not_hide_the_photos_own_tags(folder):
    exiftool("-overwrite_original", "-XMP:Subject=Own", "-XMP:Rating=3", folder / "a.jpg")
    indexed(folder)
    main(["keywords", str(folder)])
    found = tags(folder / "a.jpg.xmp")
    assert (found["Subject"], found["Rating"]) == (["Own", NAME], 3)


@pytest.mark.parametrize(
    "text", ["", DARKTABLE[:-30], "<html/>", f'<!DOCTYPE x [<!ENTITY a "b">]>{DARKTABLE[38:]}']
)
def test_a_sidecar_that_is_not_understood_is_left_alone_and_named(folder, capsys, text):
    (folder / "a.jpg.xmp").write_text(text)
    photo(folder / "b.jpg", 2)
    indexed(folder)
    assert main(["keywords", str(folder)]) == 1
    assert f"Left alone: {folder / 'a.jpg.xmp'}" in capsys.readouterr().err
    assert (folder / "a.jpg.xmp").read_text() == text
    assert (folder / "b.jpg.xmp").exists()


def test_copies_carry_keywords_inside_or_else_beside_them(folder, tmp_path):
    exiftool("-overwrite_original", "-XMP:Subject=Own", "-XMP:Title=Kept", folder / "a.jpg")
    for seed, suffix in enumerate(("png", "tif", "webp", "bmp"), 2):
        photo(folder / f"{suffix}.{suffix}", seed)
    photos, before = indexed(folder), tags(folder / "a.jpg")
    everything = photos.work.albums.photos(NAME)
    copy_photos(everything, tmp_path / "out", keywords=photos.work.albums.keywords(everything))
    after = tags(tmp_path / "out/a.jpg")
    assert (after["Subject"], after["Title"], after["Model"]) == (["Own", NAME], "Kept", "Pinhole")
    for name in ("png.png", "tif.tif", "webp.webp", "bmp.xmp"):
        assert tags(tmp_path / "out" / name)["Subject"] == NAME
    assert tags(folder / "a.jpg") == before


@pytest.mark.parametrize(
    "words",
    [
        ["-XMP:Subject=Café", "-XMP:Subject=a, b", "-XMP:Rating=4"],
        ["-IPTC:Keywords=Café", "-IPTC:Keywords=a, b", "-EXIF:Rating=4"],
        ["-CodedCharacterSet=utf8", "-IPTC:Keywords=Café", "-IPTC:Keywords=a, b", "-Rating=4"],
    ],
)
def test_ratings_and_keywords_in_a_photo_are_read_and_filter(folder, words):
    exiftool("-overwrite_original", *words, folder / "a.jpg")
    photo(folder / "b.jpg", 2)
    photos = indexed(folder)
    tagged = photos.photo(folder / "a.jpg")
    assert (tagged.rating, tagged.keywords) == (4, ("Café", "a, b"))
    filters = Filter(keyword="CAFÉ"), Filter(rating=4), Filter(rating=5)
    assert [photos.count(where) for where in filters] == [1, 1, 0]
    (folder / "a.jpg.xmp").write_text(DARKTABLE.replace('Rating="4"', 'Rating="5"'))
    photos.update(["look"])
    assert photos.keywords() == {"Rome": 1, "Café": 1, "a, b": 1}
    assert photos.count(Filter(rating=5)) == 1


def test_a_rating_that_our_sidecar_repeats_does_not_hide_a_later_one(folder):
    exiftool("-overwrite_original", "-XMP:Rating=1", folder / "a.jpg")
    photos = indexed(folder)
    write_sidecars({photos.photo(folder / "a.jpg"): ["Rome"]})
    for file, stars in (("a.jpg", 5), ("a.jpg.xmp", 3)):
        exiftool("-overwrite_original", f"-XMP:Rating={stars}", folder / file)
        photos.update(["look"])
        assert photos.photo(folder / "a.jpg").rating == stars
