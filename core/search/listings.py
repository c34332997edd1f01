"""Lazy sequences of hits. Photos are looked up only for the part that is asked for."""

from abc import abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from ...features.sets import Box
from ..library.reading.index_view import IndexView
from ..library.reading.subset import Subset
from ..photos import Example, Photo
from ..text import readable

Nearest = list[tuple[Example, bool, float]]
Top = Callable[[int], tuple[NDArray[np.int64], NDArray[np.floating]]]
_FIRST_BATCH, _LARGEST_BATCH = 64, 4096
_SHOWN_IN_NOTEBOOKS = 20
_RECORDED = ("relative", "taken", "camera", "width", "height", "format")


class Hit:
    """`stack` holds the photo's copies and the rest of its shot, if stacks were asked for."""

    __slots__ = ("_listing", "_rank", "_row", "photo", "score", "stack")

    def __init__(
        self,
        photo: Photo,
        score: float,
        stack: tuple[Photo, ...],
        listing: "Listing",
        row: int,
        rank: int = 0,  # of its row
    ) -> None:
        self.photo = photo
        self.score = score
        self.stack = stack
        self._listing = listing
        self._row, self._rank = row, rank

    @property
    def path(self) -> Path:
        return self.photo.path

    @property
    def nearest(self) -> Nearest:
        """Each example, whether it was liked, and its distance from this photo; nearest first."""
        return self._listing.nearest_to(self._row)

    @property
    def box(self) -> Box | None:
        """Where it matched: left, top, right and bottom, as fractions. None if all of it did."""
        return self._listing.box_in(self._row)

    @property
    def chance(self) -> float | None:
        """That it belongs, from 0 to 1. None if the method gives no chances."""
        return self._listing.chance_at(self._rank)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and (self.photo, self.score) == (other.photo, other.score)

    def __hash__(self) -> int:
        return hash(self.photo)

    def _repr_html_(self) -> str:
        jpeg = b64encode(self._listing.thumbnail_of(self.photo))
        name = readable(self.photo.relative)
        return (
            '<figure style="display:inline-block;margin:2px;font-size:small">'
            f'<img src="data:image/jpeg;base64,{jpeg.decode()}" style="height:120px" '
            f'alt="{escape(name)}" title="{escape(name)}">'
            f"<figcaption>{self.score:.3f}</figcaption></figure>"
        )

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

    def records(self, count: int | None = None) -> list[dict[str, object]]:
        """The first hits, or all, as `pandas.DataFrame` takes them."""
        return [
            {"rank": rank, "path": str(hit.path), "score": hit.score, "chance": hit.chance}
            | {name: getattr(hit.photo, name) for name in _RECORDED}
            for rank, hit in enumerate(islice(self, count), 1)
        ]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} hits>"

    def _repr_html_(self) -> str:
        figures = "".join(hit._repr_html_() for hit in self[:_SHOWN_IN_NOTEBOOKS])
        return f"<div>{figures}</div><p>{min(len(self), _SHOWN_IN_NOTEBOOKS)} of {len(self):,}</p>"

    def thumbnail_of(self, photo: Photo) -> bytes:
        return self._view.thumbnail(photo)

    def nearest_to(self, row: int) -> Nearest:
        return []

    def passes_filter(self, photo: Photo) -> bool:
        """Whether the photo was there, and passed the filter, when this was listed."""
        passes = self._subset.passes
        known = photo.catalogue == self._view.epoch and photo.id < len(passes)
        return known and bool(passes[photo.id])

    def box_in(self, row: int) -> Box | None:
        return None

    def chance_at(self, rank: int) -> float | None:
        return None

    @abstractmethod
    def _hits(self, places: NDArray[np.int64]) -> list[Hit]: ...

    def _members(self, groups: NDArray[np.integer]) -> dict[int, list[Photo]]:
        """The photos of each of these groups that has several, in an order free of history."""
        several = np.unique(groups[self._subset.sizes[groups] > 1]).tolist()
        ids = {group: self._subset.members(group) for group in several}
        photos = iter(self._view.photos([file for each in ids.values() for file in each]))

        def precedence(group: int, photo: Photo) -> tuple[bool, bool, bool, int, str]:
            # The shorter name is the original's, as against "copy of" and "(2)".
            name = (len(photo.path.name), photo.relative)
            return photo.row != group, photo.offline, photo.format == "raw", *name

        return {
            group: sorted((next(photos) for _ in each), key=partial(precedence, group))
            for group, each in ids.items()
        }


