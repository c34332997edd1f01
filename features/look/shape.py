"""Shape: the strength, direction and curvature of edges, and where they lie."""

from collections.abc import Sequence

import numpy as np

from .kernels import direction_cells, direction_turns
from .names import EDGE_DIRECTIONS

TURN_REACHES = (2, 5)
STRENGTH_STEPS = 8


def shape_groups(pyramid: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """Measure CIELAB planes at three sizes, each half of the last. Values lie in [0, 1]."""
    edges = [gradients(lab[0]) for lab in pyramid]
    cells = np.array([direction_cells(*each, 4, len(EDGE_DIRECTIONS)) for each in edges])
    turns = [direction_turns(*each, TURN_REACHES) for each in edges]
    return {
        "edge directions": _root_shares(cells.mean(axis=(1, 2)), 0.01),
        "edge strengths": np.sqrt([_strength_histogram(strength) for strength, _ in edges]),
        "edge turns": np.sqrt(turns),
        "edge layout": _root_shares(cells[0], 1.0),
        "outline layout": _root_shares(cells[2], 2.0),
    }


def gradients(plane: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's edge strength, and direction as a fractional index into EDGE_DIRECTIONS."""
    down, across = np.zeros_like(plane), np.zeros_like(plane)
    down[1:-1] = plane[2:] - plane[:-2]
    across[:, 1:-1] = plane[:, 2:] - plane[:, :-2]
    half_turns = np.arctan2(down, across) / np.float32(np.pi)
    half_turns -= np.floor(half_turns)
    return np.sqrt(down * down + across * across), half_turns * len(EDGE_DIRECTIONS)


def _root_shares(strengths: np.ndarray, noise: float) -> np.ndarray:
    """`noise` keeps a blank area from showing strong directions."""
    return np.sqrt(strengths / (strengths.sum(axis=-1, keepdims=True) + noise))


def _strength_histogram(strength: np.ndarray) -> np.ndarray:
    steps = np.minimum(1.25 * np.log2(1 + strength), STRENGTH_STEPS - 1).astype(np.intp)
    return np.bincount(steps.ravel(), minlength=STRENGTH_STEPS) / steps.size
