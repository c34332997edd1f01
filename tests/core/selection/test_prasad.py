from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morelike.core.selection import prasad

SCORERS = [
    prasad.delta_mean,
    prasad.inverse_sigma,
    prasad.membership,
    prasad.entropy_positive,
    prasad.entropy_both,
    prasad.kl_asymmetric,
    prasad.kl_symmetric,
]


def column(*values):
    return np.array(values)[:, None]


def test_delta_mean_divides_the_gap_by_both_deviations():
    # Means 0.2 and 0.7, deviations 0.1 and 0.2.
    score = prasad.delta_mean(column(0.1, 0.2, 0.3), column(0.5, 0.7, 0.9))
    assert score == pytest.approx([0.5 / 0.3])


def test_inverse_sigma_ignores_the_unlikes_and_has_a_floor():
    assert prasad.inverse_sigma(column(0.1, 0.3), column()) == pytest.approx([1 / sqrt(0.02)])
    assert prasad.inverse_sigma(column(0.4, 0.4), column(0.4)) == pytest.approx([255])


def test_membership_takes_the_best_band():
    # Mean 0.4, deviation 0.1. The likes lie at most 1.41 deviations out, so the band
    # of 1.5 holds them all; it also holds one unlike, at 0.5, and not those at 1.8 and 5.
    liked = column(0.4 - sqrt(0.02), 0.4, 0.4, 0.4, 0.4 + sqrt(0.02))
    assert prasad.membership(liked, column(0.45, 0.58, 0.9)) == pytest.approx([7 / 8])


def test_entropies_count_the_distance_from_uniform():
    # Four examples make two bins, and nine make three.
    skewed = column(0.1, 0.2, 0.3, 0.9)
    order = 0.75 * log(0.75) + 0.25 * log(0.25)
    assert prasad.entropy_positive(skewed, column()) == pytest.approx([log(2) + order])
    assert prasad.entropy_both(skewed, column(*[0.5] * 5)) == pytest.approx([2 * log(3) + order])


def test_divergences_smooth_empty_bins():
    # Counts (3, 0) and (0, 1) become shares (7/8, 1/8) and (1/4, 3/4).
    liked, unliked = column(0.1, 0.2, 0.3), column(0.9)
    forward = 7 / 8 * log(3.5) + 1 / 8 * log(1 / 6)
    backward = 1 / 4 * log(1 / 3.5) + 3 / 4 * log(6)
    assert prasad.kl_asymmetric(liked, unliked) == pytest.approx([forward])
    assert prasad.kl_symmetric(liked, unliked) == pytest.approx([forward + backward])


def test_values_beyond_the_collection_fall_in_the_end_bins():
    outside = prasad.kl_symmetric(column(-3.0, -0.1), column(1.0, 7.0))
    assert outside == pytest.approx(prasad.kl_symmetric(column(0.1, 0.1), column(0.9, 0.9)))


@pytest.mark.parametrize("scorer", SCORERS)
def test_five_examples_tell_a_clean_feature_from_noise(scorer):
    liked = np.hstack([column(0.1, 0.12, 0.15, 0.11, 0.14), column(0.05, 0.3, 0.55, 0.7, 0.95)])
    unliked = np.hstack([column(0.8, 0.85, 0.9, 0.82, 0.88), column(0.1, 0.35, 0.6, 0.65, 0.9)])
    clean, noise = scorer(liked, unliked)
    assert clean > noise


@pytest.mark.parametrize("scorer", SCORERS)
@given(seed=st.integers(0, 2**32), likes=st.integers(2, 30), unlikes=st.integers(2, 30))
def test_each_feature_is_scored_alone_whatever_the_order_of_marks(scorer, seed, likes, unlikes):
    random = np.random.default_rng(seed)
    liked, unliked = random.random((likes, 5)), random.random((unlikes, 5))
    liked[:, 0] = unliked[:, 0] = 1.0
    scores = scorer(liked, unliked)
    alone = [scorer(liked[::-1, [at]], unliked[::-1, [at]])[0] for at in range(5)]
    assert np.isfinite(scores).all()
    assert (scores > -1e-12).all()
    assert scores == pytest.approx(alone)
