"""What a round selected and fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...features.sets import Box
from ..ranking.scoring import Fitted
from ..threads import single_threaded_blas
from ..values.columns import Codes, Columns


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
    _liked: Sequence[Codes] = field(repr=False)

    @property
    def readings(self) -> dict[str, float]:
        """How far the round trusted each reading of the marks: `whole`, `thing` and `look`."""
        return self._fitted.readings or {"whole": 1.0, "thing": 0.0, "look": 0.0}

    @property
    def reading(self) -> str:
        """The most trusted one."""
        return max(self.readings, key=self.readings.__getitem__)

    @cached_property
    @single_threaded_blas()
    def following(self) -> str:
        """That reading in plain words, such as "dark, blue"."""
        if self._fitted.look_words:
            return (
                ", ".join(self._fitted.look_words()) or "the colours and textures of your examples"
            )
        if self.reading == "thing":
            return (
                "a thing in your examples" if self._liked else "your words, anywhere in the photo"
            )
        return "the whole photo"

    @cached_property
    def liked_boxes(self) -> list[Box | None]:
        """For each liked example as given, the part that the round took; None for all of it."""
        box_of = self._fitted.box_of
        return [box_of(codes) if box_of else None for codes in self._liked]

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
        """The weights that a linear ranker, or a look, gives to selected features."""
        if (weights := self._fitted.feature_weights) is None:
            return None
        pairs = zip(self._columns.names, weights.tolist(), strict=True)
        return {name: weight for name, weight in pairs if weight}

    @property
    def example_weights(self) -> list[float] | None:
        """A kernel ranker's dual weight on each example as given: the liked, then the unliked."""
        weights = self._fitted.example_weights
        return None if weights is None else weights.tolist()

    @cached_property
    def selected(self) -> list[Feature]:
        """The features that the ranker used, best first. Those of a trusted look lead."""
        columns, scores = self._columns, self._scores
        if (look := self.readings["look"]) and self._fitted.feature_weights is not None:
            scores = scores + look**2 * len(scores) * np.abs(self._fitted.feature_weights)
        features = map(Feature, columns.names, columns.family_names, scores.tolist())
        return sorted(features, key=lambda feature: -feature.score)
