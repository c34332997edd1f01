"""What a round did, for whoever wants to know why."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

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
    family_weights: dict[str, float]
    considered: int  # how many features the selector chose from
    notices: list[str]
    _columns: Columns = field(repr=False)
    _scores: np.ndarray = field(repr=False)

    @cached_property
    def selected(self) -> list[Feature]:
        """The features that the ranker used, best first."""
        columns = self._columns
        features = map(Feature, columns.names, columns.family_names, self._scores.tolist())
        return sorted(features, key=lambda feature: -feature.score)
