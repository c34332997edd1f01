"""Our selector: a feature's share in what sets the liked photos apart, within its family."""

import numpy as np

from ..values.examples import Examples
from ..values.families import prior_weights

UNLIKED_PULL = 0.5
PRIOR_PHOTOS = 4  # each variance starts from this many photos' worth of the collection's


def auto_scores(examples: Examples) -> np.ndarray:
    columns = examples.columns
    liked, unliked = examples.liked - columns.mean, examples.unliked - columns.mean
    if not len(liked):
        liked, unliked = unliked, liked
    centre = _shrunk_mean(liked)
    gap = centre - UNLIKED_PULL * _shrunk_mean(unliked)
    liked -= centre
    usual = columns.spread**2
    variance = np.einsum("ij,ij->j", liked, liked) + PRIOR_PHOTOS * usual
    variance /= len(liked) + PRIOR_PHOTOS
    # The gap is itself uncertain, so no feature is written off after a few marks.
    scores = (gap**2 + usual / (len(liked) + 1)) / variance * usual * columns.gain**2
    for run, weight in zip(columns.families.values(), prior_weights(columns), strict=True):
        scores[run] *= weight * len(scores) / scores[run].sum()
    return scores


def _shrunk_mean(centred: np.ndarray) -> np.ndarray:
    return centred.sum(axis=0) / (len(centred) + 1)
