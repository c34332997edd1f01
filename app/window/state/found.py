"""What counts as found. One selection of tiles gives the count, Ctrl+A and the photos to send."""

from base64 import b64decode, b64encode
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ....core import Hit, Photo, Results
from ....core.work import Search
from .paging import PhotoOrPicture
from .selection import Selection

DEFAULT_CUTOFF = 20
FIRST_LOOK = 4096  # How far down the ranking a newly marked photo is sought at first.


def included_in(results: Results, count: int) -> str:
    """The first `count` results, as `Search.included` names them: by their content."""
    return b64encode(results.content_keys(count).astype(">u8").tobytes()).decode()


def _places_of(included: str, results: Results) -> NDArray[np.int64]:
    try:
        keys = np.frombuffer(b64decode(included), ">u8")
    except (ValueError, TypeError):  # A search file was edited by hand.
        keys = np.zeros(0)
    return results.places_of_contents(keys.astype(np.uint64))


class FoundPhotos:
    """The liked photos that pass the filter, then every result.

    Those that the user put above the cut-off lead, so a new order lets none in and drops none.
    """

    def __init__(self, results: Results, search: Search, included: str | None) -> None:
        first = _places_of(included or "", results)
        self.results = results.with_first(first)
        self._cut = included, len(first)
        self.liked = [e for e in search.like if isinstance(e, Photo) and results.passes_filter(e)]
        self._round = search
        self._ranks: dict[Photo, int | None] = {p: rank for rank, p in enumerate(self.liked)}
        self._last: tuple[Search, Selection] | None = None

    def __len__(self) -> int:
        return len(self.liked) + len(self.results)

    def __getitem__(self, ranks: slice) -> list[Hit | PhotoOrPicture]:
        start, stop = (max(0, end - len(self.liked)) for end in (ranks.start, ranks.stop))
        return [*self.liked[ranks], *self.results[start:stop]]

    def cutoff(self, search: Search) -> int:
        if search.included is None:
            count = DEFAULT_CUTOFF if search.cutoff is None else search.cutoff
            return min(count, len(self.results))
        if search.included != self._cut[0]:  # An undo brought back another cut.
            places = _places_of(search.included, self.results)
            self._cut = search.included, int(np.count_nonzero(places == np.arange(len(places))))
        return self._cut[1]

    def cut(self, count: int) -> str:
        """What `Search.included` is for this cut-off."""
        included = included_in(self.results, count)
        self._cut = included, min(count, len(self.results))
        return included

    def selection(self, search: Search) -> Selection:
        """The tiles that are liked now, and the results down to the cut-off but the unliked."""
        if (last := self._last) is None or last[0] is not search:
            chosen = np.zeros(len(self), bool)
            chosen[len(self.liked) : len(self.liked) + self.cutoff(search)] = True
            chosen[self._ranks_of(search.unlike)] = False
            chosen[self._ranks_of(search.like)] = True
            last = self._last = search, Selection.of(chosen)
        return last[1]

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
