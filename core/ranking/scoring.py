"""What a ranker is, and what it gives back for the three stages of a round."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..values.columns import Columns
from ..values.examples import Examples

Score = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Candidates:
    """Which photos of a large collection are worth an exact score.

    `probes` gives weights (probes, features), such that a good photo has a high dot product with
    one row. `count` says how many candidates to take from so many photos.
    """

    probes: Callable[[], np.ndarray]
    count: Callable[[int], int] = lambda photos: 8192


@dataclass(frozen=True)
class Refinement:
    """`revise` takes the values and scores of the best `count` photos, and gives new scores."""

    count: int
    revise: Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Fitted:
    """What a ranker learned from the examples. It leaves out what it does not have."""

    family_weights: dict[str, float] | None = None
    feature_weights: np.ndarray | None = None  # (features,)
    example_weights: np.ndarray | None = None  # the liked, then the unliked


@dataclass(frozen=True)
class Scoring:
    """`score` maps values (photos, features) to a score each, higher for better.

    Several threads may call it at once. Without `candidates`, it scores every photo. With
    `columns`, every function here works on values read through those.
    """

    score: Score
    candidates: Candidates | None = None
    refinements: tuple[Refinement, ...] = ()
    fitted: Fitted = field(default_factory=Fitted)
    distances: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None  # each with each
    columns: Columns | None = None


@dataclass(frozen=True)
class Ranker:
    name: str
    fit: Callable[[Examples], Score | Scoring]
    takes_words: bool = False  # whether `fit` heeds `Examples.phrase`

    def __call__(self, examples: Examples) -> Scoring:
        result = self.fit(examples)
        return result if isinstance(result, Scoring) else Scoring(result)

    def __str__(self) -> str:
        return self.name
