"""How well a ranking explains marks: the chance of a like, by a photo's place in it."""

import numpy as np

FLOOR, CEILING, STEEPNESS = 0.002, 0.9, 2.0
# The likes that start a search were not shown by us, so a narrow reading that fits them says more.
FIRST_LIKES = 3


def like_chance(quantile: np.ndarray, width: np.ndarray | float) -> np.ndarray:
    """`quantile` counts from the top, and `width` is the share of photos that are wanted."""
    return FLOOR + CEILING / (1 + (quantile / width) ** STEEPNESS)


def over_widths(log_chances: np.ndarray, widths: np.ndarray, likes: int) -> np.ndarray:
    """From the marks' log-likelihoods (..., widths), their log odds against a random order."""
    prevalence = CEILING * widths * np.arctan(1 / widths)
    odds = log_chances - (min(likes, FIRST_LIKES) * np.log(prevalence)).astype(np.float32)
    return log_sum_exp(odds) - np.float32(np.log(len(widths)))


def log_sum_exp(logs: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    top = logs.max(axis=-1)
    return top + np.log(np.exp(logs - top[..., None]).sum(axis=-1))


def softmax(logs: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    shares = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return shares / shares.sum(axis=-1, keepdims=True)
