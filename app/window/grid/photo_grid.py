"""A scroll area that maps position to rank, and loads only the tiles that it paints."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from ....core import Photo
from ..state.boxes import Box
from ..state.current_photos import PhotoList
from ..state.following import drawn_box
from ..state.paging import PhotoOrPicture, Tile, TileSource
from ..state.view_content import Sections
from ..widgets.services import Services
from .geometry import HEADING_HEIGHT, GridGeometry
from .tile_painter import TilePainter

KEEP_OLD_PAGE_MS = 150
RIVALS = 12  # How many tiles on either side a caption is held against.


class PhotoGrid(QAbstractScrollArea):
    """Shows photos and their marks. `InteractiveGrid` adds the pointer and the keyboard."""

    painted = Signal()  # Every tile that was just painted had its picture.

    def __init__(
        self, services: Services, name: str, tile_size: int, photos: PhotoList | None = None
    ) -> None:
        super().__init__()
        self.services = services
        self.mark_of: Callable[[PhotoOrPicture], bool | None] = lambda example: None
        self.part_of: Callable[[Tile], Box | None] = lambda tile: tile.matched
        self.whole_photos = False
        self.margin = 0
        self.background = "window"
        self.photos = photos or PhotoList(services.tasks, self)
        self._pixmaps: dict[int, QPixmap | None] = {}  # Of the tiles in view, by rank.
        self._tile_size = tile_size
        self._sections: Sections | None = None
        self._captions = False
        self.arrangement = GridGeometry([0], 1, tile_size)
        # The old page stays up until the new one is loaded, so a round does not flash empty tiles.
        self._old_page: QPixmap | None = None
        self._old_page_timer = QTimer(self, singleShot=True, interval=KEEP_OLD_PAGE_MS)
        self._old_page_timer.timeout.connect(self._drop_old_page)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.photos.tiles_changed.connect(self.refresh)
        self.photos.reveal_wanted.connect(self.reveal)
        services.thumbnails.arrived.connect(self.refresh)
        services.theme.changed.connect(self.refresh)

    @property
    def offset(self) -> int:
        return self.verticalScrollBar().value()

    @property
    def shows_old_page(self) -> bool:
        return self._old_page is not None

    def show_photos(
        self, source: TileSource, sections: Sections | None = None, captions: bool = False
    ) -> None:
        if self.isVisible() and len(self.photos.tiles) and len(source):
            self._old_page = self.viewport().grab()
            self._old_page_timer.start()
        self.verticalScrollBar().setValue(0)
        self._pixmaps.clear()
        self.photos.show(source)
        self._captions = captions
        self.set_sections(sections)

    def set_sections(self, sections: Sections | None) -> None:
        self._sections = sections
        self._arrange()

    def set_tile_size(self, size: int) -> None:
        self._tile_size = size
        self._arrange_in_place()

    def refresh(self) -> None:
        self.viewport().update()

    def tile_rect(self, rank: int) -> QRect:
        return self.arrangement.rect(rank).translated(0, -self.offset)

    def reveal(self, rank: int) -> None:
        rect, bar = self.arrangement.rect(rank), self.verticalScrollBar()
        lowest = rect.top() + self.arrangement.step - self.viewport().height()
        highest = rect.top() - (HEADING_HEIGHT if self._sections else 0)
        bar.setValue(min(max(bar.value(), lowest), highest))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._old_page = None
        self._arrange_in_place()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(0, dy)
        self._report_visible()

    def paintEvent(self, event: QPaintEvent) -> None:
        ranks = self._ranks_in(event.rect())
        tiles = [self.photos.tiles.get(rank) for rank in ranks]
        side = round(self.arrangement.side * self.devicePixelRatioF())
        pixmap_of, crop = self.services.thumbnails.pixmap, not self.whole_photos
        pixmaps = [
            pixmap_of(tile.example, side, crop, self._pixmaps.get(rank)) if tile else None
            for rank, tile in zip(ranks, tiles, strict=True)
        ]
        self._pixmaps.update(zip(ranks, pixmaps, strict=True))
        in_view = self._ranks_in(self.viewport().rect())
        self._pixmaps = {rank: self._pixmaps.get(rank) for rank in in_view}
        complete = all(pixmap is not None for pixmap in pixmaps)
        with QPainter(self.viewport()) as painter:
            if self._old_page is not None and not complete:
                painter.drawPixmap(0, 0, self._old_page)
                return
            self._old_page = None
            colours = self.services.theme.colours
            painter.fillRect(event.rect(), QColor(getattr(colours, self.background)))
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.SmoothPixmapTransform | hints.Antialiasing)
            brush = TilePainter(painter, self.services.theme)
            for rank, tile, pixmap in zip(ranks, tiles, pixmaps, strict=True):
                rect = self.tile_rect(rank)
                # A drawn box's tile is the cut-out, with nothing around it to outline.
                part = self.part_of(tile) if tile and not drawn_box(tile.example) else None
                brush.picture(rect, pixmap, self.whole_photos, part)
                if tile:
                    self.decorate(brush, rank, tile, rect)
            if self._sections:
                for section, top in self.arrangement.headings(ranks):
                    line = QRect(self.margin, top - self.offset + 6, self.width() - 40, 26)
                    brush.text(line, self._sections.title(section), colours.muted)
        if complete and tiles:
            self.painted.emit()

    def decorate(self, brush: TilePainter, rank: int, tile: Tile, rect: QRect) -> None:
        if (mark := self.mark_of(tile.example)) is not None:
            brush.mark(rect, mark)
        elif self._sections and self._sections.faded == self.arrangement.section_of(rank):
            brush.veil(rect, 105)  # Lighter than an unliked tile's: these are unjudged.
        brush.badges(rect, tile)
        if self._captions and isinstance(tile.example, Photo):
            brush.caption(rect, tile.example, self._beside(rank), self.arrangement.caption_lines)

    def _beside(self, rank: int) -> list[Photo]:
        """The photos of its section that a tile's caption must tell it from."""
        section = self.arrangement.section_ranks(rank)
        near = range(max(rank - RIVALS, section.start), min(rank + RIVALS + 1, section.stop))
        tiles = map(self.photos.tiles.get, near)
        return [tile.example for tile in tiles if tile and isinstance(tile.example, Photo)]

    def _ranks_in(self, rect: QRect) -> range:
        return self.arrangement.between(rect.top() + self.offset, rect.bottom() + self.offset)

    def _report_visible(self) -> None:
        top, bottom = self.offset, self.offset + self.viewport().height() - 1
        self.photos.set_visible(
            self.arrangement.within(top, bottom), self.arrangement.row_at(top).start
        )

    def _drop_old_page(self) -> None:
        self._old_page = None
        self.refresh()

    def _arrange_in_place(self) -> None:
        """Lay the tiles out again, and keep the top row where it is."""
        before, offset = self.arrangement, self.offset
        self._arrange()
        if offset and (anchor := before.row_at(offset)):
            shift = self.arrangement.rect(anchor.start).top() - before.rect(anchor.start).top()
            self.verticalScrollBar().setValue(offset + shift)

    def _arrange(self) -> None:
        bar = self.verticalScrollBar()
        # Room for the scroll bar is always left, so tiles stay put when it comes and goes.
        width = self.width() - bar.sizeHint().width()
        self.arrangement = GridGeometry(
            self._sections.sizes if self._sections else [len(self.photos.tiles)],
            width,
            self._tile_size,
            margin=self.margin,
            headings=self._sections is not None,
            captions=self._captions,
        )
        bar.setRange(0, max(0, self.arrangement.height - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(max(12, self.arrangement.step // 5))
        self._report_visible()
        self.refresh()
