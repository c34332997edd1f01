"""Orders a crowd of look-alikes by their thumbnails, so that each is compared with only a few."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_SIDE = 48
_LARGEST_PART = 2000  # the distances within a part take quadratic time


def sketch(thumbnail: Image.Image) -> NDArray[np.uint8]:
    return np.asarray(thumbnail.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BICUBIC))


def nearest_turn(first: Image.Image, second: Image.Image) -> int:
    """The quarter turns to the left that make the second thumbnail most like the first."""
    a, b = sketch(first).astype(np.int32), sketch(second)
    return int(np.argmin([np.square(a - np.rot90(b, turn)).sum() for turn in range(4)]))


def parts(sketches: NDArray[np.uint8], members: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    """Halve a crowd along its main axis of variation until the parts are small. Order is kept."""
    if len(members) <= _LARGEST_PART:
        yield members
        return
    sample = _unturnable(sketches[members[:: 1 + len(members) // 200]])
    axis = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][0]
    batches = np.array_split(members, 1 + len(members) // 1000)
    order = np.argsort(np.concatenate([_unturnable(sketches[each]) @ axis for each in batches]))
    for half in np.array_split(order, 2):
        yield from parts(sketches, members[np.sort(half)])


def distances(sketches: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Squared distances (n, n) between sketches (n, side, side), each in its nearest turn."""
    mean = sketches.mean(axis=0, dtype=np.float32)  # taken off, or float32 would lose a digit

    def rows(turn: int) -> NDArray[np.float32]:
        return (np.rot90(sketches, turn, (1, 2)) - mean).reshape(len(sketches), -1)

    upright, nearest = rows(0), np.full((len(sketches),) * 2, np.inf, np.float32)
    lengths = np.square(upright).sum(axis=1, keepdims=True)
    for turned in map(rows, range(4)):
        squares = lengths + np.square(turned).sum(axis=1) - 2 * upright @ turned.T
        np.minimum(nearest, squares, out=nearest)
    return nearest


def _unturnable(sketches: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The sum of each sketch's four turns, as a row."""
    turns = [np.rot90(sketches, turn, (1, 2)) for turn in range(4)]
    return np.sum(turns, axis=0, dtype=np.float32).reshape(len(sketches), -1)
