"""Rows of whole photos, justified to the width.

Photos are laid out a block at a time, and each block ends with a full row. So a block needs no
shapes but its own, and one that has not been in view is taken to hold photos of the usual shape.
"""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect

from .geometry import GAP, Geometry, Sizes

BLOCK = 64
USUAL_ASPECT, NARROWEST, WIDEST = 4 / 3, 0.5, 3.0
TALLEST, TALLEST_LAST = 1.7, 1.2  # times the height asked for; a row is left short beyond that


class Rows(Geometry):
    """`tile_size` is the height to aim for. Without `justified`, every row has exactly that."""

    def __init__(
        self,
        sizes: Sizes,
        width: int,
        tile_size: int,
        margin: int = 0,
        headings: bool = False,
        justified: bool = True,
        bare_top: bool = False,
    ) -> None:
        super().__init__(sizes, width, margin, headings)
        self._target, self._justified, self.step = tile_size, justified, tile_size + GAP
        blocks = -(-self._sizes // BLOCK)
        sections = np.repeat(np.arange(len(blocks)), blocks)
        within = np.arange(len(sections)) - np.repeat(np.cumsum(blocks) - blocks, blocks)
        self._starts = np.append(self._firsts[sections] + BLOCK * within, self.count)
        self._above = (within == 0) * self._heading
        self._above[: int(bare_top)] = 0
        self._is_last = within == blocks[sections] - 1
        self._measured: dict[int, np.ndarray] = {}  # A block's tiles: left, top, width, height.
        self._usual: dict[tuple[int, bool], np.ndarray] = {}
        kinds, kind_of = np.unique(2 * np.diff(self._starts) + self._is_last, return_inverse=True)
        heights = [_height(self._guess(kind // 2, kind % 2 == 1)) for kind in kinds.tolist()]
        self._tops = np.append(0, np.cumsum(np.array(heights, int)[kind_of] + self._above))
        self.height = self._tops.item(-1)

    def rect(self, rank: int) -> QRect:
        block = self._block_of(rank)
        left, top, width, height = self._tiles(block)[rank - self._starts[block]].tolist()
        top += self._tops.item(block) + self._above.item(block)
        return QRect(self._margin + left, top, width, height)

    def row_at(self, y: int) -> range:
        if not self.count:
            return range(0)
        y = min(max(y, 0), self.height - 1)
        block = int(self._tops.searchsorted(y, "right")) - 1
        tops, start = self._tiles(block)[:, 1], self._starts.item(block)
        stop = tops.searchsorted(max(0, y - self._tops[block] - self._above[block]), "right")
        return range(start + int(tops.searchsorted(tops[stop - 1])), start + int(stop))

    def is_measured(self, rank: int) -> bool:
        return self._block_of(rank) in self._measured

    def unmeasured(self, ranks: range) -> list[range]:
        """The blocks that hold any of these, and whose shapes are still guessed."""
        blocks = range(self._block_of(ranks[0]), self._block_of(ranks[-1]) + 1) if ranks else ()
        return [range(*self._starts[at : at + 2]) for at in blocks if at not in self._measured]

    def measure(self, ranks: range, aspects: Sequence[float]) -> None:
        """Lay out one of the `unmeasured` blocks, which moves all that lies below it."""
        block = self._block_of(ranks.start)
        before = _height(self._tiles(block))
        self._measured[block] = self._lay_out(np.array(aspects), self._is_last[block])
        self._tops[block + 1 :] += _height(self._measured[block]) - before
        self.height = self._tops.item(-1)

    def _block_of(self, rank: int) -> int:
        return int(self._starts.searchsorted(rank, "right")) - 1

    def _tiles(self, block: int) -> np.ndarray:
        if block in self._measured:
            return self._measured[block]
        count = self._starts.item(block + 1) - self._starts.item(block)
        return self._guess(count, self._is_last.item(block))

    def _guess(self, count: int, is_last: bool) -> np.ndarray:
        if (count, is_last) not in self._usual:
            self._usual[count, is_last] = self._lay_out(np.full(count, USUAL_ASPECT), is_last)
        return self._usual[count, is_last]

    def _lay_out(self, aspects: np.ndarray, is_last: bool) -> np.ndarray:
        aspects, tiles, top = aspects.clip(NARROWEST, WIDEST), [], 0
        ends = np.cumsum(aspects * self._target + GAP)
        start, room = 0, self._room + GAP
        while start < len(aspects):
            ahead = ends[start:] - (ends[start - 1] if start else 0)
            if not self._justified:
                count = max(1, int(ahead.searchsorted(room, "right")))
            else:  # What is left of a block is shared out evenly, so that its last row is full.
                goal = room if is_last else ahead[-1] / max(1, round(ahead[-1] / room))
                count = int(np.abs(ahead - goal).argmin()) + 1
            row = aspects[start : start + count].tolist()
            start += count
            height = (room - GAP * count) / sum(row)
            most = TALLEST_LAST if is_last and start == len(aspects) else TALLEST
            if height > self._target * (most if self._justified else 1):
                height = self._target
            left = 0.0
            for aspect in row:
                right = left + aspect * height
                tiles.append((round(left), top, round(right) - round(left), round(height)))
                left = right + GAP
            top += round(height) + GAP
        return np.array(tiles, np.int32)


def _height(tiles: np.ndarray) -> int:
    return int(tiles[-1, 1] + tiles[-1, 3]) + GAP
