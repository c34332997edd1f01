import numpy as np
import pytest
from snapshots import look_snapshot

from morelike.core.overview import varied_order


def lopsided():
    """Nine rare kinds of ten photos each, and nine hundred of one kind."""
    random = np.random.default_rng(0)
    kinds = np.concatenate([np.repeat(np.arange(1, 10), 10), np.zeros(900, int)])
    centres = random.integers(20, 230, (10, 60))
    return kinds, centres[kinds] + random.integers(-2, 3, (len(kinds), 60))


def test_first_page_shows_every_kind():
    kinds, codes = lopsided()
    order = varied_order(look_snapshot(codes), np.ones(len(kinds), bool), 0)
    assert set(kinds[order[:20]]) == set(range(10))


@pytest.mark.parametrize("count", [0, 1, 3, 2000])
def test_each_allowed_row_comes_once_even_if_all_are_alike(count):
    allowed = np.arange(2 * count) % 2 == 0
    order = varied_order(look_snapshot(np.zeros((2 * count, 8))), allowed, -1)
    assert sorted(order) == np.flatnonzero(allowed).tolist()


def test_order_follows_the_seed_and_the_content_but_not_the_rows():
    _, codes = lopsided()
    snapshot, allowed = look_snapshot(codes), np.ones(len(codes), bool)
    backwards = look_snapshot(codes[::-1], snapshot.keys[::-1])
    order = varied_order(snapshot, allowed, 1)
    assert (len(codes) - 1 - varied_order(backwards, allowed, 1) == order).all()
    assert len(set(varied_order(snapshot, allowed, 2)[:10]) & set(order[:10])) < 6
