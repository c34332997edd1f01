"""One `auto` reads the same kind of marks as a kind, a thing or a look, on made-up matrices."""

import numpy as np
import pytest
from snapshots import look_snapshot, matrix_view

from morelike.core import MorelikeError
from morelike.core.options import SearchOptions
from morelike.core.search.round import run_round
from morelike.core.values.columns import BoxCodes
from morelike.features.look.names import columns_of
from morelike.features.sets import SETS

COUNT = 6000  # enough to need the scans, in a whole block and after it
ROWS = np.arange(COUNT)
KIND, THING, DARK = ROWS % 50 == 0, ROWS % 53 == 1, ROWS % 41 == 2
OTHER_THING = (ROWS % 3 == 0) & (KIND | THING | (ROWS % 30 == 3))  # in a third of those
CORNER = (0.6, 0.0, 1.0, 0.4)


@pytest.fixture(scope="module")
def snapshot():
    rng = np.random.default_rng(0)

    def noise(*shape):
        return rng.standard_normal(shape, np.float32)

    look = noise(COUNT, SETS["look"].size)
    brightness = columns_of("layout").start + np.arange(16)
    look[np.ix_(DARK, brightness)] -= 4
    whole, parts = noise(50, 768)[ROWS % 50] + noise(COUNT, 768), noise(COUNT, 12, 384)
    parts[THING, 3] += noise(384)
    parts[OTHER_THING, 5] += noise(384)
    boxes = np.tile(np.uint8([0, 153, 102, 255]), (COUNT, 12, 1))
    boxes[:, 3] = np.multiply(CORNER, 255)
    look, subject = (
        (128 + 15 * each).clip(0, 255).astype(np.uint8)
        for each in (look, np.hstack([whole, parts.reshape(COUNT, -1)]))
    )
    snapshot = look_snapshot(look)
    rows = np.hstack([subject, boxes.reshape(COUNT, -1)])
    snapshot.matrices["subject"] = matrix_view(rows, SETS["subject"])
    return snapshot


def whole(snapshot, row):
    return {name: matrix.rows[row] for name, matrix in snapshot.matrices.items()}


def boxed(snapshot, row, part):
    codes = snapshot.matrices["subject"].rows[row].copy()
    parts = codes[768 : 768 + 12 * 384].reshape(12, 384)
    parts[:] = parts[part]
    return BoxCodes(whole(snapshot, row), subject=codes)


def ranked(snapshot, like, unlike=(), **options):
    return run_round(snapshot, like, unlike, SearchOptions(**options), snapshot.live)


@pytest.mark.parametrize("unlikes", [0, 30])
@pytest.mark.parametrize(("wanted", "reading"), [(KIND, "whole"), (THING, "thing"), (DARK, "look")])
def test_the_marks_decide_what_is_followed(snapshot, wanted, reading, unlikes):
    like = [whole(snapshot, row) for row in ROWS[wanted & ~OTHER_THING][:4]]
    result = ranked(snapshot, like, [whole(snapshot, row) for row in ROWS[~wanted][:unlikes]])
    rows = result.top(100)[0]
    assert wanted[rows].mean() > 0.95
    assert result.explanation.reading == reading
    assert result.box(rows[50]) == (CORNER if reading == "thing" else None)
    assert result.explanation.liked_boxes == [result.box(rows[50])] * 4


def test_a_look_is_found_by_selection_and_named(snapshot):
    like = [whole(snapshot, row) for row in ROWS[DARK][:4]]
    for selector in ("auto", "extremes"):
        why = ranked(snapshot, like, selector=selector).explanation
        assert why.following == "dark"
        assert all(feature.name.startswith("brightness, ") for feature in why.selected[:5])
        assert min(why.feature_weights.values()) < -0.05
    assert DARK[ranked(snapshot, like, selector="all").top(100)[0]].mean() < 0.5


def test_a_box_finds_its_thing_and_an_unliked_one_keeps_its_thing_away(snapshot):
    box = boxed(snapshot, 1, 3)
    assert THING[ranked(snapshot, [box]).top(100)[0]].all()
    for like in (box, whole(snapshot, 50)):
        assert OTHER_THING[ranked(snapshot, [like]).top(60)[0]].mean() > 0.2
        rows = ranked(snapshot, [like], [boxed(snapshot, 3, 5)]).top(60)[0]
        assert OTHER_THING[rows].mean() < 0.1
        assert (THING if like is box else KIND)[rows].all()
    assert not OTHER_THING[ranked(snapshot, [], [boxed(snapshot, 3, 5)]).top(60)[0]].any()


def test_the_user_can_say_what_to_follow(snapshot):
    like = [whole(snapshot, row) for row in ROWS[THING][:3]]
    for follow in ("whole", "thing", "look"):
        for likes in (1, 3):
            assert ranked(snapshot, like[:likes], follow=follow).explanation.reading == follow
    with pytest.raises(MorelikeError, match="needs a liked example, and the features 'subject'"):
        ranked(snapshot, like, follow="thing", features="look")
    with pytest.raises(MorelikeError, match="cannot be told what to follow"):
        ranked(snapshot, like, follow="look", method="svm")


def test_the_order_of_marking_changes_nothing(snapshot):
    like, unlike = ([whole(snapshot, row) for row in ROWS[side][:9]] for side in (THING, ~THING))
    first, second = (ranked(snapshot, like[::way], unlike[::way]).top(300) for way in (1, -1))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("wanted", [KIND, THING, DARK], ids=["kind", "thing", "look"])
def test_answering_the_doubtful_photos_finds_where_the_right_ones_end(snapshot, wanted):
    marked = np.flatnonzero(wanted)[:3]
    for _ in range(4):
        like, unlike = (
            [whole(snapshot, row) for row in marked if wanted[row] == side] for side in (1, 0)
        )
        ranking = run_round(snapshot, like, unlike, SearchOptions(), ~np.isin(ROWS, marked))
        rows, chances = ranking.top(len(ranking))[0], ranking.chances
        marked = np.append(marked, rows[chances.doubtful(20, len(rows))])
    right = len(like) + wanted[rows[: chances.cut]].sum()
    assert 2 * right / (len(like) + chances.cut + wanted.sum()) > 0.9
    assert len(like) + chances.by_rank.sum() == pytest.approx(wanted.sum(), rel=0.2)


def test_a_set_that_outnumbers_the_candidates_is_counted_whole(snapshot):
    rows = snapshot.matrices["subject"].rows.copy()
    many = ROWS % 2 == 0
    rows[many, :768] = rows[many, :768] // 2 + rows[0, :768] // 2
    wide = look_snapshot(snapshot.matrices["look"].rows)
    wide.matrices["subject"] = matrix_view(rows, SETS["subject"])
    like, unlike = ([whole(wide, row) for row in range(first, 60, 2)] for first in (2, 1))
    ranking = run_round(wide, like, unlike, SearchOptions(follow="whole"), ROWS >= 60)
    assert ranking.chances.by_rank.sum() == pytest.approx(2970, rel=0.2)
