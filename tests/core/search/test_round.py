"""Whole rounds on made-up matrices, large enough to need the scan."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from pictures import picture
from snapshots import look_snapshot, matrix_view

from morelike.core import MorelikeError
from morelike.core.library.snapshot import Snapshot
from morelike.core.methods import METHODS
from morelike.core.options import SearchOptions
from morelike.core.ranking import RANKERS
from morelike.core.ranking.auto import auto
from morelike.core.ranking.readings.steps import Steps
from morelike.core.ranking.scoring import Candidates, Refinement, Scoring
from morelike.core.search.round import run_round
from morelike.core.selection import SELECTORS
from morelike.core.selection.selectors import contrast
from morelike.features.look.extract import look_codes, square_pixels
from morelike.features.look.wavelet import wavelet_norms
from morelike.features.sets import SETS, FeatureSet, numbered_group

KINDS = 50
LOOK = SETS["look"].size


def kinds_of_photo(count, size=LOOK, seed=0, likeness=1.0):
    """Row n is of kind n % KINDS."""
    rng = np.random.default_rng(seed)
    centres = likeness * rng.standard_normal((KINDS, size), np.float32)
    values = centres[np.arange(count) % KINDS] + rng.standard_normal((count, size), np.float32)
    return (128 + 15 * values).clip(0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def large():
    return look_snapshot(kinds_of_photo(10_000))


@pytest.fixture(scope="module")
def small():
    return look_snapshot(kinds_of_photo(400))


def ranking(snapshot, like=(), unlike=(), **options):
    def codes(rows):
        return [{name: view.rows[row] for name, view in snapshot.matrices.items()} for row in rows]

    allowed = snapshot.live.copy()
    allowed[[*like, *unlike]] = False
    return run_round(snapshot, codes(like), codes(unlike), SearchOptions(**options), allowed)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_kind_and_lists_each_row_once(large, method):
    result = ranking(large, [0, 50, 100], [1, 2], method=method)
    first = result.top(20)[0].copy()
    rows, scores = result.top(len(result))
    assert (first % KINDS == 0).all()
    assert (rows[:20] == first).all()
    assert len(set(rows)) == len(rows) == 9995
    assert (np.diff(scores) <= 0).all()


@pytest.mark.parametrize("method", ["auto", "prasad"])
def test_a_proper_subset_of_features_follows_the_marks(small, method):
    def selected(like, unlike):
        explanation = ranking(small, like, unlike, method=method).explanation
        assert 0 < len(explanation.selected) < explanation.considered == LOOK
        return {feature.name for feature in explanation.selected}

    first, second = selected([0, 50, 100], [1, 2]), selected([3, 53, 103], [1, 2])
    assert len(first - second) > 50


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.filterwarnings("error")
def test_every_pair_of_parts_works_from_one_mark(small, selector, ranker):
    for like, unlike in (([0], []), ([], [0]), ([0], [1])):
        rows, scores = ranking(small, like, unlike, selector=selector, ranker=ranker).top(400)
        assert np.isfinite(scores).all()
        assert (rows[0] % KINDS == 0) == bool(like)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("different", [0, 1, 2])
@pytest.mark.parametrize("count", [1, 2, 40])
@pytest.mark.filterwarnings("error")
def test_identical_photos_and_constant_features_give_finite_scores(method, different, count):
    codes = np.full((count, LOOK), 9, np.uint8)
    codes[0, :different] = codes[0, LOOK - different :] = 200
    rows, scores = ranking(look_snapshot(codes), [0], range(1, count)[:1], method=method).top(99)
    assert len(rows) == max(count - 2, 0)
    assert np.isfinite(scores).all()


def test_the_shortlist_holds_the_exhaustive_top_for_several_kinds(large):
    def exhaustive(examples):
        return replace(RANKERS["auto"](examples), candidates=None)

    marks = [0, 50, 1, 51, 2, 52, 3, 4], [5, 6]
    quick, full = ranking(large, *marks).top(20)[0], ranking(large, *marks, ranker=exhaustive)
    assert len(set(quick) & set(full.top(20)[0])) >= 19


def test_order_follows_content_and_not_rows(large):
    moved = np.random.default_rng(1).permutation(10_000)
    shuffled = look_snapshot(large.matrices["look"].rows[moved], large.keys[moved])
    rows, scores = ranking(large, [0, 50], [1]).top(10_000)
    now_at = np.argsort(moved)
    their_rows, their_scores = ranking(shuffled, now_at[[50, 0]], now_at[[1]]).top(10_000)
    assert (moved[their_rows] == rows).all()
    assert (their_scores == scores).all()


def test_a_copy_of_the_liked_photo_comes_first():
    codes = kinds_of_photo(2000)
    codes[777] = codes[0] ^ 3
    assert ranking(look_snapshot(codes), [0]).top(1)[0] == [777]


def test_the_scan_finds_photos_with_and_without_subject():
    look, subject = (
        kinds_of_photo(10_000, likeness=0.5),
        kinds_of_photo(5000, SETS["subject"].row_bytes, seed=1),
    )
    base = look_snapshot(look)
    snapshot = Snapshot(
        base.keys, base.live, {**base.matrices, "subject": matrix_view(subject, SETS["subject"])}
    )
    unspread = partial(auto, steps=Steps(spread=False))
    rows = ranking(snapshot, [0, 50, 100], [1], ranker=unspread).top(197)[0]
    assert np.mean(rows % KINDS == 0) > 0.9  # half of which lack `subject`


def test_a_set_that_covers_fewer_rows_than_are_looked_at_still_finds_its_best():
    base = look_snapshot(kinds_of_photo(10_000))
    subject = matrix_view(kinds_of_photo(2500, SETS["subject"].row_bytes), SETS["subject"])
    snapshot = Snapshot(base.keys, base.live, {**base.matrices, "subject": subject})
    rows = ranking(snapshot, [0], features="subject").top(49)[0]
    assert sorted(rows) == list(range(KINDS, 2500, KINDS))


def test_the_one_byte_matrix_ranks_as_floats_would():
    pictures = [picture(seed, tint=(seed * 37 % 256, 90, 200)) for seed in range(60)]
    norms = np.array([wavelet_norms(square_pixels(each)).ravel() for each in pictures])
    larger, smaller = np.maximum(norms, norms[0]), np.minimum(norms, norms[0])
    exact = np.divide(smaller, larger, out=np.ones_like(norms), where=larger > 0).mean(axis=1)
    snapshot = look_snapshot([look_codes(each) for each in pictures])
    rows, scores = ranking(snapshot, [0], method="wavelet", selector="all").top(59)
    assert scores == pytest.approx(exact[rows], abs=0.002)
    assert (np.diff(exact[rows]) < 0.002).all()
    assert set(rows[:10]) == set(np.argsort(-exact)[1:11])


def test_a_student_can_bring_a_selector_and_a_ranker(small):
    def steadiest(examples):
        return -examples.liked.std(axis=0)

    def manhattan(examples):
        return lambda photos: -np.abs(photos - examples.liked.mean(axis=0)).sum(axis=1)

    result = ranking(small, [0, 50, 100], selector=steadiest, ranker=manhattan, keep=0.25)
    assert sorted(result.top(5)[0]) == [150, 200, 250, 300, 350]
    assert (result.explanation.selector, result.explanation.ranker) == ("steadiest", "manhattan")
    assert len(result.explanation.selected) == 466


def test_each_hit_knows_its_nearest_examples(small):
    result = ranking(small, [0, 1], [2])
    assert [result.nearest(row)[0][0] for row in (50, 51, 52)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "no method called 'magic'. Choose from: auto"),
        ({"features": ["smell"]}, "no features called 'smell'"),
        ({"features": ["subject"]}, "'subject' are not indexed yet"),
        ({"keep": 0}, "above 0 and at most 1"),
        ({"text": ["a bus"]}, "needs the features 'words'"),
        ({"selector": lambda examples: [1.0]}, "one score for each feature"),
        ({"ranker": lambda examples: lambda photos: photos[:, 0] * np.nan}, "one finite score"),
        ({"like": []}, "nothing to search by"),
    ],
)
def test_mistakes_get_a_clear_message(small, options, message):
    with pytest.raises(MorelikeError, match=message):
        ranking(small, **{"like": [0], **options})


def test_a_set_can_exist_in_one_collection_only(small):
    mine = FeatureSet("mine", "Mine", 1, (numbered_group("own", 100),), {"own": 1.0})
    codes = kinds_of_photo(50, 100)[np.arange(400) // 8]
    snapshot = Snapshot(
        small.keys, small.live, {**small.matrices, "mine": matrix_view(codes, mine)}
    )
    result = ranking(snapshot, [0], features="mine")
    assert sorted(result.top(7)[0]) == list(range(1, 8))
    assert {feature.family for feature in result.explanation.selected} == {"own"}
    assert "own" in ranking(snapshot, [0]).explanation.family_weights
    with pytest.raises(MorelikeError, match="no features called 'mine'"):
        ranking(small, [0], features="mine")


def test_a_round_takes_candidates_scores_them_and_then_refines(large):
    scored = []

    def ranker(examples):
        def score(values):
            scored.append(len(values))
            return values[:, 0]

        towards_the_like = replace(
            Candidates.along(examples.columns, lambda: examples.liked - examples.columns.mean),
            count=100,
        )
        steps = Refinement(10, lambda _, s: 10 - s), Refinement(2, lambda _, s: 30 - s)
        return Scoring(score, towards_the_like, steps)

    rows = ranking(large, [0], ranker=ranker, selector="all").top(100)[0]
    first_feature = large.matrices["look"].rows[rows, 0].tolist()
    best = sorted(first_feature, reverse=True)
    assert sum(scored) == 100
    assert (rows % KINDS == 0).all()
    assert first_feature == [best[8], best[9], *best[7::-1], *best[10:]]


def test_what_a_ranker_fitted_can_be_asked_for(small):
    weights = ranking(small, [0, 50, 7], [1]).explanation.example_weights
    assert max(weights) == weights[2] > 0 > weights[3]  # the lone kind has no other to lean on
    assert ranking(small, [7, 0, 50], [1]).explanation.example_weights[0] == weights[2]
    linear = ranking(small, [0], method="rocchio").explanation
    assert linear.example_weights is None
    assert np.linalg.norm(list(linear.feature_weights.values())) == pytest.approx(1, abs=1e-4)


def mean_gap(examples):
    return abs(examples.liked.mean(axis=0) - examples.unliked.mean(axis=0))


def widest_gap(examples):
    return examples.liked.min(axis=0) - examples.unliked.max(axis=0)


@pytest.mark.filterwarnings("ignore:Mean of empty slice")
@pytest.mark.parametrize(
    ("selector", "unlike", "ran"),
    [
        (mean_gap, [], "contrast"),
        (widest_gap, [], "contrast"),
        (lambda examples: examples.unliked[0], [], "contrast"),
        (lambda examples: 1 / examples.unliked.std(axis=0), [1], "contrast"),
        (lambda examples: np.zeros(len(examples.columns)), [1, 2], "contrast"),
        (mean_gap, [1], "mean_gap"),
        (widest_gap, [1, 2], "widest_gap"),
    ],
)
def test_a_selector_that_cannot_choose_gives_way_to_contrast(small, selector, unlike, ran):
    why = ranking(small, [0, 50], unlike, selector=selector, keep=0.1).explanation
    expected = contrast if ran == "contrast" else selector
    assert why.selector == ran
    assert (
        why.selected
        == ranking(small, [0, 50], unlike, selector=expected, keep=0.1).explanation.selected
    )


def test_a_fault_in_a_selector_is_not_hidden(small):
    with pytest.raises(AttributeError):
        ranking(small, [0], selector=lambda examples: examples.likes)
    with pytest.raises(ValueError, match="reshape"):
        ranking(small, [0, 50], [1, 2], selector=lambda examples: examples.liked.reshape(3))
    with pytest.raises(MorelikeError, match="returned nothing"):
        ranking(small, [0], selector=lambda examples: None)


def test_rows_at_a_few_ranks_are_those_of_the_whole_order(large):
    ranks = np.array([0, 5, 2300, 2301, 5000, 5001, 5002, 8000])
    rows, scores = ranking(large, [0]).at(ranks)
    whole = ranking(large, [0]).top(8001)
    assert (rows.tolist(), scores.tolist()) == (whole[0][ranks].tolist(), whole[1][ranks].tolist())
