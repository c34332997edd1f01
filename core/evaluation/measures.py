"""Retrieval measures, and the statistics that compare them over many searches."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Each photo of a list, best first: relevant, not relevant, or None when nobody judged it.
Verdicts = Sequence[bool | None]
RECALLS = [level / 10 for level in range(11)]


class Measures(NamedTuple):
    """Precision, recall and F count the first k photos; average precision, the whole list."""

    precision: float
    recall: float
    f: float
    average_precision: float


MEASURE_TITLES = {
    "precision": "Precision",
    "recall": "Recall",
    "f": "F",
    "average_precision": "Average precision",
}


class Estimate(NamedTuple):
    """A mean, and the half-width of its 95% confidence interval (None from a single value)."""

    mean: float
    margin: float | None

    def text(self, digits: int = 3) -> str:
        margin = "" if self.margin is None else f" ±{self.margin:.{digits}f}"
        return f"{self.mean:.{digits}f}{margin}"

    def __str__(self) -> str:
        return self.text()


def measure(verdicts: Verdicts, relevant: int, k: int) -> Measures:
    """Score a list, out of `relevant` photos to be found. Unjudged photos count as misses."""
    if not relevant:
        return Measures(0.0, 0.0, 0.0, 0.0)
    found = sum(map(bool, verdicts[:k]))
    _, precisions = precision_recall_curve(verdicts, relevant)
    f = 2 * found / (k + relevant)
    return Measures(found / k, found / relevant, f, float(precisions.sum()) / relevant)


def precision_recall_curve(verdicts: Verdicts, relevant: int) -> tuple[np.ndarray, np.ndarray]:
    """The recall and the precision at each relevant photo of the list."""
    places = np.flatnonzero(np.array(verdicts, dtype=bool)) + 1
    found = np.arange(1, len(places) + 1)
    return found / relevant, found / places


def interpolated_precisions(verdicts: Verdicts, relevant: int) -> list[float]:
    """At each of RECALLS, the best precision at that recall or a higher one."""
    recalls, precisions = precision_recall_curve(verdicts, relevant)
    return [float(precisions[recalls >= level - 1e-9].max(initial=0)) for level in RECALLS]


def ndcg(grades: Sequence[int | None], judged: Sequence[int], k: int) -> float:
    """A grade is its gain, as in trec_eval. `judged` has every grade that the query has."""

    def gain(ranked: Sequence[int | None]) -> float:
        return sum((grade or 0) / math.log2(place) for place, grade in enumerate(ranked[:k], 2))

    return gain(grades) / (gain(sorted(judged, reverse=True)) or 1)


def reciprocal_rank(verdicts: Verdicts) -> float:
    return next((1 / place for place, verdict in enumerate(verdicts, 1) if verdict), 0.0)


def bpref(verdicts: Verdicts, relevant: int, irrelevant: int) -> float:
    """How seldom a photo judged not relevant comes before a relevant one."""
    total, misses = 0.0, 0
    for verdict in verdicts:
        misses += verdict is False
        if verdict:
            total += 1 - min(misses, relevant) / (min(relevant, irrelevant) or 1)
    return total / (relevant or 1)


def kappa(ours: Sequence[int], theirs: Sequence[int]) -> float | None:
    """Cohen's. None if chance alone would agree throughout."""
    agreed = float(np.mean(np.equal(ours, theirs)))
    by_chance = sum(ours.count(each) * theirs.count(each) for each in set(ours)) / len(ours) ** 2
    return (agreed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p, corrected for the number of tests by Holm's method."""
    order = np.argsort(p_values)
    corrected = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)[np.argsort(order)].tolist()


def estimate(values: Sequence[float]) -> Estimate:
    """Student's t interval."""
    from scipy.special import stdtrit

    count, mean = len(values), float(np.mean(values))
    if count < 2:
        return Estimate(mean, None)
    return Estimate(mean, float(stdtrit(count - 1, 0.975) * np.std(values, ddof=1) / count**0.5))


class Difference(NamedTuple):
    """By how much one method leads another on the same searches."""

    lead: Estimate
    wins: int
    losses: int
    p_value: float


def paired_test(ours: Sequence[float], theirs: Sequence[float]) -> Difference:
    """Fisher's two-sided randomisation test: exact up to 13 pairs, then 9,999 seeded draws."""
    from scipy.stats import permutation_test

    gaps = np.subtract(ours, theirs)
    p_value = 1.0
    if len(gaps) > 1:
        test = permutation_test((gaps,), np.mean, permutation_type="samples", batch=500, rng=0)
        p_value = float(test.pvalue)
    wins, losses = int((gaps > 0).sum()), int((gaps < 0).sum())
    return Difference(estimate(gaps.tolist()), wins, losses, p_value)
