import csv
import json
import os
import threading
import tracemalloc
from itertools import repeat

import pytest
from pictures import photo
from systems import ODD, ON_WINDOWS, TWO_LINES

from morelike.core import Collection, MorelikeError
from morelike.core.export import write_list

NAMES = ["=1+1.jpg", "a/same.jpg", "b/same.jpg", f"{ODD}.jpg", f"{TWO_LINES}.jpg"]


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
    assert [*plain, quoted if ON_WINDOWS else json.loads(quoted)] == paths


def test_hits_are_listed_with_their_scores(collection, photos, tmp_path):
    hits = collection.search(like=photos[0])
    write_list(hits, tmp_path / "list.json")
    listed = json.loads((tmp_path / "list.json").read_bytes())["photos"]
    assert [row["score"] for row in listed] == [hit.score for hit in hits]
    with pytest.raises(MorelikeError, match=r"\.csv"):
        write_list(hits, tmp_path / "list.jpg")


@pytest.mark.parametrize("suffix", ["csv", "json", "txt"])
def test_a_long_list_takes_little_memory(photos, tmp_path, suffix):
    tracemalloc.start()
    written = write_list(repeat(photos[1], 10_000), tmp_path / f"list.{suffix}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (written, peak < 600_000) == (10_000, True)


def test_a_cancelled_list_leaves_the_old_one(photos, tmp_path):
    (tmp_path / "out").mkdir()
    path, cancel = tmp_path / "out/list.json", threading.Event()
    assert write_list([], path) == 0
    assert write_list(photos, path, lambda done: done == 2 and cancel.set(), cancel) is None
    assert (list(path.parent.iterdir()), json.loads(path.read_text())["photos"]) == ([path], [])
