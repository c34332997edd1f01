import numpy as np
import pytest

from morelike.core.values.likelihood import like_chance, log_sum_exp, softmax
from morelike.core.values.quantiles import QUANTILE_OF_LEVEL, normal_levels


def test_a_code_gets_its_mid_rank_in_the_sample():
    levels = normal_levels(np.uint8([[10], [10], [20], [30]]))[0]
    # Ranks 0, 1, 2.5, 3 and 4 of 4, each with half a photo added at either end.
    expected = np.array([0.5, 1.5, 3, 3.5, 4.5]) / 5
    assert QUANTILE_OF_LEVEL[levels[[0, 10, 20, 25, 255]]] == pytest.approx(expected, abs=0.007)


def test_the_chance_of_a_like_halves_at_the_width():
    assert like_chance(np.array([0, 0.1, 0.3]), 0.1) == pytest.approx([0.902, 0.452, 0.092])


def test_sums_of_exponentials_survive_large_logs():
    logs = np.log([1, 3]) + 5000
    assert log_sum_exp(logs) == pytest.approx(5000 + np.log(4))
    assert softmax(logs) == pytest.approx([0.25, 0.75])
