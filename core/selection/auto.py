"""Our selector: a feature's share in what sets the liked photos apart, within its family."""

import numpy as np

from ..families import prior_weights
from .examples import Examples

UNLIKED_PULL = 0.5
PRIOR_PHOTOS = 4  # how many photos' worth of the collection's variance each estimate starts from
DOUBT = 1.0


def auto_scores(examples: Examples) -> np.ndarray:
    columns = examples.columns
    liked, unliked = (
        (each - columns.mean) / columns.spread for each in (examples.liked, examples.unliked)
    )
    if not len(liked):
        liked, unliked = unliked, liked
    centre = _shrunk_mean(liked)
    gap = centre - UNLIKED_PULL * _shrunk_mean(unliked)
    variance = (((liked - centre) ** 2).sum(axis=0) + PRIOR_PHOTOS) / (len(liked) + PRIOR_PHOTOS)
    scores = (gap**2 + DOUBT / (len(liked) + 1)) / variance * (columns.spread * columns.gain) ** 2
    for family, weight in prior_weights(columns).items():
        run = columns.families[family]
        scores[run] *= weight / scores[run].sum()
    return scores


def _shrunk_mean(standard: np.ndarray) -> np.ndarray:
    return standard.sum(axis=0) / (len(standard) + 1)
