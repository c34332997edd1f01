import pytest

from morelike.core.library.companions import LIVE_VIDEO_BYTES, companions_of

LONG = "Screenshot_20190615-123045_A very long name of an app"


def beside(folder, photo, *names):
    for name in (photo, *names):
        (folder / name).touch()
    return companions_of(folder / photo)


@pytest.mark.parametrize(
    ("photo", "companion", "renamed"),
    [
        ("a.NEF", "a.xmp", "new.xmp"),
        ("a.NEF", "A.XMP", "new.XMP"),
        ("a.NEF", "a.NEF.xmp", "new.NEF.xmp"),
        ("a.NEF", "a.NEF.pp3", "new.NEF.pp3"),
        ("a.CRW", "a.THM", "new.THM"),
        ("a.HEIC", "a.AAE", "new.AAE"),
        ("a.HEIC", "a.mov", "new.mov"),
        ("PXL_1.MP.jpg", "PXL_1.MP", "new.MP"),
        ("Zu\u0308rich.jpg", "Z\u00fcrich.xmp", "new.xmp"),
        ("a.jpg", "a.json", "new.json"),
        ("a.jpg", "a.jpg.json", "new.jpg.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json", "new.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.suppl.json", "new.jpg.suppl.json"),
        ("a.jpg", "a.jpg..json", "new.jpg..json"),
        ("a.jpg", "a.j.json", "new.jpg.json"),
        ("a(1).jpg", "a.jpg(1).json", "new.jpg.json"),
        ("a(1).jpg", "a(1).jpg.json", "new.jpg.json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json", "new.jpg.json"),
        ("a-edited.jpg", "a.jpg.json", "new.jpg.json"),
        ("a-bearbeitet.jpg", "a.HEIC.json", "new.jpg.json"),
        ("a-edited(1).jpg", "a.jpg(1).json", "new.jpg.json"),
        ("a(1)-edited.jpg", "a.jpg(1).json", "new.jpg.json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json", "new.jpg.json"),
        (f"{LONG[:47]}(2).jpg", f"{LONG[:46]}(2).json", "new.jpg.json"),
        (f"{LONG[:43]}-edi.jpg", f"{LONG[:43]}.jp.json", "new.jpg.json"),
    ],
)
def test_a_companion_is_found_and_stays_paired_under_a_new_name(
    tmp_path, photo, companion, renamed
):
    (found,) = beside(tmp_path, photo, companion, "b.xmp", "metadata.json")
    new = "new" + photo[photo.rindex(".") :]
    assert (found.path.name, found.name_beside(new)) == (companion, renamed)
    assert [each.path.name for each in beside(tmp_path, new, renamed)] == [renamed]


@pytest.mark.parametrize(
    ("photo", "other"),
    [
        ("a.jpg", "a.png.xmp"),
        ("a.jpg", "a.png.json"),
        ("a.jpg", "a.mp4.json"),
        ("a.jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.json"),
        ("a10.jpg", "a1.json"),
        ("a.png", "a.mov"),
    ],
)
def test_another_files_companion_is_left(tmp_path, photo, other):
    assert beside(tmp_path, photo, other) == []


def test_a_film_of_the_same_name_and_a_missing_folder(tmp_path):
    with (tmp_path / "a.mov").open("wb") as film:
        film.truncate(LIVE_VIDEO_BYTES + 1)
    assert beside(tmp_path, "a.jpg") == companions_of(tmp_path / "gone/a.jpg") == []
