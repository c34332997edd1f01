import csv
import json
import os
import shutil
import threading

import pytest
from pictures import photo

from morelike.core import Collection, MorelikeError
from morelike.core.export import copy_photos, write_list

NAMES = ["=1+1.jpg", "a/same.jpg", "b/same.jpg", os.fsdecode(b"caf\xe9.jpg"), 'two\n"lines".jpg']


@pytest.fixture
def collection(tmp_path):
    for seed, name in enumerate(NAMES):
        photo(tmp_path / "photos" / name, seed, camera="@camera")
    with Collection.open(tmp_path / "photos") as collection:
        collection.update(["look"])
        yield collection


@pytest.fixture
def photos(collection):
    return [collection.photo(collection.roots[0] / name) for name in NAMES]


def test_copies_overwrite_nothing(photos, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "same.jpg").write_text("mine")
    steps = []
    copied, failed = copy_photos(photos, out, lambda *step: steps.append(step))
    assert [path.name for path in copied[1:3]] == ["same (2).jpg", "same (3).jpg"]
    assert (out / "same.jpg").read_text() == "mine"
    assert (failed, steps[-1]) == ({}, (5, 5))
    for original, copy in zip(photos, copied, strict=True):
        assert copy.read_bytes() == original.path.read_bytes()
        assert copy.stat().st_mtime_ns == original.path.stat().st_mtime_ns


def test_offline_originals_are_named_and_leave_no_file(collection, tmp_path):
    shutil.rmtree(collection.roots[0])
    collection.update(["look"])
    photos = [hit.photo for hit in collection.browse()]
    copies = copy_photos(photos, tmp_path / "out")
    assert copies == ([], dict.fromkeys(photos, "the original is offline"))
    assert not list((tmp_path / "out").iterdir())


def test_copying_can_be_cancelled(photos, tmp_path):
    cancel = threading.Event()
    assert len(copy_photos(photos, tmp_path / "out", lambda *_: cancel.set(), cancel).copied) == 1


def test_lists_keep_any_name(collection, photos, tmp_path):
    paths = [str(each.path) for each in photos]
    for suffix in ("csv", "JSON", "txt"):
        assert write_list(photos, tmp_path / f"list.{suffix}") == 5
    listed = json.loads((tmp_path / "list.JSON").read_bytes())
    assert [row["path"] for row in listed["photos"]] == paths
    with open(tmp_path / "list.csv", encoding="utf-8-sig", errors="surrogateescape") as file:
        rows = list(csv.DictReader(file))
    assert [row["path"] for row in rows] == paths
    assert (rows[0]["relative"], rows[0]["camera"]) == ("'=1+1.jpg", "'@camera")
    *plain, quoted = os.fsdecode((tmp_path / "list.txt").read_bytes()).splitlines()
    assert [*plain, json.loads(quoted)] == paths


def test_hits_are_listed_with_their_scores(collection, photos, tmp_path):
    hits = collection.search(like=photos[0])
    write_list(hits, tmp_path / "list.json")
    listed = json.loads((tmp_path / "list.json").read_bytes())["photos"]
    assert [row["score"] for row in listed] == [hit.score for hit in hits]
    with pytest.raises(MorelikeError, match=r"\.csv"):
        write_list(hits, tmp_path / "list.jpg")
