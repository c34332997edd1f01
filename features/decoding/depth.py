"""Sixteen-bit and floating-point samples to eight bits. Pillow's `convert` would clip them."""

import numpy as np
from numpy.typing import NDArray

_SAMPLES_AT_ONCE = 1 << 20
_BRIGHTEST_HIGHLIGHT = 8  # a float picture with white at 1 may hold brighter highlights


def eight_bit(samples: NDArray, bits: int) -> NDArray[np.uint8]:
    """Scale samples of shape (height, width, ...), of which `bits` bits each are in use."""
    white = 2**bits - 1 if samples.dtype.kind in "ub" and bits <= 16 else _white_of(samples)
    result = np.empty(samples.shape, np.uint8)
    rows = max(1, _SAMPLES_AT_ONCE // samples[0].size)
    for top in range(0, len(samples), rows):
        strip = np.nan_to_num(samples[top : top + rows].astype(np.float32))
        result[top : top + rows] = np.clip(strip, 0, white) * (255 / white) + 0.5
    return result


def _white_of(samples: NDArray) -> float:
    """Such files do not say what white is: take the first customary value that fits."""
    step = max(1, min(samples.shape[:2]) // 200)
    sample = np.nan_to_num(samples[::step, ::step].astype(np.float32), posinf=0, neginf=0)
    brightest = float(np.percentile(sample, 99))
    if samples.dtype.kind == "f" and brightest <= _BRIGHTEST_HIGHLIGHT:
        return 1
    full = 2**32 - 1 if samples.dtype.kind == "u" and brightest > 2**24 else brightest
    return next((white for white in (255, 65535) if brightest <= white), full)
