"""The selector `extremes`: the features in which the likes lie at one end of the collection."""

import numpy as np

from ..values.examples import Examples, Scored
from ..values.likelihood import like_chance, log_sum_exp, over_widths
from ..values.quantiles import QUANTILE_OF_LEVEL
from ..values.statistics import statistics
from .kernels import sum_by_level

WIDTHS = np.array([0.04, 0.16])
IMPOSSIBLE = -1e6  # log odds


def extremes(examples: Examples) -> Scored:
    odds = look_odds(examples)
    return Scored(log_sum_exp(odds), "extremes", odds)


def look_odds(examples: Examples) -> np.ndarray:
    """The log odds (features, 2) that the marks ask for a feature's high end, or for its low end.

    Only `look` features can be a look. Their groups are equally likely beforehand.
    """
    columns, stored = examples.columns, examples.stored
    odds = np.full((len(columns), 2), IMPOSSIBLE, np.float32)
    if not stored or "look" not in columns.sets:
        return odds
    run, features = columns.sets["look"]
    whole = np.flatnonzero(~stored.boxed)
    liked = whole < len(examples.liked)
    from_either_end = np.stack([1 - QUANTILE_OF_LEVEL, QUANTILE_OF_LEVEL], axis=1)
    chances = like_chance(from_either_end[..., None], WIDTHS).reshape(256, -1)
    tables = np.log([1 - chances, chances]).astype(np.float32)
    levels = statistics(stored.snapshot).look_levels
    codes = np.array([stored.codes[n]["look"] for n in whole.tolist()], np.uint8)
    codes = codes.reshape(-1, len(levels))
    sums = np.empty((len(levels), tables.shape[2]), np.float32)
    sum_by_level(codes, liked.astype(np.uint8), levels, tables, sums)
    groups = columns.numbering.group_of_feature[columns.numbers[run]]
    prior = 1 / np.bincount(groups)[groups]
    odds[run] = over_widths(sums[features].reshape(len(features), 2, -1), WIDTHS, int(liked.sum()))
    odds[run] += np.log(prior / (2 * prior.sum()))[:, None]
    return odds
