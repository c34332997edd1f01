"""The order of the grid before any mark: a sample whose photos differ from one another."""

import numpy as np
from numpy.typing import NDArray

from .library.snapshot import Snapshot

_POOL = 1200
_VARIED = 300
_CHOICES = 24
_MASK = 2**64 - 1


def varied_order(snapshot: Snapshot, allowed: NDArray[np.bool_], seed: int) -> NDArray[np.int64]:
    """All allowed rows, shuffled by content, with the first few hundred chosen to differ."""
    rows = np.flatnonzero(allowed).astype(np.int64)
    rows = rows[np.argsort(_scrambled(snapshot.keys[rows], seed))]
    pool = rows[:_POOL]
    if len(pool) > 2 and (parts := _descriptions(snapshot, pool)):
        similarity = np.mean([part @ part.T for part in parts], axis=0)
        rows[:_POOL] = pool[_spread_out(similarity)]
    return rows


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
            parts.append(values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-6))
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
        chosen.append(pick := few[likeness[few].argmin()])
        likeness = np.maximum(likeness, similarity[pick])
        likeness[pick] = np.inf
    return np.concatenate([chosen, np.flatnonzero(likeness < np.inf)])
