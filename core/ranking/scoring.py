"""What a ranker gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..values.columns import Columns
from ..values.examples import Examples

Score = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Scoring:
    """A ranker may return `score` alone; then every photo is scored by it.

    `score` maps values (photos, features) to a score each, higher for better, and may be called
    from several threads at once. `probes` gives rows of weights, such that a good photo has a high
    dot product with one of them: in a large collection, only the best `shortlist` photos by that
    measure are scored. `rescore` may revise the scores of the best `rescored`, given their values,
    best first. With `columns`, all of these work on values read through those.
    """

    score: Score
    probes: Callable[[], np.ndarray] | None = None
    shortlist: Callable[[int], int] = lambda photos: 8192
    rescore: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    rescored: int = 0
    distances: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None  # each with each
    family_weights: dict[str, float] | None = None
    columns: Columns | None = None


Ranker = Callable[[Examples], Score | Scoring]
