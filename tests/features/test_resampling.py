import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from morelike.features.resampling import resized

SIZES = st.tuples(st.integers(1, 700), st.integers(1, 700))
MODES = st.sampled_from(["L", "La", "RGB", "RGBa", "CMYK"])


def noise(mode, size):
    length = size[0] * size[1] * len(mode)
    return Image.frombytes(mode, size, np.random.default_rng(length).bytes(length))


def test_a_step_doubled_by_hand():
    # The weights at 0.25 and 0.75 are 111 and 29 of 128; at 1.25 it is -9.
    image = Image.frombytes("L", (2, 1), bytes([100, 200]))
    assert list(resized(image, (4, 1)).tobytes()) == [91, 121, 179, 209]


@given(MODES, SIZES, SIZES, st.booleans())
def test_the_bytes_are_those_of_pillow_which_stored_features_came_from(mode, old, new, roughly):
    image = noise(mode, old)
    theirs = image.resize(new, Image.Resampling.BICUBIC, reducing_gap=2.0 if roughly else None)
    assert resized(image, new, roughly=roughly).tobytes() == theirs.tobytes()


@pytest.mark.parametrize("box", [(10.5, 20.25, 300, 410), (0, 0, 50, 40), (399.5, 499, 400, 500)])
def test_a_box_is_blended_with_the_pixels_around_it(box):
    image = noise("RGB", (400, 500))
    theirs = image.resize((50, 40), Image.Resampling.BICUBIC, box)
    assert resized(image, (50, 40), box).tobytes() == theirs.tobytes()
