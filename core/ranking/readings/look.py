"""The look of the photo: a one-sided distance in the few features that the selector found."""

import numpy as np

from ....features.look.descriptors import HUES, descriptors
from ...values.examples import Examples, Stored
from ...values.gather import sum_by_code
from ...values.likelihood import log_sum_exp, softmax
from ...values.quantiles import SCORE_OF_LEVEL
from ...values.statistics import statistics
from .folds import standardised

FEATURES = 128
RIDGE = 0.5
MOST_WORDS = 2
EXTREME = 0.8  # the quantile from which a word fits


class LookReading:
    """A weighted sum of normal scores, so that darker than the dark examples is no worse."""

    def __init__(
        self, examples: Examples, stored: Stored, odds: np.ndarray, sample: np.ndarray
    ) -> None:
        known, (run, in_matrix) = statistics(stored.snapshot), examples.columns.sets["look"]
        odds, marks = odds[run], len(stored.codes)
        self.evidence = float(log_sum_exp(odds.ravel()))
        best = np.sort(np.argsort(-odds.max(axis=1), kind="stable")[:FEATURES])
        self.places, self._features = run.start + best, in_matrix[best].astype(np.intp)
        self._matrix, self._sample = known.matrices["look"], sample
        signs = np.where(odds[best, 0] >= odds[best, 1], 1, -1)
        scores = SCORE_OF_LEVEL[known.look_levels[self._features]].astype(np.float32)
        # Marks that we chose to show repeat each other, so many say less than their number.
        shares = softmax(odds[best].max(axis=1) / np.sqrt(max(marks, 3) / 3))
        self.weights = signs * shares
        marked = np.array([codes["look"] for codes in stored.codes])[:, self._features]
        self._marked = scores[np.arange(len(scores)), marked]
        self._own_pull = np.zeros(marks)
        if len(examples.liked) and len(examples.unliked):
            self._correct(self._marked, np.arange(marks) < len(examples.liked), shares)
        self._terms = (scores * self.weights[:, None]).astype(np.float32)
        self._of_sample = self._sum(sample)

    def score(self, rows: np.ndarray) -> np.ndarray:
        return standardised(self._sum(rows), self._of_sample)

    def left_out(self) -> np.ndarray:
        """Each mark's score without its own pull on the correction."""
        return standardised(self._marked @ self.weights - self._own_pull, self._of_sample)

    def words(self) -> list[str]:
        """Plain words for what the sample's best photos have in common. There may be none."""
        if not self._matrix.feature_set.extractor:  # another recipe's features lie elsewhere
            return []
        words, weights = descriptors()
        measures = weights @ self._matrix.rows[self._sample].T.astype(np.float32)
        best = np.argsort(-self._of_sample)[: max(len(self._sample) // 25, 3)]
        quantiles = (measures[:, None] < measures[:, best, None]).mean(axis=(1, 2))
        if quantiles[[words.index(hue) for hue in HUES]].max() >= EXTREME:  # which says it better
            quantiles[[words.index("warm"), words.index("cool")]] = 0
        order = np.argsort(-quantiles, kind="stable")[:MOST_WORDS]
        # A second word must be nearly as extreme as the first.
        least = max(EXTREME, 1 - 3 * (1 - quantiles[order[0]]))
        return [words[at] for at in sorted(order) if quantiles[at] >= least]

    def _sum(self, rows: np.ndarray) -> np.ndarray:
        sums = np.empty(len(rows))
        sum_by_code(self._matrix.rows, rows, self._features, self._terms, sums)
        return sums

    def _correct(self, marked: np.ndarray, liked: np.ndarray, shares: np.ndarray) -> None:
        """Ridge regression on what the weighted sum leaves unexplained."""
        marked, targets = marked - marked.mean(axis=0), liked - liked.mean()
        sums, scaled = marked @ self.weights, marked * np.sqrt(shares)
        slope = max(sums @ targets / (sums @ sums + 1e-9), 0.1)
        system = scaled.T @ scaled + RIDGE * np.eye(len(shares))
        solver, unexplained = np.linalg.solve(system, scaled.T), targets - slope * sums
        correction, leverage = solver @ unexplained, np.vecdot(scaled, solver.T)
        self._own_pull = (unexplained - scaled @ correction) * leverage / (1 - leverage)
        self.weights = slope * self.weights + correction * np.sqrt(shares)
