import json
from dataclasses import asdict
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morelike.core.selection import SELECTORS, Examples, FixedScores
from morelike.core.selection.selectors import PAPER_SELECTORS, untied_membership
from morelike.features.errors import MorelikeError


def examples(liked, unliked):
    columns = SimpleNamespace(names=["a", "b"], mean=np.full(2, 0.5), spread=np.full(2, 0.2))
    return Examples(np.reshape(liked, (-1, 2)), np.reshape(unliked, (-1, 2)), columns)


def random_examples(likes, unlikes, seed=0):
    random = np.random.default_rng(seed)
    return examples(random.random((likes, 2)), random.random((unlikes, 2)))


@pytest.mark.parametrize(
    ("selector", "likes", "unlikes", "ran"),
    [
        ("hybrid", 1, 30, "contrast"),
        ("hybrid", 30, 0, "contrast"),
        ("hybrid", 2, 1, "membership"),
        ("hybrid", 19, 40, "membership"),
        ("hybrid", 40, 19, "membership"),
        ("hybrid", 20, 20, "kl-symmetric"),
        ("inverse-sigma", 2, 0, "inverse-sigma"),
        ("delta-mean", 2, 1, "contrast"),
        ("relieff", 2, 1, "relieff"),
        ("relieff", 0, 5, "contrast"),
    ],
)
def test_the_scorer_that_ran_is_reported(selector, likes, unlikes, ran):
    assert SELECTORS[selector](random_examples(likes, unlikes)).scorer == ran


def test_contrast_lets_the_collection_stand_in():
    select = SELECTORS["hybrid"]
    assert select(examples([0.9, 0.4], [])).scores == pytest.approx([1, 0.25])
    assert select(examples([], [0.9, 0.4])).scores == pytest.approx([1, 0.25])
    assert select(examples([0.9, 0.4], [0.1, 0.4])).scores == pytest.approx([2, 0])


def test_membership_s_ties_go_to_the_wider_gap():
    liked = np.array([[0.1, 0.1], [0.12, 0.12]])
    near, far = untied_membership(liked, np.array([[0.3, 0.9]]))
    assert 1 < near < far < 1.001


@pytest.mark.parametrize("name", [*PAPER_SELECTORS, "hybrid", "all"])
@given(likes=st.integers(0, 6), unlikes=st.integers(0, 6), identical=st.booleans())
def test_any_marks_give_finite_scores(name, likes, unlikes, identical):
    marks = examples([0.5] * 2 * likes, [0.5] * 2 * unlikes)
    scores = SELECTORS[name](marks if identical else random_examples(likes, unlikes)).scores
    assert scores.shape == (2,)
    assert np.isfinite(scores).all()


def test_fixed_scores_go_by_name_and_survive_json():
    fixed = FixedScores("fitted", ("c", "b"), (-0.5, 2.0))
    assert FixedScores.from_json(json.loads(json.dumps(asdict(fixed)))) == fixed
    assert fixed(random_examples(1, 0)).scores.tolist() == [-0.5, 2.0]
    with pytest.raises(MorelikeError, match="other features"):
        FixedScores("fitted", ("z",), (1.0,))(random_examples(1, 0))
