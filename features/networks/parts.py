"""Turns a network's grid of patch tokens into a few parts, and a box into one part."""

import numpy as np

from ..sets import Box

CLUSTER_STEPS = 4
BOX_REACH = 1.8  # standard deviations; an evenly filled box reaches the root of 3
LIKENESS_SHARPNESS = 10
FOREGROUND_POWER = 3


def cluster_parts(tokens: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Spherical k-means from farthest points, on tokens (rows, columns, size).

    Returns each cluster's mean token (count, size) and its box (count, 4).
    """
    flat = tokens.reshape(-1, tokens.shape[-1])
    units = _unit(flat)
    seeds = [int((units @ units.sum(axis=0)).argmax())]
    nearest = units @ units[seeds[0]]
    for _ in range(count - 1):
        seeds.append(int(nearest.argmin()))
        nearest = np.maximum(nearest, units @ units[seeds[-1]])
    members = np.equal.outer(seeds, np.arange(len(flat))).astype(np.float32)
    for _ in range(CLUSTER_STEPS):
        chosen = (units @ _unit(members @ units).T).argmax(axis=1)
        assigned = np.equal.outer(np.arange(count), chosen)
        members = np.where(assigned.any(axis=1, keepdims=True), assigned, members)
    members /= members.sum(axis=1, keepdims=True)
    grids = members.reshape(count, *tokens.shape[:2])
    (left, right), (top, bottom) = _extents(grids.sum(axis=1)), _extents(grids.sum(axis=2))
    return members @ flat, np.stack([left, top, right, bottom], axis=1)


def boxed_part(tokens: np.ndarray, box: Box) -> np.ndarray:
    """The mean token (size,) under a box. Tokens like those outside it are background."""
    flat = tokens.reshape(-1, tokens.shape[-1])
    weights = coverage(box, *tokens.shape[:2])
    units = _unit(flat)
    likeness = np.exp(LIKENESS_SHARPNESS * (units @ units.T - 1))
    weights *= (likeness @ weights / weights.max() / likeness.sum(axis=1)) ** FOREGROUND_POWER
    return weights @ flat / weights.sum()


def coverage(box: Box, rows: int, columns: int) -> np.ndarray:
    """How much of each patch (rows * columns,) a box covers."""

    def along(start: float, stop: float, cells: int) -> np.ndarray:
        return np.diff(np.clip(np.arange(cells + 1), start * cells, stop * cells))

    left, top, right, bottom = box
    return np.outer(along(top, bottom, rows), along(left, right, columns)).ravel()


def box_codes(boxes: np.ndarray) -> np.ndarray:
    return np.rint(255 * boxes).astype(np.uint8).ravel()


def _extents(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From shares (parts, cells) along one side. A few stray patches do not stretch it."""
    cells = shares.shape[1]
    centres = np.arange(cells) + 0.5
    mean = shares @ centres
    reach = BOX_REACH * np.sqrt(np.maximum(shares @ centres**2 - mean**2, 0) + 1 / 12)
    first, last = (shares > 0).argmax(axis=1), cells - (shares[:, ::-1] > 0).argmax(axis=1)
    return np.maximum(mean - reach, first) / cells, np.minimum(mean + reach, last) / cells


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors))[:, None], 1e-9)
