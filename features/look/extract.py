"""All of `look` for one picture."""

import numpy as np
from PIL import Image

from ..resampling import resized
from .colour import colour_groups
from .kernels import lab_planes
from .names import GROUPS
from .planes import halve
from .shape import shape_groups
from .texture import texture_groups
from .wavelet import norm_codes, wavelet_norms

SIDE = 128


def square_pixels(image: Image.Image) -> np.ndarray:
    return np.asarray(resized(image, (SIDE, SIDE)))


def look_codes(image: Image.Image) -> np.ndarray:
    """One byte for each feature in GROUPS, from an RGB picture."""
    rgb = square_pixels(image)
    pyramid = [lab_planes(rgb)]
    for _ in range(2):
        pyramid.append(halve(pyramid[-1]))
    groups = {
        **colour_groups(pyramid[1]),
        **texture_groups(pyramid),
        **shape_groups(pyramid),
        "wavelet norms": norm_codes(wavelet_norms(rgb)) / 255,
    }
    values = np.concatenate([groups[group.name].ravel() for group in GROUPS])
    return np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8)
