import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from morelike.features.networks.merging import ward_clusters


def test_a_large_cluster_is_dearer_to_join():
    # Joining 4 to the three zeros adds 3/4 * 16 = 12 to the squares; to 8.5, only 10.1.
    tokens = np.array([[0], [0], [4], [0], [8.5]], np.float32)
    assert ward_clusters(tokens, 2).tolist() == [0, 0, 1, 0, 1]


@given(st.integers(0, 2**32 - 1), st.integers(1, 40))
def test_the_clusters_are_scipys(seed, count):
    tokens = np.random.default_rng(seed).standard_normal((40, 6), np.float32)
    ours, theirs = (
        ward_clusters(tokens, count),
        fcluster(linkage(tokens, "ward"), count, "maxclust"),
    )
    assert (np.equal.outer(ours, ours) == np.equal.outer(theirs, theirs)).all()


def test_equal_tokens_still_give_every_cluster():
    assert set(ward_clusters(np.ones((9, 4), np.float32), 5)) == set(range(5))
