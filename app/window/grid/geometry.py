"""Where each tile of a grid lies. Nothing is kept for photos that have not been in view."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPoint, QRect

GAP = 4
HEADING_HEIGHT = 36
Sizes = Sequence[int] | np.ndarray  # of the sections


class Geometry(ABC):
    count: int
    height: int
    step: int  # from a usual row to the next

    def __init__(self, sizes: Sizes, width: int, margin: int, headings: bool) -> None:
        self._sizes = np.asarray(sizes, np.int64)
        self._firsts = np.concatenate([[0], np.cumsum(self._sizes)])
        self._room, self._margin = max(1, width - margin), margin
        self._heading = HEADING_HEIGHT if headings else 0
        self.count = int(self._firsts[-1])

    @abstractmethod
    def rect(self, rank: int) -> QRect: ...

    @abstractmethod
    def row_at(self, y: int) -> range:
        """The ranks of the row at, or nearest to, height `y`."""

    def heading(self, section: int) -> QRect:
        """The room above a section that is not empty."""
        top = self.rect(int(self._firsts[section])).top() - self._heading
        return QRect(self._margin, top, self._room, self._heading)

    def section_of(self, rank: int) -> int:
        return int(self._firsts.searchsorted(rank, "right")) - 1

    def section_ranks(self, section: int) -> range:
        return range(self._firsts[section], self._firsts[section + 1])

    def sections_in(self, ranks: range) -> list[int]:
        return sorted({self.section_of(rank) for rank in ranks})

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
        """The tile so many rows below (or above) `rank` that is nearest to its middle."""
        start = self.rect(rank)
        row = self.row_at(start.top())
        for _ in range(abs(rows)):
            neighbour = row.stop if rows > 0 else row.start - 1
            if 0 <= neighbour < self.count:
                row = self.row_at(self.rect(neighbour).top())
        return min(row, key=lambda each: abs(self.rect(each).center().x() - start.center().x()))
