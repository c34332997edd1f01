"""Weights the families by how well each sets the liked photos apart."""

import numpy as np

UNLIKED_SHARE = 1.0
FLOOR = 0.1
POWER = 1.5
PRIOR_LIKES = 2


def fitted_weights(together: np.ndarray, across: np.ndarray, likes: int, prior: np.ndarray) -> np.ndarray:
    evidence = np.maximum(together - UNLIKED_SHARE * across, 0) + FLOOR
    weights = prior * evidence ** (POWER * (likes - 1) / (likes - 1 + PRIOR_LIKES))
    return weights / weights.sum()
