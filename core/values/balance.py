"""Puts a family's features on an equal footing, and finds what they repeat of each other."""

import numpy as np

TRENDS = 16
SPARE_TRENDS = 12  # extra directions make the power method converge on the ones we keep
POWER_STEPS = 2
SPREAD_FLOOR = 0.1


def balancing_gains(spread: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Factors that standardise a family's centred features, given the part that each is in.

    A nearly constant feature is not blown up. A part's variance in all is the root of its size,
    so that a long histogram does not drown a short one.
    """
    parts = parts - parts[0]
    sizes = np.bincount(parts)
    typical = np.sqrt(np.bincount(parts, spread**2) / sizes)
    gain = 1 / np.maximum(spread + SPREAD_FLOOR * typical[parts], 1e-6)
    variance = np.maximum(np.bincount(parts, (spread * gain) ** 2), 1e-6)
    return gain * np.sqrt(np.sqrt(sizes) / variance)[parts]


def main_trends(centred: np.ndarray) -> np.ndarray:
    """Loadings L (features, TRENDS), such that I + L L' is the covariance, flattened and scaled.

    Flattened: every variance after the first TRENDS principal ones is raised to the next of them.
    """
    photos, features = centred.shape
    loadings = np.zeros((features, TRENDS), np.float32)
    # A few photos span so few directions that removing the main ones would leave only noise.
    count = min(TRENDS, photos // 16)
    if not count:
        return loadings
    rng = np.random.default_rng(0)
    basis = rng.standard_normal((features, count + SPARE_TRENDS), np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    projected = centred @ basis
    variances, turns = np.linalg.eigh(projected.T @ projected)
    variances, axes = variances[::-1], (basis @ turns)[:, ::-1]
    floor = max(variances[count], 1e-3 * variances[0], 1e-9)
    loadings[:, :count] = axes[:, :count] * np.sqrt(np.maximum(variances[:count] / floor - 1, 0))
    return loadings
