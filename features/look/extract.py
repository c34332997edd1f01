"""All of `look` for one picture."""

import numpy as np
from PIL import Image

from .colour import colour_parts
from .kernels import lab_planes
from .names import PARTS
from .planes import halve
from .shape import shape_parts
from .texture import texture_parts
from .wavelet import norm_codes, wavelet_norms

SIDE = 128


def square_pixels(image: Image.Image) -> np.ndarray:
    return np.array(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC))


def look_codes(image: Image.Image) -> np.ndarray:
    """One byte for each feature in PARTS, from an RGB picture."""
    rgb = square_pixels(image)
    pyramid = [lab_planes(rgb)]
    for _ in range(2):
        pyramid.append(halve(pyramid[-1]))
    parts = {
        **colour_parts(pyramid[1]),
        **texture_parts(pyramid),
        **shape_parts(pyramid),
        "wavelet norms": norm_codes(wavelet_norms(rgb)) / 255,
    }
    values = np.concatenate([parts[part.name].ravel() for part in PARTS])
    return np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8)
