"""The seven scorers of Prasad, Faheema and Rakshit, equations 1 to 7.

Each takes the liked and the unliked values, [examples, features] in [0, 1], and gives one score
per feature, higher for better. Each is linear in the number of features.
"""

import math

import numpy as np

# One step of the one-byte matrix: a smaller deviation cannot be told from none.
SIGMA_FLOOR = 1 / 255
THETAS = (1.0, 1.5, 2.0, 2.5, 3.0, 3.5)
# Added to every bin's count, so that an empty bin leaves the divergences finite.
SMOOTHING = 0.5


def sigma(values: np.ndarray) -> np.ndarray:
    """The sample standard deviation of two or more rows."""
    return np.maximum(values.std(axis=0, ddof=1), SIGMA_FLOOR)


def delta_mean(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    return np.abs(liked.mean(axis=0) - unliked.mean(axis=0)) / (sigma(liked) + sigma(unliked))


def inverse_sigma(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    return 1 / sigma(liked)


def membership(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    """The best share of examples that a band round the likes' mean puts on the right side."""
    centre, width = liked.mean(axis=0), sigma(liked)
    inside, outside = np.abs(liked - centre) / width, np.abs(unliked - centre) / width
    right = [(inside <= theta).sum(axis=0) + (outside > theta).sum(axis=0) for theta in THETAS]
    return np.max(right, axis=0) / (len(liked) + len(unliked))


def entropy_positive(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    return _order(liked, _bin_count(len(liked)))


def entropy_both(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    bins = _bin_count(len(liked) + len(unliked))
    return _order(liked, bins) + _order(unliked, bins)


def kl_asymmetric(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    p, q = _smoothed_shares(liked, unliked)
    return (p * np.log(p / q)).sum(axis=1)


def kl_symmetric(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    p, q = _smoothed_shares(liked, unliked)
    return ((p - q) * np.log(p / q)).sum(axis=1)


def _bin_count(examples: int) -> int:
    """The paper gives no number of bins. The square-root rule agrees with its Table 1."""
    return math.ceil(math.sqrt(examples))


def _counts(values: np.ndarray, bins: int) -> np.ndarray:
    """Histograms over [0, 1], as [features, bins]. Values beyond go to the end bins."""
    features = values.shape[1]
    cells = np.clip(values * bins, 0, bins - 1).astype(np.intp) + bins * np.arange(features)
    return np.bincount(cells.ravel(), minlength=features * bins).reshape(features, bins)


def _order(values: np.ndarray, bins: int) -> np.ndarray:
    """How far the entropy lies below that of a uniform distribution."""
    p = _counts(values, bins) / len(values)
    return math.log(bins) + (p * np.log(np.where(p > 0, p, 1))).sum(axis=1)


def _smoothed_shares(liked: np.ndarray, unliked: np.ndarray) -> list[np.ndarray]:
    bins = _bin_count(len(liked) + len(unliked))
    return [
        (_counts(values, bins) + SMOOTHING) / (len(values) + SMOOTHING * bins)
        for values in (liked, unliked)
    ]
