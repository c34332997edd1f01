"""How far to trust each reading, from how well it explains the marks."""

import numpy as np

from ...values.likelihood import FIRST_LIKES, like_chance, log_sum_exp, over_widths, softmax
from .folds import Folds, Trials

WIDTHS = np.array([0.015, 0.04, 0.12])
# The mixtures that are tried, as the thing's share. Even a thing gains from its surroundings.
THING_SHARES = np.array([0, 0.35, 0.75])
# Prior log odds, for a share of 1. Photos picked by hand often share a thing, and pages that are
# full of likes come from a large kind.
FIRST_THING, LATER_WHOLE, LARGE_KIND = 1.8, 0.6, 7.0


def mixture_odds(whole: Trials, thing: Trials | None, folds: Folds) -> np.ndarray:
    """For each of THING_SHARES, the log odds of the marks when each is left out of the fit."""
    judged = np.flatnonzero(folds.fold)
    models, shares = (
        folds.fold[judged],
        THING_SHARES[: len(THING_SHARES) if thing else 1, None, None],
    )
    pairs = zip(whole.standardised(), (thing or whole).standardised(), strict=True)
    marks, sample = ((1 - shares) * ours + shares * theirs for ours, theirs in pairs)
    above = (sample[:, models] > marks[:, models, judged, None]).sum(axis=2)
    chances = like_chance(((above + 0.5) / (sample.shape[2] + 1))[..., None], WIDTHS)
    logs = np.log(np.where(folds.liked[judged, None], chances, 1 - chances)).sum(axis=1)
    return over_widths(logs, WIDTHS, int(folds.liked[judged].sum()))


def thing_share(odds: np.ndarray, likes: int, marks: int) -> float:
    """The posterior mean of THING_SHARES. Marks are not independent, so the odds are tempered."""
    shares = THING_SHARES[: len(odds)]
    few = FIRST_LIKES / max(marks, FIRST_LIKES)
    # Pages are chosen by the trusted reading, whose unlikes then flatter the other one.
    hit_rate = max(likes - FIRST_LIKES, 0) / marks
    prior = (FIRST_THING * few - LARGE_KIND * hit_rate**2 - LATER_WHOLE * (1 - few)) * shares
    return float(softmax(odds * few**0.25 / 2 + prior) @ shares)


def look_share(look_odds: float, other_odds: np.ndarray, marks: int) -> float:
    """A logistic gate. `look_odds` average over all that might be selected, so none is left out."""
    lead = look_odds - float(log_sum_exp(other_odds) - np.log(len(other_odds)))
    # Leaving out one of a few marks is a noisy test, so at first the look's own odds count more.
    few = FIRST_LIKES / max(marks, FIRST_LIKES)
    logit = 0.55 * lead + 2.5 * few**2 * look_odds + 0.6 - 2 * few
    return 0.5 + 0.5 * float(np.tanh(logit / 2))
