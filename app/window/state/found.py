"""What counts as found: the likes, and the results above the line."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ....core import Hit, Photo, Results
from ....core.work import Search
from .paging import PhotoOrPicture, read_entries
from .selection import Selection

FIRST_LOOK = 4096  # How far down the ranking a newly marked photo is sought at first.


class Line(NamedTuple):
    """The fields of a `Search` that say where the user put the line. Both None if they did not."""

    cutoff: int | None = None
    included: str | None = None

    @classmethod
    def of(cls, search: Search) -> Self:
        return cls(search.cutoff, search.included)


class _Chosen(NamedTuple):
    search: Search
    tiles: Selection
    likes_without_tile: list[Photo]


class FoundPhotos:
    """The tiles of a round: perhaps its liked photos, then every result.

    The chances place the line until the user does. From then on the results that they put above
    it lead, so a new order lets none in and drops none.
    """

    def __init__(
        self, results: Results, search: Search, line: Line, show_liked: bool | None = None
    ) -> None:
        self.ranked, self.line, self.verdict = results, line, results.verdict
        self._round = search
        above = np.arange(results.found_count if self.verdict in ("more", "all") else 0)
        if line.included is not None:
            above = results.places_of_contents(_decoded(line.included))
        elif line.cutoff is not None:  # as 0.1.0 stored it
            above = np.arange(min(line.cutoff, len(results)))
        self.results, self.cutoff, self._first = results.with_first(above), len(above), above
        if show_liked is None:  # A finished search opens on what it found.
            show_liked = self.verdict == "all" and not self.cutoff and len(results) > 0
        self.liked = self._likes(search) if show_liked else []
        self._ranks: dict[Photo, int | None] = {p: rank for rank, p in enumerate(self.liked)}
        self._last: _Chosen | None = None
        self._below: float | None = None  # How many are expected below the line.

    def __len__(self) -> int:
        return len(self.liked) + len(self.results)

    def __getitem__(self, ranks: slice) -> list[Hit | PhotoOrPicture]:
        start, stop = (max(0, end - len(self.liked)) for end in (ranks.start, ranks.stop))
        return [*self.liked[ranks], *self.results[start:stop]]

    @property
    def has_line(self) -> bool:
        return self.verdict in ("more", "all") or self.line != Line()

    def move_line(self, rank: int) -> Line:
        """Put the line before this tile."""
        count = min(max(rank - len(self.liked), 0), len(self.results))
        shown, inside = map(self.results.content_keys, (self.cutoff, count))
        hidden = np.setdiff1d(_decoded(self.line.included), shown)  # By a filter, just now.
        self.line = Line(count, _encoded(np.union1d(hidden, inside)))
        self.cutoff, self._last, self._below = count, None, None
        return self.line

    def count(self, search: Search) -> int:
        """How many `entries` there are."""
        chosen = self._chosen(search)
        return len(chosen.likes_without_tile) + len(chosen.tiles)

    def entries(self, search: Search) -> Iterator[Hit | Photo]:
        """All that is found with these marks. Iterate off the GUI thread."""
        chosen = self._chosen(search)
        return chain(chosen.likes_without_tile, read_entries(self, chosen.tiles))

    def more_to_find(self, search: Search) -> int:
        """About how many belong below the line. 0 if that is probably all."""
        if self.verdict == "all" and self.line == Line():
            return 0
        line = len(self.liked) + self.cutoff
        taken = sum(rank >= line for rank in self._ranks_of(search.like))
        if self._below is None:
            others = np.delete(np.arange(self.cutoff), self._first[self._first < self.cutoff])
            self._below = self.ranked.expected_outside(
                np.append(self._first, others)[: self.cutoff]
            )
        more = self._below - taken
        return 0 if self.verdict == "all" and more < 1 else max(1, round(more))

    def selection(self, search: Search) -> Selection:
        """The tiles that are liked now, and the results down to the line but the unliked."""
        return self._chosen(search).tiles

    def _chosen(self, search: Search) -> _Chosen:
        """It is kept, because every command asks after every change."""
        if (last := self._last) is None or last.search is not search:
            chosen = np.zeros(len(self), bool)
            chosen[len(self.liked) : len(self.liked) + self.cutoff] = True
            chosen[self._ranks_of(search.unlike)] = False
            chosen[self._ranks_of(search.like)] = True
            without_tile = [p for p in self._likes(search) if self._ranks.get(p) is None]
            last = self._last = _Chosen(search, Selection.of(chosen), without_tile)
        return last

    def _likes(self, search: Search) -> list[Photo]:
        return [e for e in search.like if isinstance(e, Photo) and self.ranked.passes_filter(e)]

    def _ranks_of(self, examples: Sequence[PhotoOrPicture]) -> list[int]:
        """The ranks of those that have a tile. No photo is read for this."""
        photos = [each for each in examples if isinstance(each, Photo)]
        sought = [p for p in photos if p not in self._ranks and self._round.mark_of(p) is None]
        depth = FIRST_LOOK
        while sought:
            places = self.results.places_of_files(depth)
            for photo in sought:
                place = places.item(photo.id) if self.results.passes_filter(photo) else -1
                if place < depth:
                    self._ranks[photo] = None if place < 0 else len(self.liked) + place
            sought, depth = [p for p in sought if p not in self._ranks], 8 * depth
        return [rank for photo in photos if (rank := self._ranks.get(photo)) is not None]


def _encoded(keys: NDArray[np.uint64]) -> str:
    return b64encode(keys.astype(">u8").tobytes()).decode()


def _decoded(text: str | None) -> NDArray[np.uint64]:
    try:
        return np.frombuffer(b64decode(text or ""), ">u8").astype(np.uint64)
    except (ValueError, TypeError):  # A search file was edited by hand.
        return np.zeros(0, np.uint64)
