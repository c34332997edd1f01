"""Where each code of a feature lies in the collection, as a normal score."""

from statistics import NormalDist

import numpy as np

from ...features.compiled import kernel

STEPS_A_DEVIATION = 32
SCORE_OF_LEVEL = np.arange(-128, 128) / STEPS_A_DEVIATION
QUANTILE_OF_LEVEL = np.array([NormalDist().cdf(score) for score in SCORE_OF_LEVEL])


def normal_levels(codes: np.ndarray) -> np.ndarray:
    """From a sample (photos, features), each code's level (features, 256). Ties share a mid-rank.

    A level is a byte: a place in SCORE_OF_LEVEL and QUANTILE_OF_LEVEL.
    """
    photos = len(codes)
    quantiles = (np.arange(2 * photos + 1) + 1) / (2 * photos + 2)
    levels = np.rint(np.interp(quantiles, QUANTILE_OF_LEVEL, np.arange(256))).astype(np.uint8)
    twice_the_ranks = np.zeros((codes.shape[1], 256), np.uint32)
    _rank_codes(np.ascontiguousarray(codes), twice_the_ranks)
    return levels.take(twice_the_ranks)


@kernel("uint8[:,:], uint32[:,:]")
def _rank_codes(codes: np.ndarray, twice_the_ranks: np.ndarray) -> None:
    for first in range(0, codes.shape[1], 64):  # in strips, whose counts the cache can hold
        for photo in range(len(codes)):
            for f in range(first, min(first + 64, codes.shape[1])):
                twice_the_ranks[f, codes[photo, f]] += 1
    for f in range(codes.shape[1]):
        below, counts = 0, twice_the_ranks[f]
        for code in range(256):
            counts[code], below = 2 * below + counts[code], below + counts[code]
