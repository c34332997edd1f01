"""Each ranker, and each step of `auto`, against values worked out by hand."""

from dataclasses import replace
from math import exp, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from snapshots import matrix_view

from morelike.core.ranking import RANKERS, kernels
from morelike.core.ranking.geometry import clusters
from morelike.core.ranking.readings.steps import Steps
from morelike.core.ranking.readings.whole import WholeReading
from morelike.core.ranking.scan import SCAN_COMPONENTS, SCAN_FEATURES, rough_part_scores
from morelike.core.ranking.space import Space
from morelike.core.ranking.spreading import diffuse
from morelike.core.selection.auto import auto_scores
from morelike.core.values.balance import balancing_gains, principal_components
from morelike.core.values.families import fitted_weights
from morelike.features.sets import SETS

seeds = st.integers(0, 2**32 - 1)


def scores(ranker, examples, photos):
    fitted = WholeReading(examples, Steps()) if ranker == "whole" else RANKERS[ranker](examples)
    return fitted.score(np.array(photos, np.float32))


def test_nearest_compares_the_nearest_example_of_each_kind(examples):
    marked = examples([[0], [1]], [[0.4]])
    assert scores("nearest", marked, [[0.1], [0.4], [0.8]]) == pytest.approx(
        [3 / 4, 0, 2 / 3], abs=1e-3
    )


def test_nearest_with_one_kind_of_mark(examples):
    assert scores("nearest", examples([[0]]), [[0.25]]) == pytest.approx([0.8])
    assert scores("nearest", examples([], [[0]]), [[0.25]]) == pytest.approx([0.2])


def test_ratio_counts_two_zeros_as_a_match(examples):
    photos = [[4, 0, 0], [2, 0, 9], [1, 7, 3]]
    assert scores("ratio", examples([[2, 0, 3]]), photos) == pytest.approx([1 / 2, 7 / 9, 1 / 2])
    assert scores("ratio", examples([[2, 0, 3], [4, 0, 0]]), photos)[0] == 1
    assert scores("ratio", examples([], [[2, 0, 3]]), photos)[1] == pytest.approx(2 / 9)


def test_rocchio_moves_the_query_away_from_the_unliked(examples):
    # The query is (1, -1/2), and the photos become (1, 0) and (3/5, 4/5).
    found = scores("rocchio", examples([[2, 0]], [[0, 3]]), [[5, 0], [3, 4]])
    assert found == pytest.approx(np.array([1, 0.2]) / sqrt(1.25))


def test_svm_puts_its_margins_on_the_examples(examples):
    found = scores("svm", examples([[1, 0]], [[-1, 0]]), [[1, 0], [-1, 0], [3, 4]])
    assert found == pytest.approx([1, -1, 0.6], abs=1e-3)


def test_the_whole_photo_with_one_like(examples):
    found = scores("whole", examples([[2, 0]]), [[1, 0], [3, 4], [0, 1]])
    assert found == pytest.approx(np.exp([0, -1, -2.5]) / 1.2, rel=1e-4)


def test_the_whole_photo_lets_an_unlike_push_away_only_its_neighbours(examples):
    across = exp(-2.5)
    pulls = np.array([1.2, -across]) / (1.2**2 - across**2)
    found = scores("whole", examples([[1, 0, 0]], [[0, 1, 0]]), np.eye(3))
    assert found == pytest.approx(
        [pulls @ k for k in ([1, across], [across, 1], [across] * 2)], rel=1e-4
    )
    assert found[1] < found[2]


def test_the_whole_photo_without_likes_ranks_by_distance_from_the_nearest_unlike(examples):
    found = scores("whole", examples([], [[1, 0], [0, 1]]), [[3, 4], [-1, 0]])
    assert found == pytest.approx([0.2, 1], abs=1e-5)


def test_words_give_a_prior_and_the_marks_fit_the_rest(examples):
    marked = replace(examples([[1, 0]]), phrase=np.array([4, 2], np.float32))
    expected = [0.4 + 0.6 / 1.2, 0.2 + 0.6 / 1.2 * exp(-2.5)]
    assert scores("whole", marked, np.eye(2)) == pytest.approx(expected, rel=1e-4)


def test_weight_goes_to_the_family_in_which_likes_agree(examples):
    liked = [[1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 0], [1, 0, 0, 0, 0, 1]]
    weights = WholeReading(examples(liked, families=("colour", "texture")), Steps()).weights
    assert weights[0] / weights[1] == pytest.approx(11 ** (4 / 3), rel=1e-4)


def test_a_family_that_also_fits_the_unliked_gains_nothing(examples):
    marked = examples([[1, 0, 1, 0]] * 2, [[1, 0, 0, 1]], families=("colour", "texture"))
    margins = Space(marked.columns, 0).margins(np.vstack([marked.liked, marked.unliked]), 2)
    assert margins == pytest.approx([0, 1], abs=1e-6)
    assert fitted_weights(np.array([0.5, 0.5]), margins, 2, 6)[1] == pytest.approx(
        1 / (1 + 11**-0.5)
    )


