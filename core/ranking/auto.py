"""Our ranker: weighted examples in a learned space, then agreement among neighbours."""

from dataclasses import dataclass

import numpy as np

from ..families import prior_weights
from ..selection.examples import Examples
from .evidence import fitted_weights
from .geometry import clusters
from .scoring import Scoring
from .space import Points, Space

MOST_FITTED = 128  # examples that the family weights are fitted on


@dataclass(frozen=True)
class Steps:
    """The method's constants. `benchmarks/steps.py` switches each step off in turn."""

    sharpness: float = 2.5
    ridge: float = 0.2
    whitening: float = 0.25
    late_whitening: float = 0.15
    fit_families: bool = True
    expansion: float = 0.5
    trust: float = 0.9
    decay: float = 0.5
    neighbours: int = 12
    power: float = 1.5
    twin: float = 1.0
    phrase: float = 0.12
    negative: float = 0.0
    node: float = 0.7


def auto(examples: Examples, steps: Steps | None = None) -> Scoring:
    model = _Model(examples, steps or Steps())
    return Scoring(
        model.score,
        probes=model.probes,
        shortlist=lambda photos: max(1024, photos // 256),
        rescore=model.rescore if model.has_goal else None,
        distances=lambda values: 1 - model.cosines(values),
        family_weights=dict(zip(model.columns.families, model.weights.tolist(), strict=True)),
        columns=model.columns,
    )


class _Model:
    def __init__(self, examples: Examples, steps: Steps) -> None:
        given = examples.columns
        self.columns, self._steps = given.balanced(), steps
        self._likes = len(examples.liked)
        self._phrase = None if examples.phrase is None else examples.phrase / given.gain
        self.has_goal = bool(self._likes) or self._phrase is not None
        values = (np.concatenate([examples.liked, examples.unliked]) - given.mean) * given.gain
        self._marks = len(values)
        targets = np.where(np.arange(self._marks) < self._likes, 1, -steps.negative) - self._prior(
            values
        )
        self._space = Space(
            self.columns, steps.whitening + steps.late_whitening * self._marks / (self._marks + 15)
        )
        self.weights = np.array(list(prior_weights(given).values()))
        if steps.fit_families and self._likes > 1:
            together, across = self._space.mean_cosines(values, self._likes)
            self.weights = fitted_weights(together, across, self._likes, self.weights)
        self._examples = self._space.points(values, self.weights)
        self._cosines = self._examples.cosines(self._examples)
        gram = self._kernel(self._cosines) + steps.ridge * np.eye(self._marks)
        self._pulls = np.linalg.solve(gram, targets).astype(np.float32)

    def cosines(self, values: np.ndarray) -> np.ndarray:
        return self._space.points(values, self.weights).cosines(self._examples)

    def score(self, values: np.ndarray) -> np.ndarray:
        if not self.has_goal:
            return 1 - self.cosines(values).max(axis=1)
        return self._prior(values) + self._kernel(self.cosines(values)) @ self._pulls

    def rescore(self, values: np.ndarray, scores: np.ndarray) -> np.ndarray:
        from .kernels import diffuse, nearest_neighbours

        steps = self._steps
        count = min(steps.neighbours, len(scores) // 8)
        if not count or not steps.trust:
            return scores
        points = self._space.points(values, self.weights)
        cosines = points.cosines(points)
        lift = scores - scores[-1]
        E = points.cosines(self._examples)
        twins = np.maximum(E[:, : self._likes].max(axis=1, initial=0), 0) ** 8 * lift * steps.twin
        lift = lift + steps.expansion / max(self._marks, 1) * self._kernel(cosines[:5]).mean(axis=0)
        lift -= lift.min()
        if steps.node:
            cosines = np.block([[cosines, E], [E.T, self._cosines]])
            lift = np.r_[lift, (np.arange(self._marks) < self._likes) * lift.max() * steps.node]
        neighbours = nearest_neighbours(cosines, count)
        links = self._kernel(np.take_along_axis(cosines, neighbours, axis=1))
        trust = steps.trust / (1 + steps.decay * max(self._marks - 1, 0) / 100)
        spread = diffuse(lift**steps.power, neighbours, links, trust, 12)[: len(scores)]
        return scores[-1] + spread ** (1 / steps.power) + twins

    def probes(self) -> np.ndarray:
        if self._likes:
            shares = clusters(self._cosines[: self._likes, : self._likes])
            mixes = (shares @ self._kernel(self._cosines[: self._likes])) * self._pulls
        elif self.has_goal:
            mixes = self._kernel(np.zeros((1, self._marks), np.float32)) * self._pulls
        else:
            mixes = -np.ones((1, self._marks), np.float32)
        targets = Points(mixes @ self._examples.whole, mixes @ self._examples.damped)
        slopes = self._steps.sharpness * self._space.slopes(targets, self.weights)
        return slopes if self._phrase is None else slopes + self._steps.phrase * self._phrase

    def _prior(self, values: np.ndarray) -> np.ndarray | float:
        return 0.0 if self._phrase is None else self._steps.phrase * (values @ self._phrase)

    def _kernel(self, cosines: np.ndarray) -> np.ndarray:
        return np.exp(self._steps.sharpness * (cosines - 1))
