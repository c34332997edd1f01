"""Whether one thumbnail shows another's picture toned, turned, resized or cropped."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.exposure import match_histograms
from skimage.feature import match_template
from skimage.filters import gaussian

from .thumbnail import open_thumbnail

_SIDE = 96
_LEAST_SPREAD = 2.0  # of 255; with less, a picture is blank and like any other
_LEAST_CORRELATION = 0.95
_MOST_DETAIL_CHANGED = 40  # of 255, at any one place, once the tones are matched
_MOST_OF_ONE_TONE = 0.5  # more makes it a page or a screen, which others resemble
_CROPS = np.linspace(1, 0.6, 21)  # of the largest frame of its shape that fits


def is_edit_of(edited: bytes, original: bytes, may_be_cropped: bool) -> bool:
    """By normalised cross-correlation. Without `may_be_cropped`, every detail must agree too."""
    new, old = (open_thumbnail(each).convert("L") for each in (edited, original))
    whole = _grey(old, _SIDE / max(old.size))
    if min(whole.shape) < 16 or min(whole.std(), np.asarray(new).std()) < _LEAST_SPREAD:
        return False
    for turned in (new.rotate(angle, expand=True) for angle in (0, 90, 180, 270)):
        fit = min(whole.shape[1] / turned.width, whole.shape[0] / turned.height)
        if may_be_cropped:
            parts = (_grey(turned, fit * share) for share in _CROPS)
            if any(_is_within(part, whole) for part in parts):
                return True
        elif (same := _grey(turned, fit)).shape == whole.shape and _is_within(same, whole):
            return _details_agree(same, whole)
    return False


def _grey(image: Image.Image, scale: float) -> NDArray[np.float64]:
    size = tuple(max(1, round(side * scale)) for side in image.size)
    return np.asarray(image.resize((size[0], size[1]), Image.Resampling.LANCZOS), np.float64)


def _details_agree(edited: NDArray[np.float64], original: NDArray[np.float64]) -> bool:
    if np.mean(abs(original - np.median(original)) <= 2) > _MOST_OF_ONE_TONE:
        return False
    difference = match_histograms(edited, original) - original
    return bool(abs(difference - gaussian(difference, 2)).max() <= _MOST_DETAIL_CHANGED)


def _is_within(part: NDArray[np.float64], whole: NDArray[np.float64]) -> bool:
    return min(part.shape) >= 16 and match_template(whole, part).max() >= _LEAST_CORRELATION
