import shutil
from datetime import datetime

import pytest
from indexes import fill
from photo_files import camera_exif
from PIL import Image, ImageEnhance
from skimage import data

from morelike.core import Collection, Filter
from morelike.core.library.indexing import shots
from morelike.core.library.indexing.shots import ShotFile, find_shots
from morelike.core.library.store.schema import STEPS
from morelike.core.library.store.writer import writing
from morelike.features.decoding.dates import Date
from morelike.features.thumbnail import encode_thumbnail

NOON, LATER = datetime(2019, 6, 15, 12, 30, 45), datetime(2023, 1, 2, 3, 4, 5)
CUP, CAT = (Image.fromarray(each()).resize((300, 200)) for each in (data.coffee, data.chelsea))
TONED = ImageEnhance.Brightness(CUP.convert("L")).enhance(1.4).convert("RGB")
SQUARE, TURNED = CUP.crop((50, 0, 250, 200)), CUP.rotate(90, expand=True)


def are_one_shot(*given):
    """Each file is given by its path, picture and time."""
    files = []
    for row, (path, _, taken) in enumerate(given):
        folder, _, name = path.rpartition("/")
        suffix = name.rpartition(".")[2].lower()
        format = {"jpg": "jpeg", "nef": "raw", "dng": "raw"}.get(suffix, suffix)
        files.append(ShotFile(row, 1, folder, name, row, format, taken and Date(taken, True), None))
    return len(find_shots(files, lambda row: encode_thumbnail(given[row][1]))) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("DSC_1.JPG", "dsc_1.nef"),
        ("DSC_1.NEF", "DSC_1.dng"),
        ("trip/DSC_1.JPG", "trip/RAW/DSC_1.NEF"),
        ("trip/JPEGs/DSC_1.JPG", "trip/NEF files/DSC_1.NEF"),
        ("JPG/2019/DSC_1.JPG", "RAW/2019/DSC_1.NEF"),
        ("DSC_1.NEF", "DSC_1.NEF.jpg"),
        ("DSC_1.NEF", "DSC_1-Enhanced-NR-Edit-2.tif"),
        ("IMG_0001.HEIC", "IMG_E0001.HEIC"),
        ("IMG_0001.jpg", "IMG_0001-bearbeitet.jpg"),
        ("IMG_0001.jpg", "IMG_0001~2.jpg"),
        ("IMG_0001.jpg", "IMG_0001-01.jpeg"),
        (
            "PXL_20190615_123045000.RAW-01.MP.COVER.jpg",
            "PXL_20190615_123045000.RAW-02.ORIGINAL.dng",
        ),
    ],
)
def test_related_names_stack_when_the_time_or_the_picture_agrees(one, other):
    assert are_one_shot((one, CUP, NOON), (other, CAT, NOON.replace(second=46)))
    for version in (TONED, SQUARE, TURNED):
        assert are_one_shot((one, CUP, NOON), (other, version, None))
    assert not are_one_shot((one, CUP, NOON), (other, CAT, LATER))
    assert not are_one_shot((one, CUP, None), (other, CAT, None))


def test_folders_that_are_far_apart_need_both():
    raw = ("archive/DSC_1.NEF", CUP, NOON)
    assert are_one_shot(raw, ("best/DSC_1.jpg", TONED, NOON))
    assert not are_one_shot(raw, ("best/DSC_1.jpg", CAT, NOON))
    assert not are_one_shot(raw, ("best/DSC_1.jpg", CUP, LATER))


@pytest.mark.parametrize(
    "other", ["IMG_2.jpg", "IMG_1_001.jpg", "IMG_1 (2).jpg", "Export/IMG_1.jpg"]
)
def test_bursts_and_copies_are_no_versions(other):
    assert not are_one_shot(("IMG_1.jpg", CUP, NOON), (other, CUP, NOON))


def test_a_date_that_a_person_set_proves_nothing():
    day = datetime(1984, 7, 20)
    assert not are_one_shot(("1.jpg", CUP, day), ("1.tif", CAT, day))
    assert are_one_shot(("1.jpg", CUP, day), ("1.tif", CUP, day))


