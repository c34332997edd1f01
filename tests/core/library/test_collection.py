import gc
import shutil
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from indexes import fill, ranking
from pictures import photo
from systems import ON_WINDOWS

from morelike.core import Busy, Collection, Filter, MorelikeError, Picture

FILES = {
    "trip/1.jpg": {"seed": 1, "taken": datetime(2020, 5, 31, 23, 59, 59)},
    "trip/1.NEF": {"seed": 2, "taken": datetime(2020, 5, 31, 23, 59, 59), "format": "raw"},
    "trip/day 2/2.jpg": {"seed": 3, "taken": datetime(2020, 6, 1), "size": (200, 300)},
    "trip 2/1.NEF": {"seed": 4, "taken": datetime(1960, 1, 2), "format": "raw"},
    "backup/1 copy.jpg": {"seed": 1},
    "backup/1 copy 2.jpg": {"seed": 1},
    "logo.png": {"seed": 5, "modified": datetime(2023, 2, 3), "size": (9, 9), "format": "png"},
}


@pytest.fixture
def mixed(empty):
    fill(empty, FILES)
    return empty


def names(hits):
    return [hit.photo.relative for hit in hits]


def test_open_finds_the_same_collection_and_lists_it(root, tmp_path, monkeypatch):
    (other := tmp_path / "other").mkdir()
    monkeypatch.chdir(root)
    first, second = Collection.open(root), Collection.open(other)
    assert Collection.open(".").id == first.id != second.id
    Collection.open(tmp_path, private_home=tmp_path / "private")
    assert [(each.id, each.name) for each in Collection.recent()] == [
        (first.id, "photos"),
        (second.id, "other"),
    ]
    with pytest.raises(MorelikeError, match="does not exist"):
        Collection.open(tmp_path / "typo")
    with pytest.raises(MorelikeError, match="not a folder"):
        Collection.open(photo(tmp_path / "x.jpg"))


def test_an_empty_collection_is_usable(empty, tmp_path):
    assert empty.update(["look"]).decoded == 0
    assert [*empty.browse(), *empty.browse(order="folder"), *empty.overview()] == []
    assert (empty.duplicates(), empty.folders(), empty.months(), empty.formats()) == (
        [],
        {},
        {},
        {},
    )
    assert list(empty.search([photo(tmp_path / "x.jpg")])) == []


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (Filter(folder=Path("trip")), {"trip/1.jpg", "trip/1.NEF", "trip/day 2/2.jpg"}),
        (Filter(folder=Path("nowhere")), set()),
        (Filter(after=date(2020, 6, 1)), {"trip/day 2/2.jpg", "logo.png"}),
        (Filter(after=date(2020, 1, 1), before=date(2020, 5, 31), formats={"RAW"}), {"trip/1.NEF"}),
        (Filter(before=date(1969, 1, 1)), {"trip 2/1.NEF"}),
        (Filter(orientation="portrait"), {"trip/day 2/2.jpg"}),
        (Filter(orientation="square"), {"logo.png"}),
        (Filter(folder=Path("backup"), formats={".jpg"}), {p for p in FILES if "copy" in p}),
        (Filter(formats={"heic"}), set()),
    ],
)
def test_filters_agree_in_every_listing(mixed, root, where, expected):
    for listing in (
        mixed.browse(where),
        mixed.browse(where, order="folder"),
        mixed.overview(0, where),
    ):
        assert sorted(names(listing)) == sorted(expected)
    found = mixed.search([root / "trip/1.jpg"], where=where)
    assert sorted(names(found)) == sorted(expected - {"trip/1.jpg"})


def test_a_filter_names_what_is_wrong(mixed, root, tmp_path):
    assert len(mixed.browse(Filter(folder=root / "trip"))) == 3
    with pytest.raises(MorelikeError, match="not in this collection"):
        mixed.browse(Filter(folder=tmp_path / "elsewhere"))
    with pytest.raises(MorelikeError, match="portrait"):
        Filter(orientation="upright")


def test_browsing_orders_and_counts(mixed, root):
    by_date = names(mixed.browse())
    assert (by_date[:2], by_date[-1]) == (["logo.png", "trip/day 2/2.jpg"], "trip 2/1.NEF")
    assert [hit.path for hit in mixed.browse(order="folder")] == mixed.paths()
    assert mixed.months() == {(1960, 1): 1, (2020, 5): 4, (2020, 6): 1, (2023, 2): 1}
    assert mixed.formats() == {"jpeg": 4, "raw": 2, "png": 1}
    assert mixed.folders()[root / "backup"] == mixed.folders()[root / "trip"] == 2


