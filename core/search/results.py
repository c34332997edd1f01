"""A search's hits, best first, and how many of them belong."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ...features.errors import MorelikeError
from ...features.sets import Box
from ..library.reading.index_view import IndexView
from ..library.reading.subset import Subset
from ..photos import Example, Photo
from .listings import Hit, Nearest, RowListing

if TYPE_CHECKING:
    from .explanation import Explanation
    from .ranking import Ranking

Verdict = Literal["no chances", "fits nothing", "cannot tell", "more", "all"]
_FIRST_DEPTH = 4096
_NOTHING_LEFT, _SHARE_LEFT = 1, 0.03  # photos, and of those that are held


class Results(RowListing):
    def __init__(
        self,
        view: IndexView,
        subset: Subset,
        ranking: "Ranking",
        length: int,
        left_out: Sequence[int],
        marks: Sequence[tuple[Example, bool]],
    ) -> None:
        super().__init__(
            view, subset, lambda k: ranking.top(min(k, len(ranking))), length, left_out
        )
        self.explanation: Explanation = ranking.explanation
        self._ranking = ranking
        self._marks = marks
        self._has_copies = not subset.stacked and subset.hits > np.count_nonzero(subset.allowed)

    @cached_property
    def found(self) -> list[Hit]:
        """The first hits: those that probably belong. It may be empty."""
        return self[: self.found_count]

    @cached_property
    def found_count(self) -> int:
        cut = self._ranking.chances.cut
        return int(self._hits_above(np.array([cut]))[0])

    @cached_property
    def expected(self) -> float:
        """How many of all the hits belong: the sum of their chances."""
        return self.expected_after(0)

    def expected_after(self, count: int) -> float:
        """How many belong among the hits that follow the first `count`."""
        chances = self._ranking.chances.by_rank
        if not self._has_copies:
            return float(chances[count : len(self)].sum())
        return float(chances @ np.diff(self._hits_above(np.arange(len(chances) + 1)).clip(count)))

    def expected_outside(self, places: NDArray[np.int64]) -> float:
        """How many belong among the stacks that are not at these places."""
        chances = self._ranking.chances.by_rank[: len(self)]
        return float(chances.sum() - chances[places[places < len(chances)]].sum())

    def doubtful(self, count: int = 20) -> list[Hit]:
        """The hits whose marks would settle the most, best first. No two are copies."""
        if count < 0:
            raise MorelikeError(f"The number of doubtful photos must be 0 or more, not {count}")
        chances, rows = self._ranking.chances, min(len(self._ranking), len(self))
        ranks = chances.doubtful(count, rows)
        if not self._has_copies:
            return self._hits_of(*self._ranking.at(ranks), ranks, np.full(len(ranks), -1))
        places = self._hits_above(ranks)
        places = places[places < len(self)]
        return self._hits(places) if len(places) else []

    @cached_property
    def verdict(self) -> Verdict:
        """Whether `found` can be trusted, and whether more than that is left to find."""
        ranking = self._ranking
        if not ranking.has_chances:
            return "no chances"
        if not ranking.can_tell:
            return "fits nothing" if ranking.fits_nothing else "cannot tell"
        held = self.found_count + sum(liked for _, liked in self._marks)
        left = self.expected_after(self.found_count)
        return "all" if left < max(_NOTHING_LEFT, _SHARE_LEFT * held) else "more"

    @property
    def contradictory(self) -> list[Example]:
        """The examples whose marks the others speak against, the most doubtful first."""
        return [self._marks[place][0] for place in self._ranking.contradicted()]

    def chance_at(self, rank: int) -> float | None:
        return self._ranking.chances.at(rank) if self._ranking.has_chances else None

    def _hits_above(self, ranks: NDArray[np.int64]) -> NDArray[np.int64]:
        """How many hits lie above these ascending ranks of rows. A row's copies are each a hit."""
        if len(self) and len(ranks) and ranks[-1] and self._has_copies:
            ends = self._reaching(min(int(ranks[-1]), len(self)) - 1, rows=True)[2]
            ranks = np.append(0, ends)[np.minimum(ranks, len(ends))]
        return np.minimum(ranks, len(self))

    def nearest_to(self, row: int) -> Nearest:
        return [(*self._marks[mark], distance) for mark, distance in self._ranking.nearest(row)]

    def row_of(self, photo: Photo) -> int | None:
        """The photo's row, if this round had its present content in every set that it used."""
        view, files = self._view, self._view.files
        if photo.catalogue != view.epoch or not view.holds(photo.id):
            return None
        row, used = files.row.item(photo.id), self.explanation.family_weights
        described = all(
            row < matrix.count and row not in matrix.failed
            for matrix in view.snapshot.matrices.values()
            if any(family.name in used for family in matrix.feature_set.families)
        )
        unedited = photo.fingerprint.startswith(f"{files.key.item(photo.id):016x}")
        return row if described and unedited else None

    def places_of_files(self, depth: int) -> NDArray[np.int64]:
        """By file id, the place of its stack: `depth` if that or lower, and -1 if it has none."""
        groups = self._subset.group_of_file
        marked = [e.id for e, _ in self._marks if isinstance(e, Photo) and self.passes_filter(e)]
        by_row = np.full(len(self._subset.allowed), depth if depth < len(self) else -1)
        by_row[groups[marked]] = -1
        rows = self._top(min(depth, len(self)))[0]
        by_row[rows] = np.arange(len(rows))
        return np.append(by_row, -1)[groups]  # the last, for files in no group

    def content_keys(self, count: int) -> NDArray[np.uint64]:
        """Of every file in the first `count` stacks."""
        places = self.places_of_files(count)
        return self._view.files.key[(places >= 0) & (places < count)]

    def places_of_contents(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        """In order, the places of the stacks that hold any of these."""
        wanted, depth = np.isin(self._view.files.key, keys), _FIRST_DEPTH + len(keys)
        while depth in (places := self.places_of_files(depth)[wanted]):
            depth *= 8
        return np.unique(places[places >= 0])

    def with_first(self, places: NDArray[np.int64]) -> Self:
        """The same stacks, with those at these ascending places moved to the front."""
        if not len(places) or places[-1] < len(places):
            return self

        def top(count: int) -> tuple[NDArray[np.int64], NDArray[np.floating]]:
            rows, scores = self._top(max(count, int(places.max(initial=0)) + 1))
            order = np.concatenate([places, np.delete(np.arange(len(rows)), places)])[:count]
            return rows[order], scores[order]

        moved = copy(self)
        moved._top, moved._start = top, None
        return moved

    def box_in(self, row: int) -> Box | None:
        return self._ranking.box(row)

    @property
    def liked_boxes(self) -> dict[Example, Box]:
        """The part that the round took of each liked example, if it followed a thing."""
        liked = (example for example, is_liked in self._marks if is_liked)
        pairs = zip(liked, self.explanation.liked_boxes, strict=True)
        return {example: box for example, box in pairs if box}
