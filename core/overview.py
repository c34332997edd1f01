"""The order of the grid before any mark: a sample whose photos differ from one another."""

import numpy as np
from numpy.typing import NDArray

from ..features.look.names import CELLS, EDGE_DIRECTIONS, columns_of
from ..features.sets import SETS
from .library.snapshot import Snapshot
from .ranking.geometry import unit_rows

_POOL = 1200
_VARIED = 300
_CHOICES = 24
_MASK = 2**64 - 1
_MOST_EXAMINED = 200_000  # rows, in search of scenes among the frames of a time-lapse
_SAME_SCENE = 0.85  # a correlation of edge layouts, which a change of light leaves alone
_REPEAT = 0.6  # a likeness at which a photo adds nothing new
_EDGES = slice(columns_of("edge layout").start, columns_of("outline layout").stop)
_STRONG_OUTLINES = slice(columns_of("edge strengths").stop - 4, columns_of("edge strengths").stop)
_LEAST_OUTLINES = 0.015  # as a share of the picture. With fewer, it is blank or a blur.


def varied_order(snapshot: Snapshot, allowed: NDArray[np.bool_], seed: int) -> NDArray[np.int64]:
    """All allowed rows, shuffled by content, with the first few hundred chosen to differ."""
    rows = np.flatnonzero(allowed).astype(np.int64)
    rows = rows[np.argsort(_scrambled(snapshot.keys[rows], seed))]
    pool, passed_over = _one_of_each_scene(snapshot, rows)
    if len(pool) > 2 and (parts := _descriptions(snapshot, pool)):
        pool = pool[_spread_out(np.mean([part @ part.T for part in parts], axis=0))]
    rows[: len(pool) + len(passed_over)] = np.concatenate([pool, passed_over])
    return rows


def _one_of_each_scene(
    snapshot: Snapshot, rows: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Divide the first rows into a pool, and repeats of its scenes followed by blank frames."""
    look = snapshot.matrices.get("look")
    if not look or (look.feature_set, look.rows.shape[1]) != (SETS["look"], SETS["look"].size):
        return rows[:_POOL], rows[:0]
    pool, repeats, blank = rows[:0], [rows[:0]], []
    scenes = np.zeros((0, _EDGES.stop - _EDGES.start), np.float32)
    for start in range(0, min(len(rows), _MOST_EXAMINED), _POOL):
        batch = rows[start : start + _POOL]
        outlines = np.square(look.rows[batch, _STRONG_OUTLINES] / 255).sum(axis=1)
        # Among clouds or fog, a soft photo is a photo like the rest.
        is_blank = outlines < min(_LEAST_OUTLINES, float(np.median(outlines)) / 2)
        blank.append(batch[is_blank])
        batch = batch[~is_blank]
        edges = _edge_directions(look.rows[batch, _EDGES])
        new = (edges @ scenes.T).max(axis=1, initial=0) <= _SAME_SCENE
        new[new] = ~np.tril(edges[new] @ edges[new].T > _SAME_SCENE, -1).any(axis=1)
        repeats.append(batch[~new])
        pool, scenes = np.concatenate([pool, batch[new]]), np.vstack([scenes, edges[new]])
        if len(pool) >= _POOL // 2:
            break
    return pool, np.concatenate([*repeats, *blank])


def _edge_directions(codes: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Unit vectors that tell which directions stand out in each cell."""
    cells = codes.reshape(len(codes), 2 * len(CELLS), len(EDGE_DIRECTIONS)).astype(np.float32)
    return unit_rows((cells - cells.mean(axis=2, keepdims=True)).reshape(codes.shape))


def _scrambled(keys: NDArray[np.uint64], seed: int) -> NDArray[np.uint64]:
    """One-to-one, so that distinct keys never tie."""
    mixed = (keys ^ np.uint64(seed * 0x9E3779B97F4A7C15 & _MASK)) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x94D049BB133111EB)


def _descriptions(snapshot: Snapshot, pool: NDArray[np.int64]) -> list[NDArray[np.float32]]:
    """Unit vectors in each set that covers the pool, centred so that their angles tell."""
    parts = []
    for matrix in snapshot.matrices.values():
        if matrix.count > pool.max():
            values = matrix.features[pool].astype(np.float32)
            values -= values.mean(axis=0)
            # A crowd of alike photos holds the plain mean, around which they would seem to differ.
            weights = np.square(values).sum(axis=1) + 1e-6
            parts.append(unit_rows(values - weights @ values / weights.sum()))
    return parts


def _spread_out(similarity: NDArray[np.float32]) -> NDArray[np.int64]:
    """Of each few photos, take the one least like any taken so far. The rest keep their order.

    Choosing among all would give the same oddities after every shuffle.
    """
    likeness = np.full(len(similarity), -np.inf)
    chosen = []
    for turn in range(min(_VARIED, len(similarity))):
        free = np.flatnonzero(likeness < np.inf)
        few = np.roll(free, -turn * _CHOICES)[:_CHOICES]
        if likeness[few].min() > _REPEAT:
            few = free
        chosen.append(pick := few[likeness[few].argmin()])
        likeness = np.maximum(likeness, similarity[pick])
        likeness[pick] = np.inf
    return np.concatenate([chosen, np.flatnonzero(likeness < np.inf)])
