"""The default selector: what sets the likes apart in each family, and any look that they share."""

import numpy as np

from ..values.examples import Examples, Scored
from ..values.families import prior_weights
from ..values.likelihood import log_sum_exp, softmax
from .extremes import look_odds

UNLIKED_PULL = 0.5
PRIOR_PHOTOS = 4  # each variance starts from this many photos' worth of the collection's


def auto(examples: Examples) -> Scored:
    scores, stored = auto_scores(examples), examples.stored
    asked = stored is not None and stored.follow == "look"
    if not asked and len(examples.liked) < 2:
        return Scored(scores, "auto")
    odds = look_odds(examples)
    by_feature = log_sum_exp(odds)
    # A likely look's features gain up to an average score, which keeps them for the ranker.
    belief = 1 if asked else np.exp(min(float(log_sum_exp(by_feature)) + len(examples.liked), 0))
    shares = softmax(by_feature / np.sqrt(len(examples.liked) + len(examples.unliked)))
    gains = belief * len(scores) * shares
    return Scored(scores + (gains if asked else np.minimum(gains, 1)), "auto", odds)


def auto_scores(examples: Examples) -> np.ndarray:
    """A feature's share in what sets the liked photos apart, within its family."""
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
