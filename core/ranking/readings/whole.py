"""The whole photo: kernel ridge regression on a weighted mean of the families' cosines."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ...library.snapshot import Snapshot
from ...values.columns import Columns
from ...values.examples import Examples, Stored
from ...values.families import fitted_weights, is_leading, prior_weights, stated_priors
from ...values.statistics import matrices_of, statistics
from ..geometry import clusters
from ..space import SHARPNESS, Points, Space, affinity
from .folds import Folds, Trials
from .steps import Steps

PHRASE_WEIGHT = 0.1  # score for each standard deviation of fit to the words; a like aims at 1
AGREEMENT_NEIGHBOURS = 5
USUAL_AGREEMENT = 0.45
OUTRANKED = 0.5

_agreements: "WeakKeyDictionary[Snapshot, dict[str, float]]" = WeakKeyDictionary()
_plain: "WeakKeyDictionary[Columns, tuple[Space, np.ndarray, Points]]" = WeakKeyDictionary()


class WholeReading:
    """Targets are 1 (liked) and 0 (unliked), around the words' prior. It takes balanced values."""

    def __init__(self, examples: Examples, steps: Steps) -> None:
        given, likes, stored = examples.columns, len(examples.liked), examples.stored
        values = (np.concatenate([examples.liked, examples.unliked]) - given.mean) * given.gain
        marks, liked = len(values), np.arange(len(values)) < likes
        self.columns, self.has_goal = given.balanced(), bool(likes) or examples.phrase is not None
        self._matrices = matrices_of(stored.snapshot) if stored else {}
        self._likes, self._ridge = likes, steps.ridge
        self._phrase = None if examples.phrase is None else examples.phrase / given.gain
        self._targets = liked - self._prior(values)
        # An unliked box says nothing against the rest of its picture.
        self._usable = liked | ~stored.boxed if stored else np.ones(marks, bool)
        # Marks soon settle the broad kind of photo, and then the finer differences matter more.
        whitening = _whitening(given) + steps.growth * marks / (marks + 15)
        self._space = Space(self.columns, steps.whitening * whitening)
        self.weights = _weights(given, stored.snapshot if stored and steps.agreement else None)
        if steps.fit_families and likes > 1:
            margins = self._space.margins(values[self._usable], likes)
            self.weights = fitted_weights(self.weights, margins, likes, marks - likes)
        self.examples = self.points(values)
        self._between = self.examples.cosines(self.examples)
        gram = affinity(self._between) * np.outer(self._usable, self._usable)
        self._gram = gram = gram + steps.ridge * np.eye(marks)
        self.dual_weights = np.linalg.solve(gram, self._targets * self._usable).astype(np.float32)

    def values_of(self, rows: np.ndarray) -> np.ndarray:
        return self.columns.stored_values(self._matrices, rows)

    def points(self, values: np.ndarray) -> Points:
        return self._space.points(values, self.weights)

    def score(self, values: np.ndarray) -> np.ndarray:
        prior, cosines = self._prior(values), self.points(values).cosines(self.examples)
        if self.has_goal:
            return prior + affinity(cosines) @ self.dual_weights
        return 1 - cosines[:, self._usable].max(axis=1, initial=-1)

    def left_out(self) -> np.ndarray:
        """Each mark's score by a fit on the others, in closed form."""
        liked = np.arange(len(self._gram)) < self._likes
        return liked - self.dual_weights / np.linalg.inv(self._gram).diagonal()

    def trials(self, folds: Folds, stored: Stored, sample: np.ndarray) -> Trials:
        """In all the features, at their prior weights: the marks left out helped to choose ours."""
        columns, at = stored.columns.balanced(), folds.places
        if stored.columns not in _plain:
            space, weights = Space(columns, _whitening(columns)), _weights(columns, stored.snapshot)
            values = columns.stored_values(matrices_of(stored.snapshot), sample)
            _plain[stored.columns] = space, weights, space.points(values, weights)
        space, weights, of_sample = _plain[stored.columns]
        marks = space.points(columns.values([stored.codes[n] for n in at]), weights)
        gram = affinity(marks.cosines(marks))
        duals = folds.ridge(gram, self._targets[at], self._ridge, self._usable[at])
        return Trials(duals @ gram, duals @ affinity(marks.cosines(of_sample)))

    @cached_property
    def probes(self) -> np.ndarray:
        """The slope of the score at each cluster of likes."""
        marks = len(self.dual_weights)
        if self._likes:
            liked = self._between[: self._likes]
            mixes = clusters(liked[:, : self._likes]) @ affinity(liked) * self.dual_weights
        elif self.has_goal:
            mixes = affinity(np.zeros((1, marks), np.float32)) * self.dual_weights
        else:
            mixes = -np.ones((1, marks), np.float32)
        targets = Points(mixes @ self.examples.whole, mixes @ self.examples.damped)
        slopes = SHARPNESS * self._space.slopes(targets, self.weights)
        return slopes if self._phrase is None else slopes + PHRASE_WEIGHT * self._phrase

    def _prior(self, values: np.ndarray) -> np.ndarray:
        if self._phrase is None:
            return np.zeros(len(values), np.float32)
        return PHRASE_WEIGHT * (values @ self._phrase)


def _whitening(columns: Columns) -> np.ndarray:
    """A leading family's principal components are often the very kinds that people look for."""
    return np.where(is_leading(columns), 0.13, 0.35)


def _weights(columns: Columns, snapshot: Snapshot | None) -> np.ndarray:
    known = _agreement(snapshot) if snapshot else {}
    gains = np.array([known.get(name, 1) ** 2 for name in columns.families], float)
    # Beside a better network, another mostly repeats it, however well they agree.
    gains = np.where(stated_priors(columns) < 1, gains, np.where(is_leading(columns), 1, OUTRANKED))
    weights = prior_weights(columns) * gains
    return weights / weights.sum()


def _agreement(snapshot: Snapshot) -> dict[str, float]:
    """For each lesser family, how well it agrees with a leading one on which photos are alike.

    Aerial photos of one kind share colour and texture, and pets of one breed do not. 1 is usual.
    """
    if snapshot not in _agreements:
        known, found = statistics(snapshot), {}
        columns = known.columns(known.families(None)).balanced()
        rows, leading = known.small_sample(columns.sets), is_leading(columns)
        if leading.any() and len(rows) > 10 * AGREEMENT_NEIGHBOURS:
            values = columns.stored_values(matrices_of(snapshot), rows)
            cosines = Space(columns, _whitening(columns)).family_cosines(values)
            first = int(leading.argmax())
            others = cosines[first] - 2 * np.eye(len(rows), dtype=np.float32)
            nearest = np.argpartition(others, -AGREEMENT_NEIGHBOURS)[:, -AGREEMENT_NEIGHBOURS:]
            means = np.array([np.take_along_axis(each, nearest, 1).mean() for each in cosines])
            shares = np.clip(means / max(means[first], 1e-6) / USUAL_AGREEMENT, 0.3, 1.5)
            found = dict(zip(columns.families, np.where(leading, 1, shares).tolist(), strict=True))
        _agreements[snapshot] = found
    return _agreements[snapshot]
