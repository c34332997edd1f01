"""Square tiles in columns, for examples and for files with captions."""

import numpy as np
from PySide6.QtCore import QRect

from .geometry import GAP, Geometry, Sizes

CAPTION_LINE = 18
CAPTION_LINES = 6
CAPTIONED_GAP = 28  # Room for the frame around each section.


class Squares(Geometry):
    """Sections stand side by side as far as they fit in a row."""

    def __init__(
        self,
        sizes: Sizes,
        width: int,
        tile_size: int,
        margin: int = 0,
        headings: bool = False,
        captions: bool = False,
    ) -> None:
        gap = CAPTIONED_GAP if captions else GAP
        self._inset = gap // 3 if captions else 0
        super().__init__(sizes, width - self._inset, margin + self._inset, headings)
        self.columns = max(1, round((self._room + gap) / (tile_size + gap)))
        if headings and self.columns > 2:
            self.columns -= self.columns % 2  # Most sections are pairs.
        self._across = (self._room + gap) / self.columns
        self.side = max(1, int(self._across) - gap)
        self._caption = captions * (CAPTION_LINES * CAPTION_LINE + GAP)
        self.step = self._heading + self.side + self._caption + gap
        cells, cell = [], 0  # Of each section's first tile, counted along the rows.
        for size in self._sizes.tolist():
            if size > -cell % self.columns:
                cell += -cell % self.columns
            cells.append(cell)
            cell += size
        self._cells = np.array(cells, np.int64)
        self.height = -(-cell // self.columns) * self.step

    def rect(self, rank: int) -> QRect:
        section = self.section_of(rank)
        row, column = divmod(int(self._cells[section] + rank - self._firsts[section]), self.columns)
        left, top = round(column * self._across), row * self.step + self._heading
        return QRect(self._margin + left, top, self.side, self.side)

    def row_at(self, y: int) -> range:
        if not self.count:
            return range(0)
        first = min(max(y, 0), self.height - 1) // self.step * self.columns
        return range(self._rank_from(first), self._rank_from(first + self.columns))

    def heading(self, section: int) -> QRect:
        inside_frame = self.frame(section).adjusted(self._inset, 0, -self._inset, 0)
        return inside_frame & super().heading(section)

    def frame(self, section: int) -> QRect:
        """Around a section's heading, tiles and captions."""
        ranks = self.section_ranks(section)
        tiles = self.rect(ranks[0]) | self.rect(ranks[: self.columns][-1]) | self.rect(ranks[-1])
        return tiles.adjusted(-self._inset, -self._heading, self._inset, self._caption + GAP)

    def _rank_from(self, cell: int) -> int:
        """The first rank in this cell or a later one."""
        section = int(self._cells.searchsorted(cell, "right")) - 1
        return int(self._firsts[section] + min(cell - self._cells[section], self._sizes[section]))
