"""A scroll area that maps position to rank, and asks only for the tiles that it paints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from ...core import Photo
from .layout import HEADING_HEIGHT, GridLayout
from .pages import Pages, Shown, Source, Tile
from .services import Services
from .tiles import TilePainter

AFTERIMAGE_MS = 150


@dataclass(frozen=True)
class Sections:
    sizes: Sequence[int] | np.ndarray
    title: Callable[[int], str]
    faded: int | None = None  # A section that is shown for context only.


class PhotoGrid(QAbstractScrollArea):
    """Shows photos and their marks. `PickingGrid` adds the pointer and the keyboard."""

    page_arrived = Signal()
    painted = Signal()  # Every tile that was just painted had its picture.

    def __init__(
        self, services: Services, name: str, tile_size: int, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.services = services
        self.mark_of: Callable[[Shown], bool | None] = lambda example: None
        self.whole_photos = False
        self.margin = 0
        self.backdrop = "window"
        self.pages = Pages((), services.tasks, self._on_page)
        self._tile_size = tile_size
        self._sections: Sections | None = None
        self._captions = False
        self.arrangement = GridLayout([0], 1, tile_size)
        # The old page stays up until the new one is whole, so a round does not flash empty tiles.
        self._afterimage: QPixmap | None = None
        self._afterimage_timer = QTimer(self, singleShot=True, interval=AFTERIMAGE_MS)
        self._afterimage_timer.timeout.connect(self._drop_afterimage)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        services.thumbnails.arrived.connect(self.refresh)
        services.theme.changed.connect(self.refresh)

    @property
    def offset(self) -> int:
        return self.verticalScrollBar().value()

    def show_photos(
        self, source: Source, sections: Sections | None = None, captions: bool = False
    ) -> None:
        if self.isVisible() and len(self.pages) and len(source):
            self._afterimage = self.viewport().grab()
            self._afterimage_timer.start()
        self.pages = Pages(source, self.services.tasks, self._on_page)
        self.pages.get(0)
        self._captions = captions
        self.divide(sections)
        self.verticalScrollBar().setValue(0)

    def divide(self, sections: Sections | None) -> None:
        self._sections = sections
        self._arrange()

    def set_tile_size(self, size: int) -> None:
        self._tile_size = size
        self._arrange_in_place()

    def refresh(self) -> None:
        self.viewport().update()

    def tile_rect(self, rank: int) -> QRect:
        return self.arrangement.rect(rank).translated(0, -self.offset)

    def visible_ranks(self) -> range:
        """Those whose tile is in view from top to bottom."""
        return self.arrangement.within(self.offset, self.offset + self.viewport().height() - 1)

    def visible_photos(self) -> list[Photo]:
        tiles = map(self.pages.get, self.visible_ranks())
        return [tile.example for tile in tiles if tile and isinstance(tile.example, Photo)]

    def reveal(self, rank: int) -> None:
        rect, bar = self.arrangement.rect(rank), self.verticalScrollBar()
        lowest = rect.top() + self.arrangement.step - self.viewport().height()
        highest = rect.top() - (HEADING_HEIGHT if self._sections else 0)
        bar.setValue(min(max(bar.value(), lowest), highest))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._afterimage = None
        self._arrange_in_place()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(0, dy)

    def paintEvent(self, event: QPaintEvent) -> None:
        ranks = self._ranks_in(event.rect())
        tiles = [self.pages.get(rank) for rank in ranks]
        side = round(self.arrangement.side * self.devicePixelRatioF())
        pixmap_of, crop = self.services.thumbnails.pixmap, not self.whole_photos
        pixmaps = [pixmap_of(tile.example, side, crop) if tile else None for tile in tiles]
        whole = all(pixmap is not None for pixmap in pixmaps)
        with QPainter(self.viewport()) as painter:
            if self._afterimage is not None and not whole:
                painter.drawPixmap(0, 0, self._afterimage)
                return
            self._afterimage = None
            colours = self.services.theme.colours
            painter.fillRect(event.rect(), QColor(getattr(colours, self.backdrop)))
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.SmoothPixmapTransform | hints.Antialiasing)
            brush = TilePainter(painter, self.services.theme)
            for rank, tile, pixmap in zip(ranks, tiles, pixmaps, strict=True):
                rect = self.tile_rect(rank)
                brush.picture(rect, pixmap, self.whole_photos)
                if tile:
                    self.decorate(brush, rank, tile, rect)
            if self._sections:
                for section, top in self.arrangement.headings(ranks):
                    line = QRect(self.margin, top - self.offset + 6, self.width() - 40, 26)
                    brush.text(line, self._sections.title(section), colours.muted)
        if whole and tiles:
            self.painted.emit()

    def decorate(self, brush: TilePainter, rank: int, tile: Tile, rect: QRect) -> None:
        if (mark := self.mark_of(tile.example)) is not None:
            brush.mark(rect, mark)
        elif self._sections and self._sections.faded == self.arrangement.section_of(rank):
            brush.veil(rect, 105)  # These must still be judged.
        brush.badges(rect, tile)
        if self._captions and isinstance(tile.example, Photo):
            brush.caption(rect, tile.example)

    def _ranks_in(self, rect: QRect) -> range:
        return self.arrangement.between(rect.top() + self.offset, rect.bottom() + self.offset)

    def _on_page(self) -> None:
        self.refresh()
        self.page_arrived.emit()

    def _drop_afterimage(self) -> None:
        self._afterimage = None
        self.refresh()

    def _arrange_in_place(self) -> None:
        before, offset = self.arrangement, self.offset
        self._arrange()
        if offset and (anchor := before.row_at(offset)):
            shift = self.arrangement.rect(anchor.start).top() - before.rect(anchor.start).top()
            self.verticalScrollBar().setValue(offset + shift)

    def _arrange(self) -> None:
        bar = self.verticalScrollBar()
        # Room for the scroll bar is always left, so tiles stay put when it comes and goes.
        width = self.width() - bar.sizeHint().width()
        self.arrangement = GridLayout(
            self._sections.sizes if self._sections else [len(self.pages)],
            width,
            self._tile_size,
            margin=self.margin,
            headings=self._sections is not None,
            captions=self._captions,
        )
        bar.setRange(0, max(0, self.arrangement.height - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(max(12, self.arrangement.step // 5))
        self.refresh()
