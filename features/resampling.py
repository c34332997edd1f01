"""Bicubic resizing. It gives Pillow's bytes several times as fast, by blending whole lines."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from .compiled import kernel

_BITS = 22  # of a weight's fraction, which leaves room for a byte and its overshoot in 32 bits
_DIAGONAL = Image.Transpose.TRANSPOSE
_STRIP = 320  # rows turned at once: a thumbnail's, and little memory for a large picture


class _Taps(NamedTuple):
    start: int  # the old pixels that are used
    stop: int
    firsts: np.ndarray  # each new pixel's first old one, from `start`
    weights: np.ndarray  # (new pixels, taps)


def resized(
    image: Image.Image,
    size: tuple[int, int],
    box: tuple[float, float, float, float] | None = None,
    *,
    roughly: bool = False,
) -> Image.Image:
    """The picture, or a box in its pixels, at a new size. It has up to four bands of bytes.

    `roughly` first averages blocks of pixels, down to no less than twice the new size.
    """
    left, top, right, bottom = box or (0, 0, *image.size)
    if size == image.size == (right - left, bottom - top):
        return image.copy()  # a plain picture, with no file or tags behind it
    wide, high = int((right - left) / size[0] / 2) or 1, int((bottom - top) / size[1] / 2) or 1
    if roughly and wide * high > 1:
        box = left / wide, top / high, right / wide, bottom / high
        return resized(image.reduce((wide, high)), size, box)
    if image.height - size[1] > max(0, 2 * (image.width - size[0])):  # Pillow then goes down first
        turned = image.transpose(_DIAGONAL)
        return resized(turned, (size[1], size[0]), (top, left, bottom, right)).transpose(_DIAGONAL)
    across = _taps(image.width, left, right, size[0])
    down = _taps(image.height, top, bottom, size[1])
    layout = "RGBX" if image.mode == "RGB" else image.mode
    narrow = np.empty((down.stop - down.start, size[0]), f"u{len(layout)}")
    for y in range(down.start, down.stop, _STRIP):
        strip = image.crop((across.start, y, across.stop, min(y + _STRIP, down.stop)))
        rows = np.frombuffer(strip.tobytes("raw", layout), narrow.dtype).reshape(strip.height, -1)
        narrow[y - down.start :][:_STRIP] = _blended(np.ascontiguousarray(rows.T), across).T
    return Image.frombytes(image.mode, size, _blended(narrow, down), "raw", layout)


def _blended(lines: np.ndarray, taps: _Taps) -> np.ndarray:
    blended = np.empty((len(taps.firsts), lines.shape[1]), lines.dtype)
    sums = np.empty(lines[0].nbytes, np.int32)
    _blend_rows(lines.view(np.uint8), taps.firsts, taps.weights, blended.view(np.uint8), sums)
    return blended


@lru_cache(maxsize=64)
def _taps(length: int, start: float, stop: float, count: int) -> _Taps:
    """Keys' cubic with a = -0.5, widened to the new pixels if they are the larger."""
    start, step = float(np.float32(start)), float(np.float32(stop) - np.float32(start)) / count
    spread = max(step, 1)
    centres = start + (np.arange(count) + 0.5) * step
    taps = min(int(np.ceil(4 * spread)), length)
    firsts = np.clip(np.floor(centres - 2 * spread + 0.5), 0, length - taps).astype(np.int64)
    gap = np.abs(firsts[:, None] + np.arange(taps) + 0.5 - centres[:, None]) / spread
    near, far = (1.5 * gap - 2.5) * gap**2 + 1, -0.5 * (gap - 1) * (gap - 2) ** 2
    weights = np.where(gap < 1, near, far * (gap < 2))
    weights *= (1 << _BITS) / weights.sum(axis=1, keepdims=True)
    rounded = (weights + np.copysign(0.5, weights)).astype(np.int32)
    return _Taps(int(firsts[0]), int(firsts[-1]) + taps, firsts - firsts[0], rounded)


@kernel("uint8[:,:], int64[:], int32[:,:], uint8[:,:], int32[:]")
def _blend_rows(
    source: np.ndarray,
    firsts: np.ndarray,
    weights: np.ndarray,
    target: np.ndarray,
    sums: np.ndarray,
) -> None:
    for y in range(len(target)):
        for x in range(len(sums)):
            sums[x] = 1 << (_BITS - 1)
        for tap in range(weights.shape[1]):
            row, weight = source[firsts[y] + tap], weights[y, tap]
            for x in range(len(sums)):
                sums[x] += row[x] * weight
        blended = target[y]
        for x in range(len(sums)):
            blended[x] = min(max(sums[x] >> _BITS, 0), 255)