def test_auto_selector_prefers_a_steady_gap(examples):
    # The centres are 2, 0 and 0; the variances 6/6, 22/6 and 4/6; the doubt is 1/3.
    raw = np.array([4 + 1 / 3, 1 / 3 * 6 / 22, 1 / 3 * 6 / 4])
    assert auto_scores(examples([[3, 3, 0], [3, -3, 0]])) == pytest.approx(raw / raw.mean())


def test_balancing_gives_a_part_the_root_of_its_size():
    spread, parts = np.array([1.0, 1, 1, 1, 30]), np.array([7, 7, 7, 7, 8])
    assert (spread * balancing_gains(spread, parts)) ** 2 == pytest.approx([0.5, 0.5, 0.5, 0.5, 1])


def test_the_main_trend_is_found():
    centred = np.random.default_rng(0).standard_normal((4000, 40), np.float32)
    centred[:, 3] *= 10
    loadings = principal_components(centred)[:, 0]
    assert np.abs(loadings).argmax() == 3
    assert loadings @ loadings == pytest.approx(99, rel=0.15)


def test_whitening_matches_the_matrix_power(examples):
    rng = np.random.default_rng(0)
    loadings, values = (
        rng.standard_normal((20, 16), np.float32),
        rng.standard_normal((5, 20), np.float32),
    )
    variances, axes = np.linalg.eigh(np.eye(20) + loadings @ loadings.T)
    whitened = values @ axes * variances**-0.3
    whitened /= np.linalg.norm(whitened, axis=1, keepdims=True)
    columns = replace(examples(values).columns, loadings=loadings)
    points = Space(columns, 0.3).points(values, np.ones(1))
    assert points.all_cosines() == pytest.approx(whitened @ whitened.T, abs=1e-4)


def test_clusters_keep_kinds_apart():
    cosines = np.kron(np.eye(2), np.ones((2, 2))).astype(np.float32)
    assert clusters(cosines, 2).tolist() == [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]]


def test_diffusion_by_hand():
    # Links 0-1 (twice over) and 2-1.
    neighbours, links = np.array([[1], [0], [1]], np.int32), np.ones((3, 1), np.float32)
    spread = diffuse(np.array([6.0, 0, 3]), neighbours, links, 0.5, 1)
    assert spread == pytest.approx([3, 2.5, 1.5])


@given(seeds)
def test_nearest_neighbours_agree_with_sorting(seed):
    cosines = np.random.default_rng(seed).permutation(900).reshape(30, 30).astype(np.float32)
    found, theirs = np.empty((30, 4), np.int32), np.empty((30, 4), np.float32)
    kernels.nearest_neighbours(cosines, found, theirs)
    assert (theirs == np.take_along_axis(cosines, found, axis=1)).all()
    np.fill_diagonal(cosines, -1)
    assert (found == np.argsort(-cosines)[:, :4]).all()


@given(seeds)
def test_the_scan_only_rounds_up_to_its_largest_weights(seed):
    rng, limit = np.random.default_rng(seed), kernels.SCAN_WEIGHT_LIMIT
    blocks = rng.choice(np.array([0, 7, 255, 255], np.uint8), (2, 12, 100))
    blocks.flags.writeable = False
    columns = rng.integers(12, size=SCAN_FEATURES).astype(np.uint32)
    weights = rng.choice(np.array([-limit, 3, limit, limit], np.int16), (3, SCAN_FEATURES))
    sums = np.zeros((2, 3, 100), np.int16)
    kernels.scan(blocks, columns, weights, sums)
    lost = weights.astype(int) @ blocks[:, columns] / 2**kernels.SCAN_SHIFT - sums
    assert ((lost >= 0) & (lost < SCAN_FEATURES / 4)).all()


@given(seeds)
def test_the_scan_of_parts_counts_each_rows_best_part_exactly(seed):
    rng, subject = np.random.default_rng(seed), SETS["subject"]
    rows = rng.integers(256, size=(70, subject.row_bytes), dtype=np.uint8)
    query = rng.standard_normal(384)
    parts = rows[:, 768 : 768 + 12 * 384].reshape(70, 12, 384)
    parts[5, 7] = np.where(query > 0, 200, 100)
    heaviest = np.argsort(-abs(query))[:SCAN_COMPONENTS]
    agreeing = ((parts >= 128) == (query > 0))[:, :, heaviest].sum(axis=2).max(axis=1)
    assert agreeing[5] == SCAN_COMPONENTS
    assert (rough_part_scores(matrix_view(rows, subject), query) == agreeing).all()
