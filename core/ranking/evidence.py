"""Weights the families by how well they explain the marks."""

import numpy as np

PRIOR_SPREAD = 1.0  # of each weight's logarithm
SIGNAL_VARIANCE = 0.15
STEPS = 3


def fitted_weights(
    cosines: np.ndarray, targets: np.ndarray, prior: np.ndarray, sharpness: float, ridge: float
) -> np.ndarray:
    """Climb a Gaussian process's marginal likelihood by Fisher scoring.

    `cosines` is (families, examples, examples). The weights sum to one.
    """
    shifts, weights = np.zeros(len(prior)), prior
    identity = np.eye(len(targets), dtype=np.float32)
    for _ in range(STEPS):
        narrow = weights.astype(np.float32)
        mixed = np.tensordot(narrow, cosines, 1)
        kernel = np.exp(sharpness * (mixed - 1))
        inverse = np.linalg.inv(kernel + ridge * identity)
        changes = (cosines - mixed) * kernel * (sharpness * narrow)[:, None, None]
        fit = inverse @ targets
        surprise = np.outer(fit, fit) / SIGNAL_VARIANCE - inverse
        slope = np.tensordot(changes, surprise, 2) / 2 - shifts / PRIOR_SPREAD**2
        relative = inverse @ changes
        curvature = np.tensordot(relative, relative, ((1, 2), (2, 1))) / 2
        step = np.linalg.solve(curvature + np.eye(len(prior)) / PRIOR_SPREAD**2, slope)
        shifts += step / max(1, np.abs(step).max())
        weights = prior * np.exp(shifts)
        weights /= weights.sum()
    return weights
