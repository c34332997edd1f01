"""The default ranker: kernel ridge regression in a whitened space, then score spreading."""

from dataclasses import dataclass

import numpy as np

from ..values.examples import Examples
from ..values.families import fitted_weights, prior_weights
from .geometry import clusters
from .scoring import Candidates, Fitted, Refinement, Scoring
from .space import SHARPNESS, Points, Space, affinity
from .spreading import graph_size, spread_scores

PHRASE_WEIGHT = 0.1  # score for each standard deviation of fit to the words; a like aims at 1


@dataclass(frozen=True)
class Steps:
    """`benchmarks/steps.py` switches these off in turn, to show what each adds."""

    whitening: float = 1.0
    fit_families: bool = True
    ridge: float = 0.2
    spread: bool = True
    expansion: float = 0.5


def auto(examples: Examples, steps: Steps | None = None) -> Scoring:
    steps = steps or Steps()
    model = _Model(examples, steps)
    graph = graph_size(model.marks)
    family_weights = dict(zip(model.columns.families, model.weights.tolist(), strict=True))
    return Scoring(
        model.score,
        Candidates(model.probes, lambda photos: max(graph * 5 // 2, photos // 450)),
        (Refinement(graph, model.spread),) if model.has_goal and steps.spread else (),
        Fitted(family_weights, example_weights=model.dual_weights),
        model.distances,
        model.columns,
    )


class _Model:
    """Kernel ridge regression on targets 1 (liked) and 0 (unliked), around the words' prior."""

    def __init__(self, examples: Examples, steps: Steps) -> None:
        given, likes = examples.columns, len(examples.liked)
        values = (np.concatenate([examples.liked, examples.unliked]) - given.mean) * given.gain
        self.columns, self.marks = given.balanced(), len(values)
        self.has_goal = bool(likes) or examples.phrase is not None
        self._steps, self._likes = steps, likes
        self._phrase = None if examples.phrase is None else examples.phrase / given.gain
        targets = (np.arange(self.marks) < likes) - self._prior(values)

        # Marks soon settle the broad kind of photo, and then the finer differences matter more.
        whitening = 0.25 + 0.15 * self.marks / (self.marks + 15)
        self._space = Space(self.columns, steps.whitening * whitening)
        self.weights = prior_weights(given)
        if steps.fit_families and likes > 1:
            margins = self._space.margins(values, likes)
            self.weights = fitted_weights(self.weights, margins, likes, self.marks - likes)
        self._examples = self._space.points(values, self.weights)
        self._between = self._examples.cosines(self._examples)
        gram = affinity(self._between) + steps.ridge * np.eye(self.marks)
        self.dual_weights = np.linalg.solve(gram, targets).astype(np.float32)

    def distances(self, values: np.ndarray, others: np.ndarray) -> np.ndarray:
        photos, examples = (self._space.points(each, self.weights) for each in (values, others))
        return np.maximum(1 - photos.cosines(examples), 0)

    def score(self, values: np.ndarray) -> np.ndarray:
        prior = self._prior(values)
        cosines = self._space.points(values, self.weights).cosines(self._examples)
        return (
            prior + affinity(cosines) @ self.dual_weights
            if self.has_goal
            else 1 - cosines.max(axis=1)
        )

    def spread(self, values: np.ndarray, scores: np.ndarray) -> np.ndarray:
        both = zip(self._space.points(values, self.weights), self._examples, strict=True)
        nodes = Points(*map(np.concatenate, both))
        return spread_scores(scores, nodes, self._likes, self._steps.expansion)

    def probes(self) -> np.ndarray:
        """The slope of the score at each cluster of likes."""
        if self._likes:
            liked = self._between[: self._likes]
            mixes = clusters(liked[:, : self._likes]) @ affinity(liked) * self.dual_weights
        elif self.has_goal:
            mixes = affinity(np.zeros((1, self.marks), np.float32)) * self.dual_weights
        else:
            mixes = -np.ones((1, self.marks), np.float32)
        targets = Points(mixes @ self._examples.whole, mixes @ self._examples.damped)
        slopes = SHARPNESS * self._space.slopes(targets, self.weights)
        return slopes if self._phrase is None else slopes + PHRASE_WEIGHT * self._phrase

    def _prior(self, values: np.ndarray) -> np.ndarray | float:
        return 0.0 if self._phrase is None else PHRASE_WEIGHT * (values @ self._phrase)
