import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from systems import peer

from morelike.core.selection.relieff import relieff


def labelled(seed, sizes, features=12):
    random = np.random.default_rng(seed)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    values = random.random((len(classes), features))
    values[:, 0] += classes
    return (values - values.min(axis=0)) / np.ptp(values, axis=0), classes


def test_two_classes_by_hand():
    # Every hit differs by (0.2, 1). The misses differ by (0.8, 0), all four of them.
    values = np.array([[0, 0], [0.2, 1], [0.8, 0], [1, 1]])
    assert relieff(values, np.array([0, 0, 1, 1]), 1) == pytest.approx([0.6, -1])


def test_misses_count_by_their_class_s_share_and_a_lone_photo_has_no_hit():
    values = np.array([[0], [0.1], [0.5], [1]])
    visits = [
        -0.1 + 0.5 / 2 + 1.0 / 2,
        -0.1 + 0.4 / 2 + 0.9 / 2,
        0.4 * 2 / 3 + 0.5 / 3,
        0.9 * 2 / 3 + 0.5 / 3,
    ]
    assert relieff(values, np.array(["a", "a", "b", "c"]), 1) == pytest.approx([np.mean(visits)])


@pytest.mark.parametrize("sizes", [(25, 40), (20, 20, 20, 20)])
def test_weights_are_those_of_skrebate(sizes):
    values, classes = labelled(1, sizes)
    theirs = peer("skrebate").ReliefF(n_neighbors=10).fit(values, classes).feature_importances_
    assert relieff(values, classes) == pytest.approx(theirs, abs=1e-5)


@given(st.integers(0, 2**32), st.lists(st.integers(1, 15), min_size=2, max_size=4))
def test_weights_are_bounded_and_ignore_the_order_of_photos(seed, sizes):
    values, classes = labelled(seed, sizes)
    shuffled = np.random.default_rng(seed).permutation(len(values))
    weights = relieff(values, classes, visits=7)
    assert (np.abs(weights) <= 1 + 1e-6).all()
    assert relieff(values[shuffled], classes[shuffled], visits=7) == pytest.approx(weights)
