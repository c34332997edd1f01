"""Tells from their pixels whether two pictures are one, resized or recompressed.

Compression disturbs all places of like contrast about equally. Another digit, or a face that has
moved, disturbs one place far more. So each block's difference is held against the usual difference
at its contrast in this very pair. Structural similarity has no such yardstick, and averages a
digit away. `benchmarks/duplicates.py` measures the limits below, which are in grey levels.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

# The last two leave jagged edges that only the same filter reproduces.
_FILTERS = (Image.Resampling.BICUBIC, Image.Resampling.NEAREST, Image.Resampling.BOX)
_BLOCK = 8
_AREA = 2 * _BLOCK
_CONTRAST_STEPS = (8, 16, 32, 64, 128)
_ENOUGH_BLOCKS = 40  # of one contrast, to tell what is usual for it
_TIMES_USUAL = 1.5
_LEAST_SLACK, _MOST_SLACK = 5.0, 11.0  # added to that: least if the pair has no noise at all
_MOST_WHEN_FLAT, _MOST_PER_CONTRAST = 21.0, 0.2  # however noisy the pair
_MEAN_WHEN_FLAT, _MEAN_PER_USUAL, _MEAN_PER_CONTRAST = 2.0, 0.15, 0.03
_THUMBNAIL_LENIENCE = 1.6  # thumbnails add their own compression, and their sides are rounded
_TONE_ON_AVERAGE, _COLOUR_ON_AVERAGE, _COLOUR_ANYWHERE = 1.5, 3.0, 24.0


def same_picture(first: Image.Image, second: Image.Image) -> bool:
    """Compare two RGB pictures at the size of the smaller."""
    filters = _FILTERS if first.size != second.size else _FILTERS[:1]
    pairs = (_at_one_size(first, second, each) for each in filters)
    return any(_same_tones(*pair) and _same_details(*pair) for pair in pairs)


def clearly_differ(first: Image.Image, second: Image.Image) -> bool:
    """Whether two thumbnails alone rule out that their originals show one picture."""
    difference, contrast = _by_block(*_at_one_size(first, second, Image.Resampling.BICUBIC))
    return bool((difference > _THUMBNAIL_LENIENCE * _ceiling(contrast)).any())


def _at_one_size(
    first: Image.Image, second: Image.Image, resample: Image.Resampling
) -> tuple[Image.Image, Image.Image]:
    size = min(first.width, second.width), min(first.height, second.height)
    return first.resize(size, resample), second.resize(size, resample)


def _same_tones(first: Image.Image, second: Image.Image) -> bool:
    a, b = (np.asarray(each.reduce(_BLOCK).convert("YCbCr"), np.int16) for each in (first, second))
    tone, colour = np.abs(a - b)[..., 0], np.abs(a - b)[..., 1:]
    return bool(
        tone.mean() <= _TONE_ON_AVERAGE
        and colour.mean(axis=(0, 1)).max() <= _COLOUR_ON_AVERAGE
        and colour.max() <= _COLOUR_ANYWHERE
    )


def _same_details(first: Image.Image, second: Image.Image) -> bool:
    difference, contrast = _by_block(first, second)
    steps = np.digitize(contrast, _CONTRAST_STEPS)
    usual = _usual_differences(difference.ravel(), steps.ravel())
    slack = min(_LEAST_SLACK + 2 * usual[-1], _MOST_SLACK)
    allowed = np.minimum(slack + _TIMES_USUAL * usual[steps], _ceiling(contrast))
    if (difference > allowed).any():
        return False
    # Compression keeps the mean of a wider area. Something soft that moves, like a cloud, does not.
    rows, columns = first.height // _AREA, first.width // _AREA
    if not (rows and columns):
        return True
    box = 0, 0, columns * _AREA, rows * _AREA
    a, b = (np.asarray(each.convert("F").reduce(_AREA, box)) for each in (first, second))
    contrast = contrast[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2).max(axis=(1, 3))
    allowed = _MEAN_WHEN_FLAT + _MEAN_PER_USUAL * usual[-1] + _MEAN_PER_CONTRAST * contrast
    return bool((np.abs(a - b) <= allowed).all())


def _usual_differences(
    difference: NDArray[np.floating], steps: NDArray[np.intp]
) -> NDArray[np.floating]:
    """For each step of contrast. One with few blocks borrows from the steps next to it."""
    ordered = difference[np.argsort(steps.astype(np.uint8), kind="stable")]
    counts = np.bincount(steps, minlength=len(_CONTRAST_STEPS) + 1)
    usual = []
    for count, stop in zip(counts, np.cumsum(counts), strict=True):
        length = max(count, _ENOUGH_BLOCKS)
        # Among few blocks, the changed ones are a larger share.
        quantile = 0.9 if count >= _ENOUGH_BLOCKS else 0.75
        usual.append(np.quantile(ordered[max(stop - length, 0) :][:length], quantile))
    return np.maximum.accumulate(usual)


def _ceiling(contrast: NDArray[np.floating]) -> NDArray[np.floating]:
    return _MOST_WHEN_FLAT + _MOST_PER_CONTRAST * contrast


def _by_block(
    first: Image.Image, second: Image.Image
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Each block's largest difference in smoothed brightness, and its range of brightness."""
    a, b = _smoothed(first), _smoothed(second)
    ranges = [_block_maxima(each) + _block_maxima(-each) for each in (a, b)]
    return _block_maxima(np.abs(a - b)) / 16, np.maximum(*ranges) / 16


def _smoothed(image: Image.Image) -> NDArray[np.int16]:
    """Brightness times 16, through a 3 x 3 binomial filter, and padded to whole blocks."""
    margins = [(1, 1 + -side % _BLOCK) for side in (image.height, image.width)]
    # Repeating the border would leave its pixels unsmoothed.
    plane = np.pad(np.asarray(image.convert("L")), margins, "reflect").astype(np.int16)
    plane = plane[:-2] + 2 * plane[1:-1] + plane[2:]
    return plane[:, :-2] + 2 * plane[:, 1:-1] + plane[:, 2:]


def _block_maxima(plane: NDArray[np.int16]) -> NDArray[np.int16]:
    for _ in range(2):
        plane = plane.reshape(-1, _BLOCK, plane.shape[1]).max(axis=1).T
    return plane
