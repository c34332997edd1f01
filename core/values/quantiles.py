"""Where each code of a feature lies in the collection, as a normal score."""

from statistics import NormalDist

import numpy as np

STEPS_A_DEVIATION = 32
SCORE_OF_LEVEL = np.arange(-128, 128) / STEPS_A_DEVIATION
QUANTILE_OF_LEVEL = np.array([NormalDist().cdf(score) for score in SCORE_OF_LEVEL])


def normal_levels(codes: np.ndarray) -> np.ndarray:
    """From a sample (photos, features), each code's level (features, 256). Ties share a mid-rank.

    A level is a byte: a place in SCORE_OF_LEVEL and QUANTILE_OF_LEVEL.
    """
    photos = len(codes)
    counts = np.array([np.bincount(column, minlength=256) for column in codes.T.copy()])
    twice_the_ranks = 2 * counts.cumsum(axis=1) - counts
    quantiles = (np.arange(2 * photos + 1) + 1) / (2 * photos + 2)
    levels = np.rint(np.interp(quantiles, QUANTILE_OF_LEVEL, np.arange(256))).astype(np.uint8)
    return levels[twice_the_ranks]
