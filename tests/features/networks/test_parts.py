import numpy as np
import pytest

from morelike.features.networks.parts import boxed_part, cluster_parts, coverage


@pytest.fixture
def tokens():
    """A ground of one kind of token, 4 x 8, with a 2 x 2 thing of another at the top right."""
    grid = np.tile(np.float32([2, 0]), (4, 8, 1))
    grid[:2, 6:] = [0, 3]
    return grid


def test_parts_are_the_clusters_means_with_their_boxes(tokens):
    parts, boxes = cluster_parts(tokens, 2)
    assert parts == pytest.approx(np.array([[2, 0], [0, 3]]))
    assert boxes[1] == pytest.approx([0.75, 0, 1, 0.5])


def test_a_plain_picture_still_has_all_its_parts():
    parts, boxes = cluster_parts(np.ones((3, 3, 2), np.float32), 4)
    assert parts == pytest.approx(np.ones((4, 2)))
    assert (boxes[:, 2:] > boxes[:, :2]).all()


def test_coverage_is_the_share_of_each_patch():
    assert coverage((0.25, 0, 1, 0.25), 2, 2).tolist() == [0.25, 0.5, 0, 0]


def test_a_loose_box_takes_the_thing_and_not_the_ground(tokens):
    # It holds all 4 patches of the thing, and 5 of the ground's 28.
    ground = 5 * (5 / 28) ** 3
    expected = np.array([2 * ground, 3 * 4]) / (4 + ground)
    assert boxed_part(tokens, (5 / 8, 0, 1, 3 / 4)) == pytest.approx(expected, abs=1e-3)
    assert boxed_part(tokens, (0.9, 0.1, 0.9001, 0.1001)) == pytest.approx([0, 3])
