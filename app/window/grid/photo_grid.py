"""A scroll area that maps position to rank, and loads only the tiles that it paints."""

from collections.abc import Callable
from typing import Literal, NamedTuple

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
from ..widgets.theme import SMOOTH
from .geometry import GAP, HEADING_HEIGHT, Geometry
from .rows import USUAL_ASPECT, Rows
from .squares import Squares
from .tile_painter import TilePainter

KEEP_OLD_PAGE_MS = 150
RIVALS = 12  # How many tiles on either side a caption is held against.
Style = Literal["squares", "rows", "strip"]  # A strip's rows all have one height.


class Place(NamedTuple):
    """How far a grid is scrolled: where one tile's top is. It outlasts a change of layout."""

    rank: int
    y: int


class PhotoGrid(QAbstractScrollArea):
    """Shows photos and their marks. `InteractiveGrid` adds the pointer and the keyboard."""

    painted = Signal()  # Every tile that was just painted had its picture.

    def __init__(
        self,
        services: Services,
        name: str,
        tile_size: int,
        photos: PhotoList | None = None,
        style: Style = "squares",
    ) -> None:
        super().__init__()
        self.services = services
        self.mark_of: Callable[[PhotoOrPicture], bool | None] = lambda example: None
        self.part_of: Callable[[Tile], Box | None] = lambda tile: tile.matched
        self.note_of: Callable[[int, Tile], str] = lambda rank, tile: ""  # A badge's text.
        self.margin = 0
        self.background = "window"
        self.photos = photos or PhotoList(services.tasks, self)
        self.sections: Sections | None = None
        self.arrangement: Geometry = Squares([0], 1, tile_size)
        self._pixmaps: dict[int, QPixmap | None] = {}  # Of the tiles in view, by rank.
        self._tile_size, self._style, self._captions = tile_size, style, False
        # While rows get their true heights: what is to stay where it is, and what in view.
        self._held: Place | None = None
        self._revealed: int | None = None
        self._adjusting = False
        # The old page stays up until the new one is loaded, so a round does not flash empty tiles.
        self._old_page: QPixmap | None = None
        self._old_page_timer = QTimer(self, singleShot=True, interval=KEEP_OLD_PAGE_MS)
        self._old_page_timer.timeout.connect(self._drop_old_page)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.photos.tiles_changed.connect(self._take_tiles)
        self.photos.reveal_wanted.connect(self.reveal)
        services.thumbnails.arrived.connect(self.refresh)
        services.theme.changed.connect(self.refresh)

    @property
    def offset(self) -> int:
        return self.verticalScrollBar().value()

    @property
    def place(self) -> Place | None:
        """None at the very top."""
        ranks = self._ranks_in(self.viewport().rect())
        if not (self.offset and ranks):
            return None
        rows = self.arrangement
        settled = (rank for rank in ranks if not isinstance(rows, Rows) or rows.is_measured(rank))
        rank = next(settled, ranks[0])
        return Place(rank, self.tile_rect(rank).top())

    @property
    def shows_old_page(self) -> bool:
        return self._old_page is not None

    def show_photos(
        self, source: TileSource, sections: Sections | None = None, captions: bool = False
    ) -> None:
        if self.isVisible() and len(self.photos.tiles) and len(source):
            self._old_page = self.viewport().grab()
            self._old_page_timer.start()
        self.arrangement = Squares([0], 1, self._tile_size)
        self.verticalScrollBar().setValue(0)
        self._pixmaps.clear()
        self._held = self._revealed = None
        self.photos.show(source)
        self.sections, self._captions = sections, captions
        self._arrange()

    def set_sections(self, sections: Sections | None) -> None:
        self.sections = sections
        self._arrange()

    def set_tile_size(self, size: int) -> None:
        self._tile_size = size
        self._arrange()

    def refresh(self) -> None:
        self.viewport().update()

    def tile_rect(self, rank: int) -> QRect:
        return self.arrangement.rect(rank).translated(0, -self.offset)

    def reveal(self, rank: int) -> None:
        if rank < self.arrangement.count:
            self._revealed = rank
            self._adjust(self._held or self.place)

    def go_to(self, place: Place | None) -> None:
        self._held, self._revealed = place, None
        self._adjust(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._old_page = None
        if event.size().width() == event.oldSize().width():
            self._adjust(self._held or self.place)
        else:
            self._arrange()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if not self._adjusting:
            self.viewport().scroll(0, dy)
            self._held = self._revealed = None
            self._take_tiles(repaint=False)
            self._report_visible()

    def paintEvent(self, event: QPaintEvent) -> None:
        ranks = self._ranks_in(event.rect())
        tiles = [self._tile(rank) for rank in ranks]
        rects = [self.tile_rect(rank) for rank in ranks]
        crop, ratio = self._style == "squares", self.devicePixelRatioF()
        pixmaps = [
            tile
            and self.services.thumbnails.pixmap(
                tile.example,
                round(max(rect.width(), rect.height()) * ratio),
                crop,
                self._pixmaps.get(rank),
            )
            for rank, tile, rect in zip(ranks, tiles, rects, strict=True)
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
            painter.setRenderHints(SMOOTH)
            tile_painter = TilePainter(painter, self.services.theme)
            self._paint_sections(tile_painter, ranks)
            for rank, tile, rect, pixmap in zip(ranks, tiles, rects, pixmaps, strict=True):
                # A drawn box's tile is the cut-out, with nothing around it to outline.
                part = self.part_of(tile) if tile and not drawn_box(tile.example) else None
                tile_painter.picture(rect, pixmap, not crop, part)
                if tile:
                    self.decorate(tile_painter, rank, tile, rect)
        if complete and tiles:
            self.painted.emit()

    def _paint_sections(self, painter: TilePainter, ranks: range) -> None:
        sections, layout = self.sections, self.arrangement
        if sections is None:
            return
        for section in layout.sections_in(ranks):
            if isinstance(layout, Squares):
                painter.frame(layout.frame(section).translated(0, -self.offset))
            room = layout.heading(section).translated(0, -self.offset)
            paint = painter.line if section == sections.line else painter.heading
            paint(room, sections.title(section))

    def decorate(self, painter: TilePainter, rank: int, tile: Tile, rect: QRect) -> None:
        if (mark := self.mark_of(tile.example)) is not None:
            painter.mark(rect, mark)
        painter.badges(rect, tile, self.note_of(rank, tile))
        if self._captions and isinstance(tile.example, Photo):
            painter.caption(rect, tile.example, self._beside(rank))

    def _tile(self, rank: int) -> Tile | None:
        """None until it has its place, so that no photo is seen to jump."""
        rows = self.arrangement
        waits = isinstance(rows, Rows) and not rows.is_measured(rank)
        return None if waits else self.photos.tiles.get(rank)

    def _beside(self, rank: int) -> list[Photo]:
        """The photos of its section that a tile's caption must tell it from."""
        section = self.arrangement.section_ranks(self.arrangement.section_of(rank))
        near = range(max(rank - RIVALS, section.start), min(rank + RIVALS + 1, section.stop))
        return self.photos.tiles.photos_at(near)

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

    def _take_tiles(self, repaint: bool = True) -> None:
        if self._shapes_to_measure():
            self._adjust(self._held or self.place)
        elif repaint:
            self.refresh()

    def _shapes_to_measure(self) -> dict[range, list[float]]:
        """For the blocks in and near the view whose tiles have arrived. This asks for the rest."""
        if not isinstance(rows := self.arrangement, Rows):
            return {}
        near = self.viewport().height() // 3
        blocks = rows.unmeasured(self._ranks_in(self.viewport().rect().adjusted(0, -near, 0, near)))
        tiles = self.photos.tiles
        return {
            block: [_aspect(tiles.get(rank)) for rank in block]
            for block in blocks
            if all([tiles.get(block[0]), tiles.get(block[-1])])
        }

    def _arrange(self) -> None:
        place = self._held or self.place
        sizes = self.sections.sizes if self.sections else [len(self.photos.tiles)]
        # Room for the scroll bar is always left, so tiles stay put when it comes and goes.
        bar = self.verticalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        width = self.width() - bar * self.verticalScrollBar().sizeHint().width()
        shared = sizes, width, self._tile_size, self.margin, self.sections is not None
        if self._style == "squares" or self._captions:
            self.arrangement = Squares(*shared, self._captions)
        else:
            bare_top = bool(self.sections and self.sections.bare_top)
            self.arrangement = Rows(*shared, self._style == "rows", bare_top)
        self._held = place
        self._adjust(place)

    def _adjust(self, place: Place | None) -> None:
        """Scroll to `place`, and keep it while the blocks around it get their true heights."""
        bar, layout, room = self.verticalScrollBar(), self.arrangement, self.viewport().height()
        self._adjusting = True
        while True:
            bar.setRange(0, max(0, layout.height - room))
            offset = 0
            if place and place.rank < layout.count:
                offset = layout.rect(place.rank).top() - place.y
            if self._revealed is not None and self._revealed < layout.count:
                rect = layout.rect(self._revealed)
                below = layout.step - layout.side if isinstance(layout, Squares) else GAP
                highest = rect.top() - (HEADING_HEIGHT if self.sections else 0)
                offset = min(max(offset, rect.bottom() + 1 + below - room), highest)
            bar.setValue(offset)
            if not (shapes := self._shapes_to_measure()):
                break
            for block, aspects in shapes.items():
                assert isinstance(layout, Rows)
                layout.measure(block, aspects)
        if self._revealed is not None and self._revealed < layout.count and self.offset:
            self._held = Place(self._revealed, self.tile_rect(self._revealed).top())
        elif not self.offset:
            self._held = None
        self._adjusting = False
        bar.setPageStep(room)
        bar.setSingleStep(max(12, layout.step // 5))
        self._report_visible()
        self.refresh()


def _aspect(tile: Tile | None) -> float:
    photo = tile and tile.example
    return photo.width / photo.height if isinstance(photo, Photo) else USUAL_ASPECT