class FileListing(Listing):
    """Files in a given order."""

    def __init__(self, view: IndexView, subset: Subset, ids: NDArray[np.int64]) -> None:
        super().__init__(view, subset, len(ids))
        self._ids = ids

    def days(self) -> tuple[NDArray[np.datetime64], NDArray[np.int64]]:
        """The day of each run of hits, and how many hits it has."""
        days = self._view.files.date[self._ids].astype("datetime64[s]").astype("datetime64[D]")
        starts = np.flatnonzero(np.append(len(days) > 0, days[1:] != days[:-1]))
        return days[starts], np.diff(starts, append=len(days))

    def place_of(self, photo: Photo) -> int | None:
        """Of the photo's hit, or of its stack's."""
        if not self.passes_filter(photo):
            return None
        groups = self._subset.group_of_file
        same = (
            groups[self._ids] == groups[photo.id] if self._subset.stacked else self._ids == photo.id
        )
        return int(same.argmax())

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

    def after(self, earlier: "RowListing") -> "RowListing | None":
        """The same stacks, with an earlier listing's in their old places. None if one is gone."""
        first, keys = earlier._top(len(earlier))[0], self._view.snapshot.keys
        rows = self._top(len(self))[0]
        is_new = ~np.isin(rows, first)
        if np.count_nonzero(~is_new) < len(first) or not np.array_equal(
            keys[first], earlier._view.snapshot.keys[first]
        ):
            return None
        rows = np.concatenate([first, rows[is_new]])
        return RowListing(self._view, self._subset, lambda k: (rows[:k], np.zeros(k)), len(self))

    def _reaching(
        self, place: int, rows: bool = False
    ) -> tuple[NDArray[np.int64], NDArray[np.floating], NDArray[np.int64]]:
        """Enough of the order: rows, their scores, and the place after each row's last hit.

        `place` counts hits, or else `rows`.
        """
        start = self._start
        if start is None or (len(start[0]) if rows else start[2][-1]) <= place:
            order, scores = self._top(max(place + 1, 2 * len(start[0]) if start else 0))
            sizes = np.ones(len(order), int) if self._subset.stacked else self._subset.sizes[order]
            for at in np.flatnonzero(np.isin(order, self._fewer)) if len(self._fewer) else ():
                sizes[at] -= np.count_nonzero(self._fewer == order[at])
            self._start = start = order, scores, np.cumsum(sizes)
        return start

    def _hits(self, places: NDArray[np.int64]) -> list[Hit]:
        rows, scores, ends = self._reaching(int(places.max()))
        ranks = ends.searchsorted(places, "right")
        return self._hits_of(rows[ranks], scores[ranks], ranks, places - ends[ranks])

    def _hits_of(
        self,
        groups: NDArray[np.int64],
        scores: NDArray[np.floating],
        ranks: NDArray[np.int64],
        from_last: NDArray[np.int64],  # which of its row's files each hit is: -1 for the last
    ) -> list[Hit]:
        photos = self._view.photos(self._subset.any_member[groups].tolist())
        columns = zip(photos, scores.tolist(), groups.tolist(), ranks.tolist(), strict=True)
        hits = [Hit(photo, score, (), self, group, rank) for photo, score, group, rank in columns]
        several = self._members(groups)
        for group, members in several.items():
            several[group] = [photo for photo in members if photo.id not in self._left_out]
        for at in np.flatnonzero(self._subset.sizes[groups] > 1).tolist():
            hit, members = hits[at], several[groups.item(at)]
            if self._subset.stacked:
                hit.photo, hit.stack = members[0], tuple(members[1:])
            else:
                hit.photo = members[from_last[at]]
        return hits
