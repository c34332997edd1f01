"""Where each tile of a grid lies. It is computed, so nothing is kept per photo."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPoint, QRect

GAP = 4
HEADING_HEIGHT = 36
CAPTION_LINE = 18
WIDE_CAPTION = 165  # Under a narrower tile, pixels and bytes each get a line.


class GridGeometry:
    """Square tiles that fill `width`, in sections that each start a new row."""

    def __init__(
        self,
        sizes: Sequence[int] | np.ndarray,
        width: int,
        tile_size: int,
        *,
        margin: int = 0,
        headings: bool = False,
        captions: bool = False,
    ) -> None:
        room = max(1, width - margin) + GAP
        self.margin = margin
        self.columns = max(1, round(room / (tile_size + GAP)))
        self._across = room / self.columns
        self.side = max(1, int(self._across) - GAP)
        self.caption_lines = captions * (3 if self.side >= WIDE_CAPTION else 4)
        self.step = self.side + GAP + captions * 2 * GAP + self.caption_lines * CAPTION_LINE
        self._heading = HEADING_HEIGHT if headings else 0
        counts = np.asarray(sizes, np.int64)
        heights = -(-counts // self.columns) * self.step + self._heading * (counts > 0)
        self._firsts = np.concatenate([[0], np.cumsum(counts)])
        self._tops = np.concatenate([[0], np.cumsum(heights)])
        self.count = int(self._firsts[-1])
        self.height = int(self._tops[-1])

    def section_of(self, rank: int) -> int:
        return int(self._firsts.searchsorted(rank, "right")) - 1

    def section_ranks(self, rank: int) -> range:
        section = self.section_of(rank)
        return range(self._firsts[section], self._firsts[section + 1])

    def rect(self, rank: int) -> QRect:
        section = self.section_of(rank)
        row, column = divmod(rank - int(self._firsts[section]), self.columns)
        top = int(self._tops[section]) + self._heading + row * self.step
        return QRect(self.margin + round(column * self._across), top, self.side, self.side)

    def row_at(self, y: int) -> range:
        """The ranks of the row at, or nearest to, height `y`."""
        if not self.count:
            return range(0)
        y = min(max(y, 0), self.height - 1)
        section = int(self._tops.searchsorted(y, "right")) - 1
        row = max(0, y - int(self._tops[section]) - self._heading) // self.step
        first = int(self._firsts[section]) + row * self.columns
        return range(first, min(first + self.columns, int(self._firsts[section + 1])))

    def between(self, top: int, bottom: int) -> range:
        """The ranks of the rows that reach between these heights."""
        return range(self.row_at(top).start, self.row_at(bottom).stop)

    def within(self, top: int, bottom: int) -> range:
        """The ranks of the rows that lie wholly between these heights."""
        first, last = self.row_at(top), self.row_at(bottom)
        if not first:
            return first
        start = first.start if self.rect(first.start).top() >= top else first.stop
        return range(start, last.stop if self.rect(last.start).bottom() <= bottom else last.start)

    def rank_at(self, point: QPoint) -> int | None:
        return next((r for r in self.row_at(point.y()) if self.rect(r).contains(point)), None)

    def moved(self, rank: int, rows: int) -> int:
        """The tile so many rows below (or above) `rank`, in the same column where there is one."""
        row = self.row_at(self.rect(rank).top())
        column = rank - row.start
        for _ in range(abs(rows)):
            neighbour = row.stop if rows > 0 else row.start - 1
            if 0 <= neighbour < self.count:
                row = self.row_at(self.rect(neighbour).top())
        return min(row.start + column, row.stop - 1)

    def headings(self, ranks: range) -> Iterator[tuple[int, int]]:
        """(section, top) of each heading that stands above some of these ranks."""
        if self._heading:
            for section in sorted({self.section_of(rank) for rank in ranks}):
                yield section, int(self._tops[section])
