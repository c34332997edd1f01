import sys

import numpy as np
import pytest
from pictures import album

from morelike.app.cli import main
from morelike.core import Collection, MorelikeError
from morelike.core.ranking import RANKERS
from morelike.core.selection import SELECTORS

# Photos 0, 3, 6 and 9 lie together, and so on.
VECTORS = np.eye(3)[np.arange(12) % 3].repeat(4, 1) + np.random.default_rng(0).random((12, 12)) / 9


@pytest.fixture
def photos(tmp_path):
    album(tmp_path / "photos", 12)
    with Collection.open(tmp_path / "photos") as collection:
        collection.update(["look"])
        yield collection


def nearest(photos, like, **options):
    return {hit.path for hit in photos.search(like, features="mine", limit=3, **options)}


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-20, 0), (1e20, 0), (1, -1e6)])
def test_any_scale_ranks_alike(photos, scale, shift):
    paths = photos.paths()
    photos.add_features("mine", paths, VECTORS * scale + shift)
    assert nearest(photos, paths[0]) == set(paths[3::3])


def test_every_selector_and_ranker_takes_them(photos):
    paths = photos.paths()
    photos.add_features("mine", paths, VECTORS)
    for option, names in (("selector", SELECTORS), ("ranker", RANKERS)):
        for name in names:
            marks = paths[0:4:3], paths[1:3]
            hits = photos.search(*marks, features="mine", keep=1, limit=2, **{option: name})
            assert {hit.path for hit in hits} == set(paths[6::3]), name


def test_they_follow_a_moved_photo_and_leave_the_default_alone(photos):
    paths = photos.paths()
    before = [hit.path for hit in photos.search(paths[0])]
    photos.add_features("mine", paths, VECTORS)
    assert [hit.path for hit in photos.search(paths[0])] == before
    moved = paths[3].rename(paths[3].with_stem("moved"))
    photos.update(["look"])
    assert nearest(photos, paths[0]) == {moved, paths[6], paths[9]}


@pytest.mark.parametrize(
    ("last", "vectors", "message"),
    [
        (None, np.where(VECTORS > 1.1, np.nan, VECTORS), "of the vectors is nan"),
        (None, VECTORS[1:], "a row for each of the 12 paths"),
        ("nowhere.jpg", VECTORS, "nowhere.jpg is not an indexed photo"),
    ],
)
def test_bad_vectors_are_refused_and_nothing_is_stored(photos, last, vectors, message):
    *paths, own = photos.paths()
    with pytest.raises(MorelikeError, match=message):
        photos.add_features("mine", [*paths, last or own], vectors)
    assert photos.own_features() == []


def test_the_command_takes_them_in_and_gives_them_back(photos, tmp_path):
    folder, names = str(photos.roots[0]), [path.name for path in photos.paths()]
    np.save(tmp_path / "in.npy", VECTORS)
    (tmp_path / "paths.txt").write_text("\r\n".join(names) + "\r\n\r\n", "utf-8-sig")
    add = ["--add", "mine", str(tmp_path / "in.npy"), "--paths", str(tmp_path / "paths.txt")]
    assert main(["features", folder, *add]) == 0
    assert main(["features", folder, "--export", str(tmp_path / "out.npz"), "--only", "mine"]) == 0
    out = np.load(tmp_path / "out.npz")
    order = [names.index(name) for name in out["paths"]]
    assert len(out["names"]) == 12
    scaled = (VECTORS - VECTORS.min(axis=0)) / np.ptp(VECTORS, axis=0)
    assert out["vectors"] == pytest.approx(scaled[order], abs=0.01)


def test_only_the_command_line_loads_code(photos, tmp_path, monkeypatch):
    (tmp_path / "my_parts.py").write_text("def tight(e):\n    return -e.liked.std(axis=0)\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    folder, like = str(photos.roots[0]), str(photos.paths()[0])
    search = ["search", folder, "--like", like, "--selector", "my_parts:tight"]
    try:
        assert main([*search, "--export", "search.json"]) == 0
        del SELECTORS["my_parts:tight"], sys.modules["my_parts"]
        assert main(["replay", folder, "search.json"]) != 0
        assert "my_parts" not in sys.modules
        assert main(["replay", folder, "search.json", "--selector", "my_parts:tight"]) == 0
    finally:
        SELECTORS.pop("my_parts:tight", None)


@pytest.mark.parametrize("columns", [1, 2])
def test_fewer_columns_than_principal_components_can_be_searched(tmp_path, columns):
    album(tmp_path / "many", 36)
    with Collection.open(tmp_path / "many") as photos:
        photos.update(["look"])
        paths = photos.paths()
        photos.add_features("mine", paths, np.arange(36)[:, None].repeat(columns, 1))
        assert len(photos.search(paths[0])) == 35
        assert nearest(photos, paths[0]) <= set(paths[:18])
