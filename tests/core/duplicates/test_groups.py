import os
import shutil
import threading
from types import SimpleNamespace

import faulty_worker
import numpy as np
import pytest
from documents import frame, invoice
from photo_files import dng, quarters
from pictures import picture
from PIL import ExifTags, Image, ImageDraw, ImageOps
from systems import ON_WINDOWS, links

from morelike.core import Collection
from morelike.core.duplicates import kept_candidates, originals, sketches
from morelike.core.library.indexing import pool
from morelike.core.library.store import findings

SCENE = picture(1, (600, 400))
SMALL = ImageOps.scale(SCENE, 0.5)


@pytest.fixture
def root(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


@pytest.fixture
def collection(root):
    with Collection.open(root) as collection:
        yield collection


def save(path, image=SCENE, second=None, subsecond=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    details = exif.get_ifd(ExifTags.IFD.Exif)
    if second is not None:
        details[ExifTags.Base.DateTimeOriginal] = f"2020:01:02 03:04:{second:02}"
    if subsecond:
        details[ExifTags.Base.SubsecTimeOriginal] = subsecond
    image.save(path, **{"quality": 92, "exif": exif.tobytes()} | options)
    return path


def names(groups):
    return [[photo.relative for photo in group] for group in groups]


def found(collection):
    collection.update(["look"])
    return names(collection.duplicates())


def test_the_best_file_leads_its_smaller_and_turned_copies(collection, root):
    shutil.copy(save(root / "z.jpg", second=1), root / "z copy.jpg")
    save(root / "larger file.png")
    for turn in (1, 2, 3):
        save(root / f"{turn}.jpg", ImageOps.scale(SCENE, 1 - turn / 5).rotate(90 * turn, expand=1))
    save(root / "mirrored.jpg", ImageOps.mirror(SCENE))
    assert found(collection) == [
        ["z.jpg", "z copy.jpg", "larger file.png", "1.jpg", "2.jpg", "3.jpg"]
    ]


@pytest.mark.parametrize("fate", ["deleted", "edited", "folder moved"])
def test_a_file_that_is_not_as_it_was_indexed_is_in_no_group(collection, root, fate):
    first = save(root / "a/1.jpg")
    shutil.copy(first, root / "exact.jpg")
    save(root / "small.jpg", SMALL)
    assert found(collection) == [["a/1.jpg", "exact.jpg", "small.jpg"]]
    if fate == "folder moved":
        first.parent.rename(root / "b")
    else:
        first.unlink() if fate == "deleted" else save(first, picture(2))
    groups = collection.duplicates()
    assert (names(groups), groups.unchecked) == ([["exact.jpg", "small.jpg"]], 1)


def test_a_file_deleted_during_the_search_is_left_out(collection, root):
    first = save(root / "a.jpg")
    save(root / "small.jpg", SMALL)
    collection.update(["look"])
    assert collection.duplicates(lambda done, total: done == total and first.unlink()) == []


@links
def test_one_file_by_two_names_is_no_duplicate(collection, root):
    save(root / "a/1.jpg")
    shutil.copytree(root / "a", root / "b")
    assert found(collection) == [["a/1.jpg", "b/1.jpg"]]
    save(root / "small.jpg", SMALL)
    collection.update(["look"])
    shutil.rmtree(root / "a")
    (root / "a").symlink_to(root / "b")
    assert names(collection.duplicates()) == [["b/1.jpg", "small.jpg"]]


@links
def test_a_root_that_became_a_link_to_another_is_no_duplicate(collection, root, tmp_path):
    save(tmp_path / "old/1.jpg")
    collection.add_root(tmp_path / "old")
    collection.update(["look"])
    (tmp_path / "old").rename(root / "new")
    collection.update(["look"])
    (tmp_path / "old").symlink_to(root / "new")
    assert collection.duplicates() == []


def test_a_share_mounted_twice_is_no_duplicate(collection, root, monkeypatch):
    shutil.copytree(save(root / "a/1.jpg").parent, root / "b")
    collection.update(["look"])
    monkeypatch.setattr(originals.Originals, "_stamp", lambda *_: 7)
    monkeypatch.setattr(
        originals.Originals,
        "status",
        lambda _, each: SimpleNamespace(st_dev=each.id, st_ino=each.id),
    )
    assert collection.duplicates() == []


def test_among_pages_of_one_layout_only_true_copies_are_grouped(collection, root):
    for number in range(1003, 1010):
        save(root / f"{number}.png", invoice(number))
    save(root / "sent.jpg", ImageOps.scale(invoice(1008), 0.7), quality=70)
    save(root / "turned.jpg", invoice(1005).rotate(90, expand=True))
    groups = sorted(map(sorted, found(collection)))
    assert groups == [["1005.png", "turned.jpg"], ["1008.png", "sent.jpg"]]


def test_a_long_burst_takes_a_few_comparisons_a_frame(collection, root, monkeypatch):
    monkeypatch.setattr(sketches, "_LARGEST_PART", 25)
    for number in range(40):
        save(root / f"{number}.jpg", frame(number))
    save(root / "sent.jpg", ImageOps.scale(frame(7), 0.6), quality=70)
    assert found(collection) == [["7.jpg", "sent.jpg"]]
    assert len(findings.load(collection.index_folder)) <= 3 * 41 + 20


def test_small_changes_form_no_chain(collection, root):
    pixels = np.asarray(SCENE) // 2
    for step in range(8):
        save(root / f"{step}.png", Image.fromarray(pixels + step))
    steps = [[int(name[0]) for name in group] for group in found(collection)]
    assert steps and all(abs(each - group[0]) <= 1 for group in steps for each in group)


def test_shots_of_different_times_are_not_duplicates(collection, root):
    for second in (1, 2):
        save(root / f"{second}.jpg", second=second)
    assert found(collection) == []
    save(root / "IMG-20240101-WA0001.jpg", SMALL)
    assert [len(group) for group in found(collection)] == [2]
    save(root / "large and undated.jpg", ImageOps.scale(SCENE, 1.5))
    assert not any({"1.jpg", "2.jpg"} <= set(group) for group in found(collection))


def test_shots_within_one_second_are_not_duplicates(collection, root):
    for subsecond in ("10", "35"):
        save(root / f"{subsecond}.jpg", second=1, subsecond=subsecond)
    save(root / "small.jpg", SMALL, second=1, subsecond="350")
    assert found(collection) == [["35.jpg", "small.jpg"]]


def test_the_files_of_one_shot_are_not_duplicates(collection, root):
    (root / "IMG_1.dng").write_bytes(dng(preview=quarters((600, 400))))
    for name in ("IMG_1.jpg", "IMG_1.png"):
        save(root / name, quarters((600, 400)), second=1)
    retouched = quarters((600, 400))
    ImageDraw.Draw(retouched).point((9, 9), (200, 40, 40))
    save(root / "IMG_1-edited.jpg", retouched, second=1)
    assert found(collection) == []


def test_raw_files_are_identical_only_if_every_byte_is(collection, root):
    data = bytearray(dng((1200, 800)))
    (root / "a.dng").write_bytes(data)
    (root / "b.dng").write_bytes(data)
    data[150_000] ^= 1
    (root / "c.dng").write_bytes(data)
    assert found(collection) == [["a.dng", "b.dng"]]
    assert len({collection.photo(path).fingerprint for path in collection.paths()}) == 1


def test_animations_that_start_alike_are_not_duplicates(collection, root):
    for seed in (2, 3):
        save(root / f"{seed}.webp", save_all=True, append_images=[picture(seed, SCENE.size)])
    assert found(collection) == []


def test_a_decoder_crash_costs_only_its_pair(collection, root, tmp_path, monkeypatch):
    save(root / "crash.jpg", picture(2, SCENE.size))
    save(root / "its copy.jpg", picture(2, SMALL.size))
    save(root / "a.jpg"), save(root / "b.jpg", SMALL)
    collection.update(["look"])
    faulty_worker.install(monkeypatch, tmp_path / "log")
    groups = collection.duplicates()
    assert (names(groups), groups.unchecked) == ([["a.jpg", "b.jpg"]], 1)


def test_comparisons_are_remembered_by_content_and_erased_with_it(
    collection, root, tmp_path, monkeypatch
):
    save(root / "a.jpg")
    small = save(root / "b.jpg", SMALL)
    assert found(collection) == [["a.jpg", "b.jpg"]]
    small = small.rename(root / "c.jpg")
    collection.update(["look"])
    with monkeypatch.context() as patch:
        patch.setattr(pool, "COMMAND", [str(tmp_path / "no worker")])
        assert names(collection.duplicates()) == [["a.jpg", "c.jpg"]]
    stored = collection.index_folder / findings.FILE
    fingerprint = bytes.fromhex(collection.photo(small).fingerprint)
    assert fingerprint in stored.read_bytes()
    assert ON_WINDOWS or os.stat(stored).st_mode & 0o077 == 0
    save(small, picture(9))
    collection.update(["look"])
    findings.save(collection.index_folder, {(fingerprint, fingerprint, "asked too late"): "yes"})
    assert fingerprint not in stored.read_bytes()


def test_damaged_findings_are_made_again(collection, root):
    save(root / "a.jpg"), save(root / "b.jpg", SMALL)
    (collection.index_folder / findings.FILE).write_bytes(b"rubbish" * 999)
    assert found(collection) == [["a.jpg", "b.jpg"]]
    assert len(findings.load(collection.index_folder)) == 1


def test_progress_reaches_its_total_and_cancelling_keeps_what_is_confirmed(collection, root):
    for seed in range(3):
        shutil.copy(save(root / f"{seed}.jpg", picture(seed)), root / f"{seed} copy.jpg")
    collection.update(["look"])
    steps, cancel = [], threading.Event()
    assert not collection.duplicates(lambda *step: steps.append(step)).cancelled
    assert steps[-1] == (6, 6)
    groups = collection.duplicates(lambda done, _: done >= 2 and cancel.set(), cancel)
    assert (len(groups), groups.cancelled) == (1, True)


def test_candidates_are_sought_again_only_when_photos_arrive(collection, root, monkeypatch):
    searches, search = [], kept_candidates.candidate_sets
    monkeypatch.setattr(
        kept_candidates, "candidate_sets", lambda s: searches.append(1) or search(s)
    )
    save(root / "a.jpg"), save(root / "b.jpg", SMALL), save(root / "c.jpg", SMALL, quality=85)
    assert found(collection) == found(collection) == [["a.jpg", "b.jpg", "c.jpg"]]
    (root / "b.jpg").unlink()
    assert found(collection) == [["a.jpg", "c.jpg"]]
    assert len(searches) == 1
    save(root / "d.jpg", quality=80)
    assert found(collection) == [["a.jpg", "d.jpg", "c.jpg"]]
    assert len(searches) == 2


def test_of_identical_files_with_no_date_taken_the_oldest_is_best(collection, root):
    shutil.copy(original := save(root / "the original.jpg"), root / "a.jpg")
    os.utime(original, (1.5e9, 1.5e9))
    assert found(collection) == [["the original.jpg", "a.jpg"]]
