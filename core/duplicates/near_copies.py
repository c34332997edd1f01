"""Near-copies: the same picture resized or recompressed, told from `look`'s coarse layouts.

Rows are sorted several times, each time by a key that near-copies are likely to share, and are
compared only with their neighbours in that order. The work is linear however alike the photos.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...features.compiled import kernel
from ...features.look.names import CELLS, EDGE_DIRECTIONS, columns_of
from ..library.snapshot import BLOCK_ROWS, MatrixView, Snapshot

_CELLS, _DIRECTIONS = len(CELLS), len(EDGE_DIRECTIONS)
_LAYOUT = columns_of("layout")  # the brightness of each cell, then two planes of colour
_BRIGHTNESS = slice(_LAYOUT.start, _LAYOUT.start + _CELLS)
_SPREAD = slice(columns_of("layout spread").start, columns_of("layout spread").start + _CELLS)
_OUTLINES = columns_of("outline layout")

# How far a copy's codes stray. Reframing a photo by 3% moves them about twice as far.
_BRIGHTNESS_IN_ANY_CELL = 4
_COLOUR_ON_AVERAGE = 4.0
_OUTLINES_ON_AVERAGE = 6.5
_OUTLINES_IN_ANY_CELL = 16.0
_OUTLINES_AS_SHARE = 0.2  # of their strength, for a small thing on a plain ground
_BLANK_SPREAD = 25  # with less variation in every cell, nothing shows whose copy a frame is

_SORTS = 10
_NEIGHBOURS = 8
# A key is a coarse grid cell of brightness, then bits of the outlines, which part pages of text
# and other frames of one layout, then bits of the content, so that row numbers decide nothing.
_GRID_AXES, _GRID_STEP = 8, 16
_OUTLINE_BITS, _OUTLINE_STEP = 20, 28
_CONTENT_BITS = 16
_GRID_SHIFT = _OUTLINE_BITS + _CONTENT_BITS


def near_copy_groups(snapshot: Snapshot) -> list[NDArray[np.int64]]:
    """Groups of two or more live rows."""
    matrix = snapshot.matrices.get("look")
    if matrix is None:
        return []
    detailed = np.concatenate(
        [part.max(axis=0) >= _BLANK_SPREAD for part in _columns(matrix, _SPREAD)]
    )
    rows = np.flatnonzero(detailed & snapshot.live[: matrix.count])
    leaders, sizes = np.arange(matrix.count), np.ones(matrix.count, np.int64)
    content = snapshot.keys[rows] >> np.uint64(64 - _CONTENT_BITS)
    layouts, outlines = np.asarray(matrix.rows[:, _LAYOUT]), np.asarray(matrix.rows[:, _OUTLINES])
    for shape in _shape_keys(matrix):
        keys = shape[rows] | content
        order = np.argsort(keys)
        buckets = keys[order] >> np.uint64(_GRID_SHIFT)
        _join_neighbours(layouts, outlines, rows[order], buckets, leaders, sizes)
    while not np.array_equal(above := leaders[leaders], leaders):
        leaders = above
    grouped = np.flatnonzero(sizes[leaders] > 1)
    grouped = grouped[np.argsort(leaders[grouped], kind="stable")]
    return np.split(grouped, np.flatnonzero(np.diff(leaders[grouped])) + 1) if len(grouped) else []


def _columns(matrix: MatrixView, columns: slice) -> Iterator[NDArray[np.uint8]]:
    """Some features of all rows, as (features, rows) a block at a time."""
    for block in matrix.blocks:
        yield block[columns]
    yield matrix.rows[len(matrix.blocks) * BLOCK_ROWS :, columns].T


def _shape_keys(matrix: MatrixView) -> NDArray[np.uint64]:
    """A key for each sort and row, with the content's bits left clear."""
    keys = np.zeros((_SORTS, matrix.count), np.uint64)
    random = np.random.default_rng(0)
    grid_weights = random.integers(2**27, size=_GRID_AXES) * 2 + 1
    for columns, step, weights, is_grid in (
        (_BRIGHTNESS, _GRID_STEP, grid_weights, True),
        (_OUTLINES, _OUTLINE_STEP, 2 ** np.arange(_OUTLINE_BITS), False),
    ):
        axes = random.standard_normal(
            (_SORTS * len(weights), columns.stop - columns.start), np.float32
        )
        axes /= step * np.linalg.norm(axes, axis=1, keepdims=True)
        offsets = random.random((len(axes), 1), np.float32)
        for number, part in enumerate(_columns(matrix, columns)):
            steps = np.floor(axes @ part.astype(np.float32) + offsets).astype(np.int32)
            steps = (steps if is_grid else steps & 1).reshape(_SORTS, len(weights), part.shape[1])
            packed = np.einsum("a,san->sn", weights.astype(np.int32), steps).astype(np.uint64)
            shift = np.uint64(_GRID_SHIFT if is_grid else _CONTENT_BITS)
            keys[:, number * BLOCK_ROWS : (number + 1) * BLOCK_ROWS] |= packed << shift
    return keys


@kernel
def _join_neighbours(
    layouts: np.ndarray,
    outlines: np.ndarray,
    rows: np.ndarray,
    buckets: np.ndarray,
    leaders: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Groups join only if their leaders are near-copies, so a slow time-lapse forms no chain."""
    for place in range(len(rows)):
        for earlier in range(place - 1, max(place - _NEIGHBOURS, 0) - 1, -1):
            if buckets[earlier] != buckets[place]:
                break
            a, b = int(rows[earlier]), int(rows[place])
            while leaders[a] != a:
                a = int(leaders[a])
            while leaders[b] != b:
                b = int(leaders[b])
            if a != b and _same_layout(layouts, a, b) and _same_outlines(outlines, a, b):
                if sizes[a] < sizes[b]:
                    a, b = b, a
                leaders[b] = a
                sizes[a] += sizes[b]


@kernel
def _same_layout(layouts: np.ndarray, a: int, b: int) -> bool:
    colour = 0.0
    for at in range(3 * _CELLS):
        difference = abs(np.float64(layouts[a, at]) - layouts[b, at])
        if at >= _CELLS:
            colour += difference
        elif difference > _BRIGHTNESS_IN_ANY_CELL:
            return False
    return bool(colour <= _COLOUR_ON_AVERAGE * 2 * _CELLS)


@kernel
def _same_outlines(outlines: np.ndarray, a: int, b: int) -> bool:
    difference = strength = 0.0
    for cell in range(_CELLS):
        in_cell = 0.0
        for at in range(cell * _DIRECTIONS, (cell + 1) * _DIRECTIONS):
            first, second = np.float64(outlines[a, at]), np.float64(outlines[b, at])
            in_cell += abs(first - second)
            strength += (first + second) / 2
        if in_cell > _OUTLINES_IN_ANY_CELL * _DIRECTIONS:
            return False
        difference += in_cell
    most = min(_OUTLINES_ON_AVERAGE * _CELLS * _DIRECTIONS, _OUTLINES_AS_SHARE * strength)
    return bool(difference <= most)
