"""Retrieval measures, and the statistics that compare them over many searches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Each photo of a list, best first: relevant, not relevant, or None when nobody judged it.
Verdicts = Sequence[bool | None]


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
