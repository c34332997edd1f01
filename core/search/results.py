"""Lazy sequences of hits. Photos are looked up only for the part that is asked for."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import NDArray

from ..library.reading.index_view import IndexView
from ..library.reading.subset import Subset
from ..photos import Example, Photo

if TYPE_CHECKING:
    from .explanation import Explanation
    from .round import Ranking

Nearest = list[tuple[Example, bool, float]]
Top = Callable[[int], tuple[NDArray[np.int64], NDArray[np.floating]]]
_FIRST_BATCH, _LARGEST_BATCH = 64, 4096


class Hit:
    """`stack` holds the photo's copies and its RAW or JPEG twin, if stacks were asked for."""

    __slots__ = ("_listing", "_row", "photo", "score", "stack")

    def __init__(
        self, photo: Photo, score: float, stack: tuple[Photo, ...], listing: "Listing", row: int
    ) -> None:
        self.photo = photo
        self.score = score
        self.stack = stack
        self._listing = listing
        self._row = row

    @property
    def path(self) -> Path:
        return self.photo.path

    @property
    def nearest(self) -> Nearest:
        """Each example, whether it was liked, and its distance from this photo; nearest first."""
        return self._listing.nearest_to(self._row)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and (self.photo, self.score) == (other.photo, other.score)

    def __hash__(self) -> int:
        return hash(self.photo)

    def __repr__(self) -> str:
        return f"Hit({str(self.path)!r}, score={self.score:.4g})"


class Listing(Sequence[Hit]):
    """It keeps its length and order whatever happens to the collection afterwards."""

    def __init__(self, view: IndexView, subset: Subset, length: int) -> None:
        self._view = view
        self._subset = subset
        self._length = length

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        places = range(self._length)[index]
        if isinstance(places, int):
            return self._hits(np.array([places]))[0]
        return self._hits(np.arange(places.start, places.stop, places.step)) if places else []

    def __iter__(self) -> Iterator[Hit]:
        start, batch = 0, _FIRST_BATCH
        while start < self._length:
            yield from self[start : start + batch]
            start, batch = start + batch, min(4 * batch, _LARGEST_BATCH)

    def nearest_to(self, row: int) -> Nearest:
        return []

    @abstractmethod
    def _hits(self, places: NDArray[np.int64]) -> list[Hit]: ...

    def _members(self, groups: NDArray[np.integer]) -> dict[int, list[Photo]]:
        """The photos of each of these groups that has several, in an order free of history."""
        several = np.unique(groups[self._subset.sizes[groups] > 1]).tolist()
        ids = {group: self._subset.members(group) for group in several}
        photos = iter(self._view.photos([file for each in ids.values() for file in each]))

        def precedence(photo: Photo) -> tuple[bool, bool, int, str]:
            # The shorter name is the original's, as against "copy of" and "(2)".
            return photo.format == "raw", photo.offline, len(photo.path.name), photo.relative

        return {
            group: sorted((next(photos) for _ in each), key=precedence)
            for group, each in ids.items()
        }


class FileListing(Listing):
    """Files in a given order."""

    def __init__(self, view: IndexView, subset: Subset, ids: NDArray[np.int64]) -> None:
        super().__init__(view, subset, len(ids))
        self._ids = ids

    def _hits(self, places: NDArray[np.int64]) -> list[Hit]:
        ids = self._ids[places]
        groups = self._subset.groups_of(ids)
        stacks = self._members(groups) if self._subset.stacked else {}
        return [
            Hit(photo, 0.0, tuple(p for p in stacks.get(group, ()) if p != photo), self, group)
            for photo, group in zip(self._view.photos(ids.tolist()), groups.tolist(), strict=True)
        ]


class RowListing(Listing):
    """Matrix rows in an order that is produced on demand, each spread into its files."""

    def __init__(
        self, view: IndexView, subset: Subset, top: Top, length: int, left_out: Sequence[int] = ()
    ) -> None:
        super().__init__(view, subset, length)
        self._top = top
        self._left_out = frozenset(left_out)  # files whose copies are still listed
        self._fewer = subset.groups_of(np.array(left_out, np.int64))
        self._start: tuple[NDArray[np.int64], NDArray[np.floating], NDArray[np.int64]] | None = None

    def _reaching(
        self, place: int
    ) -> tuple[NDArray[np.int64], NDArray[np.floating], NDArray[np.int64]]:
        """Enough of the order: rows, their scores, and the place after each row's last hit."""
        start = self._start
        if start is None or start[2][-1] <= place:
            rows, scores = self._top(max(place + 1, 2 * len(start[0]) if start else 0))
            sizes = np.ones(len(rows), int) if self._subset.stacked else self._subset.sizes[rows]
            for at in np.flatnonzero(np.isin(rows, self._fewer)) if len(self._fewer) else ():
                sizes[at] -= np.count_nonzero(self._fewer == rows[at])
            self._start = start = rows, scores, np.cumsum(sizes)
        return start

    def _hits(self, places: NDArray[np.int64]) -> list[Hit]:
        rows, scores, ends = self._reaching(int(places.max()))
        ranks = ends.searchsorted(places, "right")
        groups = rows[ranks]
        photos = self._view.photos(self._subset.any_member[groups].tolist())
        columns = zip(photos, scores[ranks].tolist(), groups.tolist(), strict=True)
        hits = [Hit(photo, score, (), self, group) for photo, score, group in columns]
        several = self._members(groups)
        for group, members in several.items():
            several[group] = [photo for photo in members if photo.id not in self._left_out]
        for at in np.flatnonzero(self._subset.sizes[groups] > 1).tolist():
            hit, members = hits[at], several[groups.item(at)]
            if self._subset.stacked:
                hit.photo, hit.stack = members[0], tuple(members[1:])
            else:
                hit.photo = members[places[at] - ends[ranks[at]]]  # counted from the end
        return hits


class Results(RowListing):
    """A search's hits, best first."""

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

    def nearest_to(self, row: int) -> Nearest:
        return [(*self._marks[mark], distance) for mark, distance in self._ranking.nearest(row)]
