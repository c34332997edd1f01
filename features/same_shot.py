"""Tells from their thumbnails whether two files may be versions of one shot."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from .thumbnail import open_thumbnail

_SIDE = 48
_EDITED_CORRELATION = 0.6  # of the details, which an edit of tone or colour leaves in place
_CONVERTED_DIFFERENCE = 8  # grey levels, anywhere, between two formats of one picture
_FLAT = 0.5  # grey levels of detail, below which a correlation means nothing


def thumbnails_agree(one: bytes, other: bytes, strictly: bool) -> bool:
    """Compare two thumbnails. Unless `strictly`, one may be toned, turned or cut to a new shape."""

    def pixels(image: Image.Image, shape: tuple[int, int]) -> NDArray[np.floating]:
        cut = image if image.size == shape else ImageOps.fit(image, shape)
        return np.asarray(cut.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR), np.float32)

    first, second = (open_thumbnail(jpeg).convert("L") for jpeg in (one, other))
    for turn in (0,) if strictly else (0, 90, 270, 180):
        turned = second.rotate(turn, expand=True)
        for shape in dict.fromkeys((first.size, turned.size)):
            a, b = pixels(first, shape), pixels(turned, shape)
            if np.abs(a - b).max() <= _CONVERTED_DIFFERENCE:
                return True
            if not strictly and _correlation(_detail(a), _detail(b)) >= _EDITED_CORRELATION:
                return True
    return False


def _detail(grey: NDArray[np.floating]) -> NDArray[np.floating]:
    """Each pixel less the mean of the four that lie two steps away: a discrete Laplacian."""
    around = grey[:-4, 2:-2] + grey[4:, 2:-2] + grey[2:-2, :-4] + grey[2:-2, 4:]
    return grey[2:-2, 2:-2] - around / 4


def _correlation(a: NDArray[np.floating], b: NDArray[np.floating]) -> float:
    if min(a.std(), b.std()) < _FLAT:
        return 0.0
    # Square roots, so that one strong edge, such as a frame or a horizon, does not decide.
    a, b = (np.sign(each) * np.sqrt(np.abs(each)) for each in (a, b))
    return float((a * b).sum() / np.sqrt((a * a).sum() * (b * b).sum()))
