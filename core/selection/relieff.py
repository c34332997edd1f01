"""ReliefF (Kononenko, 1994) for two or more classes."""

import numpy as np

NEIGHBOURS = 10
# Rows are compared in blocks of about this many values, which stay in the processor's cache.
_BLOCK_VALUES = 1 << 16


def relieff(
    values: np.ndarray, classes: np.ndarray, neighbours: int = NEIGHBOURS, visits: int | None = None
) -> np.ndarray:
    """Weigh features by how much more they differ across classes than within them.

    `values` is [photos, features], each feature scaled to a range of 1, and `classes` holds two
    or more distinct labels. `visits` is Kononenko's m: how many photos have their neighbours
    looked up, by default all. The weights lie in [-1, 1].
    """
    _, classes = np.unique(classes, return_inverse=True)
    # Grouped by class, then ordered by content, so the order of the marks decides nothing.
    order = np.lexsort((values.sum(axis=1, dtype=np.float64), classes))
    values, classes = np.ascontiguousarray(values[order], dtype=np.float32), classes[order]
    count, sizes = len(values), np.bincount(classes)
    visited = np.linspace(0, count - 1, min(visits or count, count)).round().astype(np.intp)
    place_in_class = np.arange(count) - (np.cumsum(sizes) - sizes)[classes]

    weights = np.zeros(values.shape[1])
    for row, distances in zip(visited, _manhattan(values[visited], values), strict=True):
        own = classes[row]
        distances[row] = np.inf
        taken = np.minimum(sizes - (np.arange(len(sizes)) == own), neighbours)
        nearest = np.lexsort((distances, classes))[place_in_class < taken[classes]]
        shares = sizes / (count - sizes[own])
        shares[own] = -1
        per_neighbour = (shares / np.maximum(taken, 1)).astype(np.float32)
        weights += per_neighbour[classes[nearest]] @ np.abs(values[nearest] - values[row])
    return weights / len(visited)


def _manhattan(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """All distances, by |a - b| = a + b - 2 min(a, b), which saves a pass over the values."""
    ones = np.ones(some.shape[1], np.float32)
    shared = np.empty((len(some), len(others)), np.float32)
    step = max(1, _BLOCK_VALUES // max(1, some.shape[1]))
    for start in range(0, len(others), step):
        block = others[start : start + step]
        smaller = np.empty_like(block)
        for row, into in zip(some, shared[:, start : start + step], strict=True):
            np.matmul(np.minimum(block, row, out=smaller), ones, out=into)
    return (some @ ones)[:, None] + others @ ones - 2 * shared