def test_copies_and_pairs_stack(mixed, root):
    stack = {"trip/1.jpg", "trip/1.NEF", "backup/1 copy.jpg", "backup/1 copy 2.jpg"}
    searched = mixed.search([root / "logo.png"], stacked=True)
    for listing in (searched, mixed.browse(stacked=True), mixed.overview(stacked=True)):
        assert len(listing) == (3 if listing is searched else 4)
        (hit,) = [hit for hit in listing if hit.stack]
        assert hit.photo.format == "jpeg"
        assert sorted(each.relative for each in (hit.photo, *hit.stack)) == sorted(stack)
    assert not stack & set(names(mixed.search([root / "trip/1.NEF"], stacked=True)))
    assert len(mixed.browse(Filter(formats={"raw"}), stacked=True)) == 2


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.sampled_from(sorted(FILES)), min_size=1), st.integers(0, 8), st.slices(8))
def test_any_part_of_the_results_comes_from_one_order(mixed, root, marked, limit, part):
    like = [root / name for name in sorted(marked)]
    whole = list(mixed.search(like))
    assert sorted(names(whole)) == sorted(FILES.keys() - marked)
    assert [hit.score for hit in whole] == sorted((hit.score for hit in whole), reverse=True)
    assert list(mixed.search(like, limit=limit)) == whole[:limit]
    assert mixed.search(like)[part] == whole[part]


def test_the_order_does_not_depend_on_the_order_of_indexing(mixed, root, tmp_path):
    with Collection.open(root, private_home=tmp_path / "second") as backwards:
        fill(backwards, {name: FILES[name] for name in reversed(FILES)})
        assert ranking(backwards, root / "logo.png") == ranking(mixed, root / "logo.png")


def test_views_and_results_stay_as_they_were(mixed, root):
    results, snapshot = mixed.search([root / "logo.png"]), mixed.snapshot()
    before, live = names(results), snapshot.live.copy()
    for batch in range(3):
        fill(mixed, {f"new/{batch} {n}.jpg": {"seed": 100 + 700 * batch + n} for n in range(700)})
        with Collection.open(root) as fresh:
            assert np.array_equal(mixed.snapshot().keys, fresh.snapshot().keys)
            assert mixed.browse()[::50] == fresh.browse()[::50]
    assert names(results) == before
    assert np.array_equal(snapshot.live, live)


def test_every_kind_of_example_gives_the_same_ranking(photos, root, tmp_path, monkeypatch):
    inside = root / "a/000.jpg"
    expected = ranking(photos, inside)
    monkeypatch.chdir(root / "b")
    for same in (str(inside), "../a/000.jpg", photos.photo(inside)):
        assert ranking(photos, same) == expected
    outside = shutil.copyfile(inside, tmp_path / "outside.jpg")
    assert ranking(photos, outside) == ranking(photos, Picture.read(outside.read_bytes()))
    assert ranking(photos, outside)[0][0] == "a/000.jpg"
    values = photos.feature_table("look", [inside, outside]).values
    assert np.array_equal(values[0], values[1])


def test_hits_tell_their_nearest_examples(photos, root):
    shutil.copyfile(root / "b/004.jpg", root / "twin.jpg")
    photos.update(["look"])
    liked, unliked = root / "a/000.jpg", str(root / "b/004.jpg")
    (twin,) = [hit for hit in photos.search([liked], [unliked]) if hit.path.name == "twin.jpg"]
    assert [mark[:2] for mark in twin.nearest] == [(unliked, False), (liked, True)]


def test_bad_examples_get_a_message(photos, root):
    example = root / "a/000.jpg"
    (root / "text.jpg").write_text("words")
    for arguments, message in [
        ({}, "nothing to search by"),
        ({"like": [root / "typo.jpg"]}, "typo.jpg"),
        ({"like": [root / "text.jpg"]}, "text.jpg"),
        ({"like": [root]}, "Cannot read"),
        ({"like": [example], "unlike": [str(example)]}, "both liked and unliked"),
        ({"like": [example], "limit": -1}, "limit"),
    ]:
        with pytest.raises(MorelikeError, match=message):
            photos.search(**arguments)


def test_a_search_by_indexed_examples_imports_nothing_heavy(photos, root):
    script = """
import sys
from morelike.core import Collection
photos = Collection.open(sys.argv[1])
assert len(list(photos.search(photos.paths()[:2]))) == 6
print(*{"PySide6", "skimage", "sklearn", "onnxruntime", "matplotlib"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script, root], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("\n", 0), done.stderr


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_folders_and_paths_take_either_spelling_of_an_accent(empty, root, stored, typed):
    path = "Zürich/2019/café.jpg"
    fill(empty, {normalize(stored, path): {}, normalize(stored, "Zürich 2/a.jpg"): {}})
    assert empty.photo(root / normalize(typed, path)).relative == normalize(stored, path)
    for folder in (Path(normalize(typed, "Zürich")), root / normalize(typed, "Zürich/2019")):
        assert names(empty.browse(Filter(folder=folder))) == [normalize(stored, path)]


def test_forgetting_while_another_has_it_open_deletes_all_or_nothing(photos, root, home):
    results = photos.search(photos.paths()[0])  # they map the matrix
    with Collection.open(root) as window:
        window.work.albums.add("Kept", [results[0].photo])
        if ON_WINDOWS:
            with pytest.raises(Busy, match="Nothing was deleted"):
                photos.forget()
            assert window.work.albums.photos("Kept") == [results[0].photo]
            assert window.update(["look"]).decoded == 0
    photos.forget()
    assert not Collection.exists(root)
    del results
    gc.collect()
    with Collection.open(root) as fresh:
        assert [path for path in (home / "collections").iterdir() if path.is_dir()] == [
            fresh.index_folder
        ]