def test_two_formats_with_no_time_must_be_the_very_same_picture():
    marked = CUP.copy()
    marked.paste("white", (100, 100, 115, 110))
    assert not are_one_shot(("1.jpg", CUP, None), ("1.png", marked, None))


def test_many_files_of_one_name_take_linear_work(monkeypatch):
    compared = []
    monkeypatch.setattr(shots, "_are_one_shot", lambda *pair: compared.append(1))
    date = Date(NOON, True)
    files = [ShotFile(n, 1, str(n), "1.jpg", n, "jpeg", date, None) for n in range(2000)]
    assert len(find_shots(files, lambda row: None)) == 2000
    assert len(compared) < 20 * 2000


def stacks(photos):
    hits = photos.browse(stacked=True)
    return sorted([each.relative for each in (hit.photo, *hit.stack)] for hit in hits)


def test_a_shot_follows_its_files(empty, root):
    exif = camera_exif("2019:06:15 12:30:45")
    CUP.save(root / "a.jpg", exif=exif)
    empty.update(["look"])
    CUP.save(root / "a.png", exif=exif)
    TONED.save(root / "a-edited.jpg")
    (root / "backup").mkdir()
    shutil.copyfile(root / "a.jpg", root / "backup/a.jpg")
    empty.update(["look"])
    assert stacks(empty) == [["a.jpg", "backup/a.jpg", "a.png", "a-edited.jpg"]]
    others = empty.shot(empty.photo(root / "a.jpg"))
    assert {each.relative: each.taken for each in others} == {"a.png": NOON, "a-edited.jpg": NOON}
    assert [each.relative for each in empty.shot(others[0])].count("backup/a.jpg") == 0

    (root / "a.png").rename(root / "b.png")
    (root / "a.jpg").unlink()
    empty.update(["look"])
    assert stacks(empty) == [["a-edited.jpg"], ["b.png"], ["backup/a.jpg"]]
    assert empty.photo(root / "a-edited.jpg").taken is None


@pytest.mark.parametrize("online", ["z/longer name.jpg", "z/1.NEF"])
def test_an_offline_file_is_never_on_top(empty, root, online):
    facts = {"seed": 1} if online.endswith("jpg") else {"format": "raw"}
    fill(
        empty, {"a/1.jpg": {"seed": 1, "taken": NOON}, online: facts | {"taken": NOON}, "x.jpg": {}}
    )
    assert stacks(empty)[0] == ["a/1.jpg", online]
    with writing(empty.index_folder) as writer:
        writer.db.execute("UPDATE folders SET offline = 1 WHERE path = ?", (b"a",))
        writer.commit()
    for listing in (
        empty.browse(stacked=True),
        empty.browse(order="folder", stacked=True),
        empty.overview(stacked=True),
        empty.search([root / "x.jpg"], stacked=True),
    ):
        assert [hit.photo.relative for hit in listing if hit.stack] == [online]
    assert [hit.path.name for hit in empty.browse(Filter(folder="a"), stacked=True)] == ["1.jpg"]


def test_merged_collections_keep_their_own_shots(root):
    for seed, name in enumerate("ab"):
        (root / name).mkdir()
        (root / name / "notes.txt").touch()
        raw = {"seed": 10 + seed, "taken": NOON, "format": "raw"}
        with Collection.open(root / name) as part:
            fill(part, {f"{name}.jpg": {"seed": seed, "taken": NOON}, f"{name}.NEF": raw})
    with Collection.open(root) as whole:
        assert stacks(whole) == [["a/a.jpg", "a/a.NEF"], ["b/b.jpg", "b/b.NEF"]]


def test_migrating_keeps_the_pairs_that_agree_in_time(empty):
    jpeg, raw = {"taken": NOON}, {"taken": NOON, "format": "raw"}
    fill(empty, {"1.jpg": jpeg, "1.NEF": raw, "2.jpg": {"taken": LATER}, "2.NEF": raw})
    with writing(empty.index_folder) as writer:
        writer.db.execute("UPDATE files SET shot = NULL")
        STEPS["the first shots"](writer.db)
        writer.commit()
    assert stacks(empty) == [["1.jpg", "1.NEF"], ["2.NEF"], ["2.jpg"]]
