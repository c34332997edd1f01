"""A long, lazy sequence of photos, read a page at a time off the GUI thread."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from ....core import Hit, Photo, Picture
from ..support.tasks import Tasks
from .boxes import Box
from .selection import Selection

PAGE = 64
PAGES_KEPT = 64
PAGES_IN_FLIGHT = 32  # More than any screen shows. Further requests replace earlier ones.

PhotoOrPicture = Photo | Picture


class TileSource(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, ranks: slice, /) -> Sequence["Hit | PhotoOrPicture | Tile"]: ...


@dataclass(frozen=True)
class Tile:
    example: PhotoOrPicture
    stack: tuple[Photo, ...] = ()
    matched: Box | None = None  # The part by which it is a result.
    score: float = 0


def name_of(example: PhotoOrPicture) -> str:
    return example.path.name if isinstance(example, Photo) else example.name


def tile_of(entry: Hit | PhotoOrPicture | Tile) -> Tile:
    if isinstance(entry, Hit):
        return Tile(entry.photo, entry.stack, entry.box, entry.score)
    return entry if isinstance(entry, Tile) else Tile(entry)


def read_tiles(source: TileSource, ranks: range) -> list[Tile]:
    return list(map(tile_of, source[ranks.start : ranks.stop]))


def read_entries(source: TileSource, selection: Selection) -> Iterator[Hit | Photo]:
    """The selected photos, with their scores if they have any, a few pages at a time."""
    for run in selection.runs:
        for start in run[:: 16 * PAGE]:
            entries = source[start : min(start + 16 * PAGE, run.stop)]
            yield from (entry for entry in entries if isinstance(entry, Hit | Photo))


def photo_of(entry: Hit | Photo) -> Photo:
    return entry if isinstance(entry, Photo) else entry.photo


def read_photos(source: TileSource, selection: Selection) -> list[Photo]:
    return list(map(photo_of, read_entries(source, selection)))


class PagedTiles:
    def __init__(self, source: TileSource, tasks: Tasks, arrived: Callable[[], object]) -> None:
        self.source = source
        self._count = len(source)
        self._tasks = tasks
        self._arrived = arrived
        self._pages: OrderedDict[int, list[Tile]] = OrderedDict()
        self._asked: dict[int, int] = {}

    def __len__(self) -> int:
        return self._count

    def get(self, rank: int) -> Tile | None:
        """The tile, or None while its page is being read."""
        if not 0 <= rank < self._count:
            return None
        number, place = divmod(rank, PAGE)
        if isinstance(self.source, list | tuple):
            return tile_of(self.source[rank])
        if number not in self._pages:
            self._ask(number)
            return None
        self._pages.move_to_end(number)
        page = self._pages[number]
        return page[place] if place < len(page) else None

    def photos_at(self, ranks: range) -> list[Photo]:
        """Those that are loaded."""
        tiles = map(self.get, ranks)
        return [tile.example for tile in tiles if tile and isinstance(tile.example, Photo)]

    def _ask(self, number: int) -> None:
        slot = number % PAGES_IN_FLIGHT
        if self._asked.get(slot) == number:
            return
        self._asked[slot] = number

        def keep(tiles: list[Tile]) -> None:
            del self._asked[slot]
            self._pages[number] = tiles
            if len(self._pages) > PAGES_KEPT:
                self._pages.popitem(last=False)
            self._arrived()

        ranks = range(number * PAGE, min((number + 1) * PAGE, self._count))
        self._tasks.run("tiles", lambda: read_tiles(self.source, ranks), keep, key=(self, slot))
