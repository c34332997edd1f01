"""The marks decide what matters. These use the real networks, on the demo's photographs."""

import pytest
from PIL import Image, ImageOps
from snapshots import look_snapshot, matrix_view

from morelike.core import Collection, Filter, MorelikeError, Picture
from morelike.core.demo import open_demo
from morelike.core.options import SearchOptions
from morelike.core.search.round import run_round
from morelike.features.sets import SETS

DYES = {"red": "#d01818", "green": "#18a030", "blue": "#2040d0", "plain": None}
CROPS = 3
SUBJECTS = "astronaut cat coffee coins galaxies paving pebbles photographer rocket".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Each of the demo's subjects in each dye, as `subject/dye number.jpg`."""
    folder = tmp_path_factory.mktemp("dyed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MORELIKE_HOME", str(tmp_path_factory.mktemp("home")))
        with open_demo() as demo:
            subjects = [demo.roots[0] / name for name in SUBJECTS]
        for subject in subjects:
            (folder / subject.name).mkdir()
            crops = iter(
                sorted(subject.glob("warm [1-8].*")) + sorted(subject.glob("cold [1-8].*"))
            )
            for dye, colour in DYES.items():
                for number in range(CROPS):
                    image = Image.open(next(crops))
                    if colour:
                        image = ImageOps.colorize(image.convert("L"), "black", "white", colour)
                    image.save(folder / subject.name / f"{dye} {number}.jpg")
        with Collection.open(folder) as collection:
            collection.update(["look", "subject"])
            yield collection


def named(photos, *names):
    return [photos.roots[0] / f"{name}.jpg" for name in names]


def subjects(hits):
    return [hit.path.parent.name for hit in hits]


def dyes(hits):
    return [hit.path.name.split()[0] for hit in hits]


def test_red_things_of_any_kind_find_red_things(photos):
    liked = named(photos, "cat/red 0", "coffee/red 0", "rocket/red 0", "astronaut/red 0")
    results = photos.search(liked, limit=16)
    assert dyes(results).count("red") >= 14
    assert set(subjects(results)) - {"cat", "coffee", "rocket", "astronaut"}
    before, after = (each.explanation.family_weights for each in (photos.search(liked[0]), results))
    assert after["colour"] > 2 * before["colour"]
    assert max(after, key=after.get) == "colour"


def test_one_subject_in_several_colours_finds_that_subject(photos):
    results = photos.search(named(photos, "cat/red 0", "cat/green 0", "cat/blue 0"), limit=9)
    assert subjects(results) == ["cat"] * 9
    weights = results.explanation.family_weights
    assert max(weights, key=weights.get) == "object"


def test_two_subjects_find_both(photos):
    liked = named(photos, "cat/red 0", "cat/blue 0", "coffee/green 0", "coffee/plain 0")
    found = subjects(photos.search(liked, limit=16))
    assert set(found) == {"cat", "coffee"}
    assert min(found.count("cat"), found.count("coffee")) >= 6


