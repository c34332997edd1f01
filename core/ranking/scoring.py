"""What a ranker is, and what it gives back for the three stages of a round."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ...features.sets import Box
from ..library.snapshot import Snapshot
from ..values.columns import Codes, Columns
from ..values.examples import Examples
from .scan import rough_scores

Score = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Candidates:
    """Which photos of a large collection are worth an exact score.

    `rough` gives a quick score for every row, and the best `count` are taken. If there is a
    `closer` score for given rows, it chooses them from a few times as many.
    """

    rough: Callable[[Snapshot], np.ndarray]
    count: int = 8192
    closer: Callable[[Snapshot], Score] | None = None

    @classmethod
    def along(cls, columns: Columns, probes: Callable[[], np.ndarray]) -> Self:
        """A good photo has a high dot product with one row of the weights (probes, features)."""
        return cls(lambda snapshot: rough_scores(snapshot, columns, probes()))


@dataclass(frozen=True)
class Refinement:
    """`revise` takes the best `count` photos, as `score` does, and their scores."""

    count: int
    revise: Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Fitted:
    """What a ranker learned from the examples. It leaves out what it does not have."""

    family_weights: dict[str, float] | None = None
    feature_weights: np.ndarray | None = None  # (features,)
    example_weights: np.ndarray | None = None  # the liked, then the unliked
    readings: dict[str, float] | None = None  # how far it trusts each of READINGS
    look_words: Callable[[], list[str]] | None = None
    box_of: Callable[[Codes], Box | None] | None = None  # where a photo matches


@dataclass(frozen=True)
class Scoring:
    """`score` maps values (photos, features) to a score each, higher for better.

    Several threads may call it at once. Without `candidates`, it scores every photo. With
    `takes_rows`, it gets the photos' rows in place of their values.

    Hits have chances if there is `left_out`. It gives each example the score that it would have
    if it were not marked, or NaN; those scores are in deviations from the collection's mean.
    """

    score: Score
    candidates: Candidates | None = None
    refinements: tuple[Refinement, ...] = ()
    fitted: Fitted = field(default_factory=Fitted)
    distances: Callable[[Codes], np.ndarray] | None = None  # from a photo to each example
    takes_rows: bool = False
    left_out: Callable[[], np.ndarray] | None = None


@dataclass(frozen=True)
class Ranker:
    name: str
    fit: Callable[[Examples], Score | Scoring]
    takes_words: bool = False  # whether `fit` heeds `Examples.phrase`
    takes_parts: bool = False  # if not, a box is cut out of its picture

    def __call__(self, examples: Examples) -> Scoring:
        result = self.fit(examples)
        return result if isinstance(result, Scoring) else Scoring(result)

    def __str__(self) -> str:
        return self.name
