"""From scores to the chance that a photo belongs: a Bayesian logistic curve, fitted to the marks.

Scores are in deviations from the collection's mean. Each mark counts at the score that it gets
when it is left out, because only that is comparable to an unmarked photo's.
"""

from functools import cached_property

import numpy as np

# The prior, as shares of a typical like's score: where the odds are even, and how fast they turn.
BOUNDARY, BOUNDARY_SPREAD, WIDTH = 0.42, 0.25, 0.1
WIDTH_SPREAD = 0.6  # of its logarithm
# Where the ranking is poor, even its best photos are often wrong: a curve's top is one of these.
CEILINGS = np.array([1, 0.4])
# The user is careful, or else gets one mark in ten wrong.
SLIP_RATES, SLIP_ODDS = np.array([0.003, 0.1]), np.array([1, 0.25])
EVIDENCE = 0.6  # marks are not independent, and each helped to score the others
# Chances fade beyond this many times the likes' depth in the ranking. A logistic tail is too
# heavy for a million photos.
REACH, LEAST_DEPTH = 4, 30
NEGLIGIBLE_TAIL, ALWAYS_RANKED = 0.005, 10_000
DOUBT_POWER = 0.7  # below 1, so that some questions also test the curve far from even odds
SETTLED = 0.01  # a photo with less doubt is hardly worth a question
CONTRADICTION = 0.04
ENOUGH_TO_TELL, ENOUGH_TO_CONTRADICT = 3, 10
_KNOTS = 64
_DEEP_STEP = 32


class Curve:
    """`scores` descend, and each stands for `counts` photos. `marks` may have NaN."""

    def __init__(
        self, scores: np.ndarray, counts: np.ndarray, marks: np.ndarray, liked: np.ndarray
    ) -> None:
        self._marks, self._liked = marks, liked
        known = ~np.isnan(marks)
        self.known = int(known.sum())
        likes, unlikes = marks[known & liked], marks[known & ~liked]
        level = max(float(np.median([*likes, scores[:5][-1]])), 0.5)
        if len(unlikes) >= 5:
            # We showed no photo that far down, so the user brought these from elsewhere.
            likes = likes[likes >= np.quantile(unlikes, 0.1)]
        self._boundaries, self._widths, self._ceilings, logs = _prior(level)
        self._knots = np.linspace(scores[-1], scores[0] + 1e-9, _KNOTS)
        curves = self._curves(self._knots)
        nearest = np.rint(np.interp(scores, self._knots, np.arange(_KNOTS))).astype(int)
        # Small sets are sought more often than large ones.
        logs -= np.log(1 + liked.sum() + curves @ np.bincount(nearest, counts, _KNOTS))
        right = np.hstack([self._curves(likes), 1 - self._curves(unlikes)])
        by_rate = [np.log(rate + (1 - 2 * rate) * right).sum(axis=1) for rate in SLIP_RATES]
        logs += EVIDENCE * np.logaddexp.reduce(by_rate + np.log(SLIP_ODDS)[:, None])
        self._posterior = np.exp(logs - np.logaddexp.reduce(logs))
        self._ranks = np.cumsum(counts) - counts
        depths = self._ranks[np.minimum((-scores).searchsorted(-likes), len(scores) - 1)]
        self._reach = REACH * max(LEAST_DEPTH, np.quantile(depths, 0.8) if len(depths) else 0)
        self._chances = np.interp(scores, self._knots, self._posterior @ curves)

    def by_rank(self) -> np.ndarray:
        """They never rise. Ranks beyond them have no chance."""
        chances = self._chances / (1 + (self._ranks / self._reach) ** 2)
        # A million tiny chances are not worth their time.
        so_far = np.cumsum(chances * np.diff(self._ranks, append=self._ranks[-1]))
        enough = so_far.searchsorted((1 - NEGLIGIBLE_TAIL) * so_far[-1])
        end = self._ranks.take(enough + 1, mode="clip")
        ranks = np.arange(int(min(max(end, ALWAYS_RANKED), self._ranks[-1])) + 1.0)
        return np.interp(ranks, self._ranks, chances)

    def contradicted(self) -> np.ndarray:
        """The places of the marks that the others make improbable, the least probable first."""
        if self.known < ENOUGH_TO_CONTRADICT:
            return np.zeros(0, int)
        # A low ceiling would excuse any unlike, the mistaken one included.
        full = self._posterior * (self._ceilings[:, 0] == 1)
        belongs = full @ self._curves(self._marks) / max(full.sum(), 1e-300)
        agreement = np.where(self._liked, belongs, 1 - belongs)
        return np.argsort(agreement)[: np.count_nonzero(agreement < CONTRADICTION)]

    def _curves(self, scores: np.ndarray) -> np.ndarray:
        rising = 0.5 + 0.5 * np.tanh((scores - self._boundaries) / (2 * self._widths))
        return self._ceilings * rising


def _prior(level: float) -> tuple[np.ndarray, ...]:
    """A grid of boundaries, widths and ceilings (curves, 1), and their log weights (curves,)."""
    offsets = 1.2 * np.sinh(np.linspace(-2.6, 2.6, 41))  # close together near the middle
    student = -2.5 * np.log1p(offsets**2 / 4) + np.log(np.gradient(offsets))
    steps = np.linspace(-2.5, 2.5, 7)
    boundaries = level * (BOUNDARY + BOUNDARY_SPREAD * offsets)
    widths = level * WIDTH * np.exp(WIDTH_SPREAD * steps)
    grid = np.meshgrid(boundaries, widths, CEILINGS, indexing="ij")
    logs = np.repeat(student[:, None] - steps**2 / 2, len(CEILINGS))
    return *(each.reshape(-1, 1) for each in grid), logs


class Chances:
    """What follows from the chance at each rank. Ranks beyond `by_rank` have none."""

    def __init__(self, by_rank: np.ndarray, likes: int) -> None:
        self.by_rank, self._likes = by_rank, likes

    def at(self, rank: int) -> float:
        return self.by_rank.item(rank) if rank < len(self.by_rank) else 0.0

    @cached_property
    def cut(self) -> int:
        """How many to take, so that they and the likes have the best expected F1."""
        cuts = _thinned(len(self.by_rank))
        right = np.cumsum(np.append(self._likes, np.add.reduceat(self.by_rank, cuts[:-1])))
        half_f1 = right / (cuts + max(self._likes + right[-1], 1e-9))
        return int(cuts[half_f1.argmax()])

    def doubtful(self, count: int, photos: int) -> np.ndarray:
        """Ascending ranks below `photos`, evenly spaced in the sum of the doubt above them."""
        count, chances = min(count, photos), self.by_rank[:photos]
        edges, steps = _thinned(len(chances)), np.arange(count)
        variances = chances[edges[:-1]] * (1 - chances[edges[:-1]])
        doubts = np.maximum(variances - SETTLED, variances / 100).astype(np.float32)
        doubt = np.cumsum(doubts**DOUBT_POWER * np.diff(edges))
        ranks = edges[doubt.searchsorted((steps + 0.5) / max(count, 1) * doubt[-1:].sum())]
        return np.minimum(np.maximum.accumulate(ranks - steps), photos - count) + steps


def _thinned(count: int) -> np.ndarray:
    """Ranks from 0 to `count`: every one at first, and then every few."""
    exact = np.arange(min(count, ALWAYS_RANKED))
    return np.concatenate([exact, np.arange(ALWAYS_RANKED, count, _DEEP_STEP), [count]])
