import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morelike.core.ranking.chances import Chances, Curve

NO_MARKS = np.zeros(0), np.zeros(0, bool)


def world(photos, wanted, seed, gap=3.5):
    """Descending scores, and which belong: those score `gap` deviations above the rest."""
    belongs = np.arange(photos) < wanted
    scores = np.random.default_rng(seed).standard_normal(photos) + gap * belongs
    order = np.argsort(-scores)
    return scores[order], belongs[order]


def answered(scores, belongs, pages=3, wrong=0.0, seed=0):
    """The curve and the rest's truth, once the user has answered pages of doubtful photos."""
    rng, (marks, liked) = np.random.default_rng(seed), NO_MARKS
    for _ in range(pages):
        chances = Chances(Curve(scores, np.ones(len(scores)), marks, liked).by_rank(), liked.sum())
        asked = chances.doubtful(20, len(scores))
        marks = np.append(marks, scores[asked])
        liked = np.append(liked, belongs[asked] ^ (rng.random(20) < wrong))
        scores, belongs = np.delete(scores, asked), np.delete(belongs, asked)
    return Curve(scores, np.ones(len(scores)), marks, liked), belongs


def test_the_cut_has_the_best_expected_f1():
    # With one like, 3 photos belong. Taking 0, 1, 2, 3 or 4 gives 2/4, 3.8/5, 5.2/6, 5.8/7, 6/8.
    assert Chances(np.array([0.9, 0.7, 0.3, 0.1]), likes=1).cut == 2
    assert Chances(np.array([0.3, 0.2]), likes=40).cut == 0
    assert Chances(np.zeros(0), likes=0).cut == 0


def test_deep_in_a_long_ranking_the_cut_and_the_doubts_are_right_to_a_few_ranks():
    chances = Chances(np.repeat([1.0, 0.5, 0.0], [200_000, 40_000, 60_000]), likes=1)
    # Even odds are worth taking, since the F1 stays below 1.
    assert chances.cut == pytest.approx(240_000, abs=32)
    assert chances.doubtful(2, 300_000) == pytest.approx([210_000, 230_000], abs=32)


def test_doubt_lies_where_the_odds_are_even():
    chances = Chances(np.array([1.0] * 10 + [0.5] * 12 + [0.0] * 6), likes=1)
    assert chances.doubtful(4, 28).tolist() == [11, 14, 17, 20]


@given(st.lists(st.floats(0, 1), max_size=30), st.integers(0, 40), st.integers(0, 40))
def test_doubtful_ranks_are_distinct_and_exist(chances, count, photos):
    ranks = Chances(np.sort(chances)[::-1], likes=1).doubtful(count, photos).tolist()
    assert len(set(ranks)) == len(ranks) == min(count, photos)
    assert set(ranks) <= set(range(photos))


@given(
    st.lists(st.floats(-5, 15), min_size=1, max_size=50),
    st.lists(st.tuples(st.floats(-5, 15) | st.just(np.nan), st.booleans()), max_size=20),
)
def test_chances_never_rise_whatever_the_marks(scores, marks):
    left_out, liked = np.array(marks).reshape(-1, 2).T
    curve = Curve(np.sort(scores)[::-1], np.ones(len(scores)), left_out, liked.astype(bool))
    chances = curve.by_rank()
    assert len(chances) == len(scores)
    assert chances.min() >= 0 and chances.max() <= 1 + 1e-9
    assert (np.diff(chances) <= 1e-12).all()


def test_of_the_photos_given_a_chance_about_that_share_belong():
    pairs = [answered(*world(3000, 150, seed, gap=2.5)) for seed in range(30)]
    chances = np.concatenate([curve.by_rank() for curve, _ in pairs])
    belongs = np.concatenate([truth for _, truth in pairs])
    for low in (0.1, 0.3, 0.5, 0.7):
        within = (chances >= low) & (chances < low + 0.2)
        assert belongs[within].mean() == pytest.approx(chances[within].mean(), abs=0.08)


@pytest.mark.parametrize("wrong", [0, 0.1])
def test_tiny_chances_do_not_add_up_among_a_million(wrong):
    curve, belongs = answered(*world(1_000_000, 120, seed=1, gap=5.5), wrong=wrong)
    assert curve.by_rank().sum() == pytest.approx(belongs.sum(), rel=0.5)


def test_a_large_set_is_not_cut_short():
    curve, belongs = answered(*world(100_000, 20_000, seed=2, gap=4), pages=4)
    assert curve.by_rank().sum() == pytest.approx(belongs.sum(), rel=0.25)


def test_marks_on_the_wrong_side_are_contradicted_once_there_are_enough():
    marks = np.array([*np.linspace(5, 7, 10), *np.linspace(1, 3, 10), 0.5, 7.5])
    liked = np.array([True] * 10 + [False] * 10 + [True, False])
    scores = np.linspace(6, -2, 500)
    assert sorted(Curve(scores, np.ones(500), marks, liked).contradicted()) == [20, 21]
    assert not len(Curve(scores, np.ones(500), marks[-4:], liked[-4:]).contradicted())
