"""What a selector or a ranker is given, and what a selector gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..library.snapshot import Snapshot
from .columns import BoxCodes, Codes, Columns


@dataclass(frozen=True)
class Stored:
    """What lies behind the examples' values, for selectors and rankers that need more."""

    snapshot: Snapshot
    columns: Columns  # before selection
    codes: Sequence[Codes]  # the liked, then the unliked
    part_sets: Sequence[str] = ()  # the sets in use that have parts
    phrase: np.ndarray | None = None  # the liked words, as weights on the codes of `words`
    follow: str | None = None

    @cached_property
    def boxed(self) -> np.ndarray:
        return np.array([isinstance(each, BoxCodes) for each in self.codes], bool)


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
    stored: Stored | None = None
    look_odds: np.ndarray | None = None  # as the selector gave them

    def take(self, places: np.ndarray) -> "Examples":
        """The same examples in fewer features."""
        phrase = None if self.phrase is None else self.phrase[places]
        liked, unliked = self.liked.take(places, axis=1), self.unliked.take(places, axis=1)
        odds = None if self.look_odds is None else self.look_odds[places]
        return Examples(liked, unliked, self.columns.take(places), phrase, self.stored, odds)


class Scored(NamedTuple):
    """One score per feature, higher for better, and the name of the scorer that really ran."""

    scores: np.ndarray
    scorer: str
    # The log odds (features, 2) that the user wants a feature's high end, or its low end.
    look_odds: np.ndarray | None = None


Selector = Callable[[Examples], np.ndarray | Scored]
