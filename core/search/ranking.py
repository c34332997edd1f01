"""What a round gives: the order of the rows, the reasons for it, and where the right ones end."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...features.errors import MorelikeError
from ...features.sets import Box
from ..library.snapshot import Snapshot
from ..ranking.chances import ENOUGH_TO_TELL, Chances, Curve
from ..ranking.geometry import rms_distances
from ..ranking.order import Order
from ..ranking.scoring import Scoring
from ..threads import single_threaded_blas
from ..values.columns import Codes, Columns
from .explanation import Explanation
from .likeness import resembles_nothing

BEST_ROWS = 48  # those that must resemble the query
UNFITTING = 0.05  # what is left of the chances if they do not
LARGE_SET = 0.05  # with this chance halfway down the candidates, the set may reach beyond them


class Ranking(Order):
    def __init__(
        self,
        snapshot: Snapshot,
        columns: Columns,
        scoring: Scoring,
        allowed: np.ndarray,
        examples: tuple[Sequence[Codes], Sequence[Codes]],  # the liked and the unliked
        phrases: Sequence[str],  # the liked ones
        order: Sequence[int],  # in which the ranker got the examples
        explanation: Explanation,
    ) -> None:
        super().__init__(snapshot, columns, scoring, allowed)
        self.explanation, self.has_chances = explanation, scoring.left_out is not None
        self._snapshot, self._columns, self._scoring = snapshot, columns, scoring
        self._like, self._marked = examples[0], [*examples[0], *examples[1]]
        self._phrases, self._as_given = phrases, np.argsort(order)

    def nearest(self, row: int) -> list[tuple[int, float]]:
        """Each example's place among the liked, then the unliked, and its distance from a row."""
        if self._scoring.distances:
            distances = self._scoring.distances(self._codes(row))[self._as_given]
        else:
            values = self._columns.values([self._codes(row), *self._marked])
            distances = rms_distances(values[:1], values[1:])[0]
        return sorted(enumerate(distances.tolist()), key=lambda pair: pair[1])

    def box(self, row: int) -> Box | None:
        """Where a row's photo matched, if the round followed a thing."""
        box_of = self._scoring.fitted.box_of
        return box_of(self._codes(row)) if box_of else None

    @cached_property
    def chances(self) -> Chances:
        by_rank = self._curve.by_rank() if self._curve else np.zeros(0)
        return Chances(UNFITTING * by_rank if self.fits_nothing else by_rank, len(self._like))

    @property
    def can_tell(self) -> bool:
        """Whether the chances rest on marks. Otherwise they are a guess."""
        return self._curve.known >= ENOUGH_TO_TELL if self._curve else not len(self)

    @cached_property
    def fits_nothing(self) -> bool:
        if self.can_tell or self.explanation.reading == "look":
            return False
        return resembles_nothing(self._snapshot, self.top(BEST_ROWS)[0], self._like, self._phrases)

    def contradicted(self) -> list[int]:
        """Places among the liked, then the unliked."""
        return self._curve.contradicted().tolist() if self._curve else []

    @cached_property
    @single_threaded_blas()
    def _curve(self) -> Curve | None:
        if self._scoring.left_out is None:
            raise MorelikeError(
                f"The ranker '{self.explanation.ranker}' gives no chances, so it cannot tell "
                "where the right photos end. Use the method 'auto'."
            )
        if not len(self) or not (self._like or self._phrases):
            return None
        marks = self._scoring.left_out()[self._as_given]
        liked = np.arange(len(marks)) < len(self._like)
        curve = Curve(*self.profile(False), marks, liked)
        if len(chances := curve.by_rank()) < len(self) and chances[len(chances) // 2] > LARGE_SET:
            return Curve(*self.profile(True), marks, liked)
        return curve

    def _codes(self, row: int) -> Codes:
        matrices = self._snapshot.matrices.items()
        return {name: each.rows[row] for name, each in matrices if row < each.count}
