"""Candidates for near-copies: rows whose coarse layouts in `look` agree, in some quarter turn.

Rows are sorted several times, each time by a key that near-copies are likely to share, and are
compared only with their neighbours in that order. The work is linear however alike the photos.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...features.compiled import kernel
from ...features.look.names import CELLS, EDGE_DIRECTIONS, columns_of
from ..library.snapshot import BLOCK_ROWS, MatrixView, Snapshot
from ..threads import shared_out

_CELLS, _DIRECTIONS = len(CELLS), len(EDGE_DIRECTIONS)
_LAYOUT = columns_of("layout")  # the brightness of each cell, then two planes of colour
_BRIGHTNESS = slice(_LAYOUT.start, _LAYOUT.start + _CELLS)
_SPREAD = slice(columns_of("layout spread").start, columns_of("layout spread").start + _CELLS)
_OUTLINES = columns_of("outline layout")
_FIRST_LAYOUT, _FIRST_OUTLINE = _LAYOUT.start, _OUTLINES.start

# How far a copy's codes stray. Wider limits would cost only time, since the pixels decide.
_BRIGHTNESS_IN_ANY_CELL = 4
_COLOUR_ON_AVERAGE = 7.0
_OUTLINES_ON_AVERAGE = 8.0
_OUTLINES_IN_ANY_CELL = 26.0
_OUTLINES_AS_SHARE = 0.2  # of their strength, for a small thing on a plain ground
_BLANK_SPREAD = 25  # with less variation in every cell, nothing shows whose copy a frame is

_SORTS = 12
_STANDARD_TURNS = 3  # rules for which way up a row is sorted. Each fails on a few rows, by a tie.
_NEIGHBOURS = 8
# A key is a coarse grid cell of brightness, then bits of the outlines, which part pages of text
# and other frames of one layout, then bits of the content, so that row numbers decide nothing.
_GRID_AXES, _GRID_STEP = 8, 16
_OUTLINE_BITS, _OUTLINE_STEP = 20, 28
_CONTENT_BITS = 16
_GRID_SHIFT = _OUTLINE_BITS + _CONTENT_BITS


def _turned_columns() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each quarter turn, the order of the layout's and the outlines' columns after it."""
    side = round(_CELLS**0.5)
    layout = np.arange(3 * _CELLS).reshape(3, side, side)
    outlines = np.arange(_CELLS * _DIRECTIONS).reshape(side, side, _DIRECTIONS)
    turned = [np.roll(np.rot90(outlines, n), n * _DIRECTIONS // 2, axis=2) for n in range(4)]
    return (
        np.array([np.rot90(layout, n, (1, 2)).ravel() for n in range(4)]),
        np.array([each.ravel() for each in turned]),
    )


_TURNS = _turned_columns()


def candidate_sets(snapshot: Snapshot) -> list[NDArray[np.int64]]:
    """Sets of two or more live rows, each of which looks like another of its set."""
    matrix = snapshot.matrices.get("look")
    if matrix is None:
        return []
    detailed = np.concatenate(
        [part.max(axis=0) >= _BLANK_SPREAD for part in _columns(matrix, _SPREAD)]
    )
    rows = np.flatnonzero(detailed & snapshot.live[: matrix.count])
    parents, sizes = np.arange(matrix.count), np.ones(matrix.count, np.int64)
    content = snapshot.keys[rows] >> np.uint64(64 - _CONTENT_BITS)

    def in_order(shape: NDArray[np.uint64]) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        keys = shape[rows] | content
        order = np.argsort(keys)
        return rows[order], keys[order] >> np.uint64(_GRID_SHIFT)

    for seed in range(_STANDARD_TURNS):
        for ordered in shared_out(in_order, _shape_keys(matrix, np.random.default_rng(seed))):
            _join_neighbours(matrix.rows, *_TURNS, *ordered, parents, sizes)
    while not np.array_equal(above := parents[parents], parents):
        parents = above
    grouped = np.flatnonzero(sizes[parents] > 1)
    grouped = grouped[np.argsort(parents[grouped], kind="stable")]
    return np.split(grouped, np.flatnonzero(np.diff(parents[grouped])) + 1) if len(grouped) else []


def _columns(matrix: MatrixView, columns: slice) -> Iterator[NDArray[np.uint8]]:
    """Some features of all rows, as (features, rows) a block at a time."""
    for block in matrix.blocks:
        yield block[columns]
    yield matrix.rows[len(matrix.blocks) * BLOCK_ROWS :, columns].T


def _shape_keys(matrix: MatrixView, random: np.random.Generator) -> NDArray[np.uint64]:
    """A key for each sort and row, with the content's bits left clear.

    Each row is first turned so that a random weighting of its brightness is highest. That turns a
    picture and its turned copy the same way up.
    """
    sorts = _SORTS // _STANDARD_TURNS
    keys = np.zeros((sorts, matrix.count), np.uint64)
    brightness_turns, outline_turns = map(np.ascontiguousarray, (_TURNS[0][:, :_CELLS], _TURNS[1]))
    weighting = random.standard_normal(_CELLS, np.float32)[np.argsort(brightness_turns)]
    turns = [(weighting @ part).argmax(axis=0) for part in _columns(matrix, _BRIGHTNESS)]
    grid_weights = random.integers(2**27, size=_GRID_AXES) * 2 + 1
    for columns, orders, step, weights, is_grid in (
        (_BRIGHTNESS, brightness_turns, _GRID_STEP, grid_weights, True),
        (_OUTLINES, outline_turns, _OUTLINE_STEP, 2 ** np.arange(_OUTLINE_BITS), False),
    ):
        axes = random.standard_normal((sorts * len(weights), orders.shape[1]), np.float32)
        axes /= step * np.linalg.norm(axes, axis=1, keepdims=True)
        offsets = random.random((len(axes), 1), np.float32)
        for number, part in enumerate(_columns(matrix, columns)):
            turned = np.empty(part.shape, np.float32)
            _turn(np.ascontiguousarray(part), orders, turns[number], turned)
            steps = np.floor(axes @ turned + offsets).astype(np.int32)
            steps = (steps if is_grid else steps & 1).reshape(sorts, len(weights), part.shape[1])
            packed = np.einsum("a,san->sn", weights.astype(np.int32), steps).astype(np.uint64)
            shift = np.uint64(_GRID_SHIFT if is_grid else _CONTENT_BITS)
            keys[:, number * BLOCK_ROWS : (number + 1) * BLOCK_ROWS] |= packed << shift
    return keys


@kernel("uint8[:,:], int64[:,:], int64[:], float32[:,:]")
def _turn(codes: np.ndarray, orders: np.ndarray, turns: np.ndarray, turned: np.ndarray) -> None:
    """Copy codes (features, rows), giving each row its own turn."""
    for feature in range(len(codes)):
        for row in range(len(turns)):
            turned[feature, row] = codes[orders[turns[row], feature], row]


@kernel("uint8[:,:], int64[:,:], int64[:,:], int64[:], uint64[:], int64[:], int64[:]")
def _join_neighbours(
    codes: np.ndarray,
    layout_turns: np.ndarray,
    outline_turns: np.ndarray,
    rows: np.ndarray,
    buckets: np.ndarray,
    parents: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Union-find over the pairs that look alike."""
    for place in range(len(rows)):
        for earlier in range(place - 1, max(place - _NEIGHBOURS, 0) - 1, -1):
            if buckets[earlier] != buckets[place]:
                break
            a, b = int(rows[earlier]), int(rows[place])
            first, second = codes[a], codes[b]
            while parents[a] != a:
                a = int(parents[a])
            while parents[b] != b:
                b = int(parents[b])
            for turn in range(4 if a != b else 0):
                if _same_layout(first, second, layout_turns[turn]) and _same_outlines(
                    first, second, outline_turns[turn]
                ):
                    if sizes[a] < sizes[b]:
                        a, b = b, a
                    parents[b] = a
                    sizes[a] += sizes[b]
                    break


def _same_layout(a: np.ndarray, b: np.ndarray, order: np.ndarray) -> bool:
    colour = 0.0
    for at in range(3 * _CELLS):
        difference = abs(np.float64(a[_FIRST_LAYOUT + at]) - b[_FIRST_LAYOUT + order[at]])
        if at >= _CELLS:
            colour += difference
        elif difference > _BRIGHTNESS_IN_ANY_CELL:
            return False
    return bool(colour <= _COLOUR_ON_AVERAGE * 2 * _CELLS)


def _same_outlines(a: np.ndarray, b: np.ndarray, order: np.ndarray) -> bool:
    difference = strength = 0.0
    for cell in range(_CELLS):
        in_cell = 0.0
        for at in range(cell * _DIRECTIONS, (cell + 1) * _DIRECTIONS):
            first = np.float64(a[_FIRST_OUTLINE + at])
            second = np.float64(b[_FIRST_OUTLINE + order[at]])
            in_cell += abs(first - second)
            strength += (first + second) / 2
        if in_cell > _OUTLINES_IN_ANY_CELL * _DIRECTIONS:
            return False
        difference += in_cell
    most = min(_OUTLINES_ON_AVERAGE * _CELLS * _DIRECTIONS, _OUTLINES_AS_SHARE * strength)
    return bool(difference <= most)
