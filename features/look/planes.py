"""Small array helpers that the families share."""

from functools import cache

import numpy as np


def halve(planes: np.ndarray) -> np.ndarray:
    """Average each 2 x 2 square of the last two axes."""
    rows = planes[..., ::2, :] + planes[..., 1::2, :]
    return (rows[..., ::2] + rows[..., 1::2]) * np.float32(0.25)


def cell_means(planes: np.ndarray, cells: int) -> np.ndarray:
    """Average square planes (..., side, side) over a grid, giving (..., cells, cells)."""
    pool = _pooling(cells, planes.shape[-1] // cells)
    return pool @ planes @ pool.T


@cache
def _pooling(cells: int, side: int) -> np.ndarray:
    return np.repeat(np.eye(cells, dtype=np.float32), side, axis=1) / np.float32(side)


def log_scale(values: np.ndarray, floor: float, ceiling: float) -> np.ndarray:
    """Map [0, ceiling] to [0, 1]: evenly below `floor`, by ratios above it."""
    return np.log1p(values / floor) / np.log1p(ceiling / floor)
