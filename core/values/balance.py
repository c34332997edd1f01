"""Standardises a family's features, and finds their principal components."""

import numpy as np

COMPONENTS = 16
SPARE_COMPONENTS = 12  # extra directions make the power method converge on the ones we keep
POWER_STEPS = 2
SPREAD_FLOOR = 0.1


def balancing_gains(spread: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Factors that standardise a family's centred features, given the group that each is in.

    A nearly constant feature is not blown up. A group's variance in all is the root of its size,
    so that a long histogram does not drown a short one.
    """
    groups = groups - groups[0]
    sizes = np.bincount(groups)
    typical = np.sqrt(np.bincount(groups, spread**2) / sizes)
    gain = 1 / np.maximum(spread + SPREAD_FLOOR * typical[groups], 1e-6)
    variance = np.maximum(np.bincount(groups, (spread * gain) ** 2), 1e-6)
    return gain * np.sqrt(np.sqrt(sizes) / variance)[groups]


def principal_components(centred: np.ndarray) -> np.ndarray:
    """Loadings L (features, COMPONENTS), such that I + L L' is the flattened covariance, scaled.

    Flattened: every variance after the first COMPONENTS is raised to the largest of those left.
    """
    photos, features = centred.shape
    loadings = np.zeros((features, COMPONENTS), np.float32)
    # A few photos span so few directions that removing the main ones would leave only noise.
    count = min(COMPONENTS, photos // 16, features - 1)
    if not count:
        return loadings
    rng = np.random.default_rng(0)
    basis = rng.standard_normal((features, count + SPARE_COMPONENTS), np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    projected = centred @ basis
    variances, turns = np.linalg.eigh(projected.T @ projected)
    variances, axes = variances[::-1], (basis @ turns)[:, ::-1]
    floor = max(variances[count], 1e-3 * variances[0], 1e-9)
    loadings[:, :count] = axes[:, :count] * np.sqrt(np.maximum(variances[:count] / floor - 1, 0))
    return loadings
