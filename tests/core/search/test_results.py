"""`found`, `expected` and `doubtful`, on a real collection that has copies."""

import json
import shutil

import pytest
from pictures import album

from morelike.app.cli import main
from morelike.core import Collection, Filter, MorelikeError


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    tints = {"brick": (200, 50, 40), "moss": (40, 180, 60), "sky": (50, 90, 220)}
    for group, (name, tint) in enumerate(tints.items()):
        album(folder / name, 20, 100 * group, tint=tint)
    for path in sorted((folder / "moss").iterdir())[-3:]:
        shutil.copy(path, path.with_stem(f"{path.stem} copy"))
    with Collection.open(folder) as collection:
        collection.update(["look"])
        yield collection


@pytest.fixture
def marks(photos):
    paths = sorted(photos.roots[0].glob("*/*"))
    moss = [path for path in paths if path.parent.name == "moss"]
    return moss[:5], [path for path in paths if path not in moss][::6]


@pytest.mark.parametrize(("stacked", "left"), [(False, 18), (True, 15)])
def test_found_is_the_rest_of_the_kind_and_expected_sums_the_chances(photos, marks, stacked, left):
    results = photos.search(*marks, stacked=stacked)
    chances = [hit.chance for hit in results]
    assert chances == sorted(chances, reverse=True)
    assert results.expected == pytest.approx(sum(chances))
    assert results.expected_after(7) == pytest.approx(sum(chances[7:]))
    assert results.found == results[:left]
    assert {hit.path.parent.name for hit in results.found} == {"moss"}
    doubtful = results.doubtful(20)
    assert len({hit.photo.fingerprint for hit in doubtful}) == 20
    assert len(results.doubtful(1000)) == len(photos.search(*marks, stacked=True))


def test_a_limit_or_a_filter_bounds_them_all(photos, marks):
    results = photos.search(*marks, limit=4)
    assert len(results.found) == 4
    assert results.expected == pytest.approx(sum(hit.chance for hit in results))
    assert set(results.doubtful(20)) <= set(results)
    nothing = photos.search(*marks, where=Filter(formats={"png"}))
    assert (nothing.found, nothing.expected, nothing.doubtful(5)) == ([], 0, [])


def test_the_verdict_follows_the_marks(photos, marks):
    like, unlike = marks
    assert photos.search(like[0]).verdict == "cannot tell"
    assert photos.search(unlike=unlike).found == []
    done = photos.search(sorted(like[0].parent.iterdir()), unlike)
    assert (done.verdict, done.found, done.contradictory) == ("all", [], [])


def test_a_slip_is_contradicted(photos, marks):
    moss, unlike = sorted(marks[0][0].parent.iterdir()), marks[1]
    assert photos.search(moss[:12], [*unlike, moss[14]], follow="whole").contradictory == [moss[14]]


def test_a_method_without_chances_says_so(photos, marks):
    results = photos.search(*marks, method="prasad")
    assert (results.verdict, results[0].chance) == ("no chances", None)
    for ask in (lambda: results.found, lambda: results.expected, results.doubtful):
        with pytest.raises(MorelikeError, match="gives no chances"):
            ask()


def test_the_command_line_prints_found(photos, marks, capsys):
    words = [f"--like={path}" for path in marks[0]] + [f"--unlike={path}" for path in marks[1]]
    command = ["search", str(photos.roots[0]), *words, "--found"]
    assert main([*command, "--json"]) == 0
    out, err = capsys.readouterr()
    found = [(str(hit.path), hit.chance) for hit in photos.search(*marks).found]
    assert [(hit["path"], hit["chance"]) for hit in json.loads(out)] == found
    assert "Found 18 besides the examples" in err
    assert main([*command, "--method", "wavelet"]) != 0
    assert "gives no chances" in capsys.readouterr().err
