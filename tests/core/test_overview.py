import numpy as np
import pytest
from pictures import picture
from PIL import Image
from snapshots import look_snapshot

from morelike.core.overview import varied_order
from morelike.features.sets import load_extractor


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


@pytest.fixture(scope="module")
def scenes():
    """The codes of thirty scenes, of a day's light on another, and of featureless frames."""
    random = np.random.default_rng(0)

    def codes(pixels, noise=2):
        noisy = np.clip(pixels + random.normal(0, noise, (80, 120, 3)), 0, 255)
        return load_extractor("look")(Image.fromarray(noisy.astype(np.uint8)))

    frames = [np.asarray(picture(99)) * light for light in random.uniform(0.6, 1.1, (60, 3))]
    ramp = np.linspace(60, 200, 120)[:, None]
    return (
        [codes(np.asarray(picture(seed))) for seed in range(30)],
        [codes(frame) for frame in frames],
        [codes(128, 0), codes(255, 0), codes(6, 4), codes(ramp)],
    )


@pytest.mark.parametrize("frames", [0, 3000, 30_000])
@pytest.mark.parametrize("seed", range(3))
def test_neither_a_time_lapse_nor_blank_frames_fill_the_first_page(scenes, frames, seed):
    varied, time_lapse, blank = scenes
    codes = np.array(varied + blank * 5 + time_lapse * (frames // len(time_lapse)))
    order = varied_order(look_snapshot(codes), np.ones(len(codes), bool), seed)
    assert sorted(order) == list(range(len(codes)))
    assert np.count_nonzero(order[:24] >= 50) <= 2
    assert not set(order[:24]) & set(range(30, 50))
