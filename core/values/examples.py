"""What a selector or a ranker is given, and what a selector gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .columns import Columns


@dataclass(frozen=True)
class Examples:
    """The marked photos' values, a row per photo and a column per feature.

    Each feature is scaled so that the collection spans [0, 1]; an example from outside may lie
    beyond. Constant features are left out. Either matrix may have no rows. Where the query has
    words, `(values - columns.mean) @ phrase` says how well a photo fits them, in standard
    deviations of the collection.
    """

    liked: np.ndarray
    unliked: np.ndarray
    columns: Columns
    phrase: np.ndarray | None = None

    def take(self, places: np.ndarray) -> "Examples":
        """The same examples in fewer features."""
        phrase = None if self.phrase is None else self.phrase[places]
        liked, unliked = self.liked.take(places, axis=1), self.unliked.take(places, axis=1)
        return Examples(liked, unliked, self.columns.take(places), phrase)


class Scored(NamedTuple):
    """One score per feature, higher for better, and the name of the scorer that really ran."""

    scores: np.ndarray
    scorer: str


Selector = Callable[[Examples], np.ndarray | Scored]