def test_photos_with_and_without_subject_rank_together(photos):
    paths = sorted(photos.paths(), key=lambda path: path.stem[-1])  # every crop 0 comes first
    rows = [photos.photo(path).row for path in paths]
    codes = {name: photos.snapshot().matrices[name].rows[rows] for name in ("look", "subject")}
    snapshot = look_snapshot(codes["look"])
    snapshot.matrices["subject"] = matrix_view(
        codes["subject"][: 2 * len(paths) // CROPS], SETS["subject"]
    )
    liked = map(paths.index, named(photos, "cat/red 0", "cat/green 2"))
    like = [{name: matrix[row] for name, matrix in codes.items()} for row in liked]
    found = run_round(snapshot, like, (), SearchOptions(), snapshot.live).top(12)[0]
    assert [paths[row].parent.name for row in found] == ["cat"] * 12


@pytest.mark.words
def test_words_find_photos_and_stay_in_the_query(photos):
    photos.update(["words"])
    assert subjects(photos.search(text="a cat", limit=12)) == ["cat"] * 12
    assert dyes(photos.search(text="a green cat", limit=3)) == ["green"] * 3
    assert "green" not in dyes(photos.search(text="a cat", unlike_text="green", limit=6))

    # The first marks, one of them beside the point, leave a good query good.
    like, unlike = named(photos, "coffee/red 0"), named(photos, "rocket/red 0")
    marked = photos.search(like, unlike, text="a cup of coffee", limit=11)
    assert subjects(marked) == ["coffee"] * 11
    both = photos.search(like, text="a cat", limit=23)
    assert set(subjects(both)) >= {"cat", "coffee"}
    with pytest.raises(MorelikeError, match="cannot use words"):
        photos.search(like, text="a cat", method="prasad")


@pytest.fixture(scope="module")
def scenes(photos, tmp_path_factory):
    """Each ground with each thing small in a corner, as `thing/ground corner.jpg`."""
    folder = tmp_path_factory.mktemp("scenes")
    subjects = sorted(path.name for path in photos.roots[0].iterdir())
    things = ("cat", "coffee", "astronaut")
    for thing in things:
        (folder / thing).mkdir()
        for number, ground in enumerate(each for each in subjects if each not in things):
            for corner, at in enumerate([(190, 10), (10, 110)]):
                image = Image.open(named(photos, f"{ground}/plain {corner}")[0]).resize((320, 240))
                small = Image.open(named(photos, f"{thing}/plain {number % CROPS}")[0])
                image.paste(small.resize((120, 120)), at)
                image.save(folder / thing / f"{ground} {corner}.jpg")
    with Collection.open(folder, private_home=tmp_path_factory.mktemp("home")) as collection:
        collection.update(["subject"])
        yield collection


TOP_RIGHT = (190 / 320, 10 / 240, 310 / 320, 130 / 240)


def test_a_box_finds_its_thing_on_any_ground_and_says_where(scenes):
    results = scenes.search(Picture.read(named(scenes, "cat/rocket 0")[0], TOP_RIGHT), limit=10)
    assert subjects(results) == ["cat"] * 10
    assert results.explanation.following == "a thing in your examples"
    for hit in results:
        left, top, right, bottom = hit.box
        at_top_right = hit.path.stem.endswith("0")
        assert ((left + right) / 2 > 0.5, (top + bottom) / 2 < 0.5) == (at_top_right, at_top_right)


def test_a_box_on_a_liked_photo_stands_in_for_it(scenes):
    photo = scenes.photo(named(scenes, "cat/rocket 0")[0])
    results = scenes.search([photo, scenes.boxed(photo, TOP_RIGHT)])
    assert results.liked_boxes[photo] == pytest.approx(TOP_RIGHT, abs=0.005)
    assert photo not in [hit.photo for hit in results]


def test_without_parts_a_box_is_cut_out(scenes):
    box = Picture.read(named(scenes, "cat/rocket 0")[0], TOP_RIGHT)
    for options in ({"features": "colour"}, {"method": "rocchio"}):
        hits = scenes.search(box, **options)[:]
        assert hits == scenes.search(Picture(box.thumbnail, "cut out"), **options)[:]
        assert hits[0].box is None


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ((0.5, 0.2, 0.5, 0.8), "empty"),
        ((10, 10, 200, 100), "from 0 to 1"),
        ((0, 0, float("nan"), 1), "from 0 to 1"),
        ((0, 0, 1), "four numbers"),
    ],
)
def test_a_wrong_box_is_refused_with_the_cause(scenes, box, cause):
    with pytest.raises(MorelikeError, match=cause):
        Picture.read(scenes.paths()[0], box)


def test_a_picture_that_fits_nothing_says_so(photos, tmp_path):
    chart = Image.new("RGB", (320, 240), "white")
    for number in range(6):
        chart.paste(
            (40 * number, 90, 200), (20 + 48 * number, 200 - 30 * number, 56 + 48 * number, 220)
        )
    chart.save(tmp_path / "chart.png")
    cats = Filter(folder=photos.roots[0] / "cat")
    results = photos.search(tmp_path / "chart.png", where=cats)
    assert (results.verdict, results.found) == ("fits nothing", [])
    assert photos.search(named(photos, "cat/plain 0"), where=cats).verdict == "cannot tell"
