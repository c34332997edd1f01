import pytest
from hypothesis import given
from hypothesis import strategies as st

from morelike.core.evaluation.measures import estimate, measure, paired_test


def test_measures_by_hand():
    # Two of four relevant photos are among the first three; a third comes fifth.
    scores = measure([True, None, True, False, True], relevant=4, k=3)
    assert scores == pytest.approx((2 / 3, 1 / 2, 4 / 7, (1 + 2 / 3 + 3 / 5) / 4))


def test_a_short_list_is_not_rewarded_and_nothing_relevant_scores_zero():
    assert measure([True], relevant=1, k=4).precision == 0.25
    assert measure([False], relevant=0, k=1) == (0, 0, 0, 0)


@given(st.lists(st.sampled_from([True, False, None])), st.integers(1, 9))
def test_relevant_photos_first_is_the_best_order(verdicts, k):
    relevant = verdicts.count(True) + 1
    best = measure(sorted(verdicts, key=lambda verdict: not verdict), relevant, k)
    for score, top in zip(measure(verdicts, relevant, k), best, strict=True):
        assert 0 <= score <= top <= 1


def test_the_interval_is_student_s():
    assert estimate([1, 2, 3]) == pytest.approx((2, 4.302653 / 3**0.5))
    assert estimate([0.5]) == (0.5, None)


def test_the_paired_test_counts_sign_flips():
    # Of the 2^6 ways to flip six gains, only "none" and "all" are as extreme.
    gap = paired_test([2, 3, 4, 5, 6, 7], [1] * 6)
    assert (gap.lead.mean, gap.wins, gap.losses, gap.p_value) == (3.5, 6, 0, 2 / 64)
    assert paired_test([1, 2], [1, 2]).p_value == 1
    assert paired_test([1], [0]).p_value == 1
