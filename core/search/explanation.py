"""What a round selected and fitted."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..ranking.scoring import Fitted
from ..values.columns import Columns


class Feature(NamedTuple):
    name: str
    family: str
    score: float


@dataclass(frozen=True, eq=False)
class Explanation:
    method: str
    selector: str  # the scorer that ran, which may be a fallback of the one asked for
    ranker: str
    considered: int  # how many features the selector chose from
    notices: list[str]
    _fitted: Fitted = field(repr=False)
    _columns: Columns = field(repr=False)
    _scores: np.ndarray = field(repr=False)

    @property
    def family_weights(self) -> dict[str, float]:
        """As the ranker fitted them, or else each family's share of the selected features."""
        columns = self._columns
        return self._fitted.family_weights or {
            family: (run.stop - run.start) / len(columns)
            for family, run in columns.families.items()
        }

    @property
    def feature_weights(self) -> dict[str, float] | None:
        """A linear ranker's weight on each selected feature."""
        weights = self._fitted.feature_weights
        return (
            None
            if weights is None
            else dict(zip(self._columns.names, weights.tolist(), strict=True))
        )

    @property
    def example_weights(self) -> list[float] | None:
        """A kernel ranker's dual weight on each example as given: the liked, then the unliked."""
        weights = self._fitted.example_weights
        return None if weights is None else weights.tolist()

    @cached_property
    def selected(self) -> list[Feature]:
        """The features that the ranker used, best first."""
        columns = self._columns
        features = map(Feature, columns.names, columns.family_names, self._scores.tolist())
        return sorted(features, key=lambda feature: -feature.score)
