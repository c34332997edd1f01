"""A grid with a cursor, a selection, and buttons on the tile under the pointer."""

from collections.abc import Callable, Sequence
from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from ....core import Photo
from ..state.current_photos import PhotoList
from ..state.paging import Tile, TileSource, name_of
from ..state.selection import Selection
from ..state.view_content import Sections
from ..widgets.controls import tooltip
from ..widgets.services import Services
from .photo_grid import PhotoGrid, Style
from .tile_painter import TileButton, TilePainter, fitting, stack_badge

Unit = Literal["tile", "row", "page", "all"]
Modifier = Qt.KeyboardModifier
STACK = TileButton("stack", "Open this stack  (S)", 0)
MARK_WORDS = {True: ", more like this", False: ", less like this", None: ""}


class InteractiveGrid(PhotoGrid):
    pressed = Signal(str, int)  # A tile's button, by name, and the tile's rank.
    activated = Signal(int)
    menu_wanted = Signal(QPoint)
    dragged = Signal()
    zoomed = Signal(int)
    line_dropped = Signal(int)

    def __init__(
        self,
        services: Services,
        name: str,
        tile_size: int,
        photos: PhotoList | None = None,
        style: Style = "squares",
    ) -> None:
        super().__init__(services, name, tile_size, photos, style)
        self._line_target: int | None = None  # While the line is dragged: the rank after it.
        self.buttons: Sequence[TileButton] = ()
        self.name_tips = True
        self.clicks_activate = False  # Otherwise that takes a double click.
        self._pointer: QPoint | None = None
        self._hovered: tuple[int | None, TileButton | None] = (None, None)
        self._pressed_at: QPoint | None = None
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(self._follow_pointer)
        self.photos.tiles_changed.connect(self.describe)

    def show_photos(
        self, source: TileSource, sections: Sections | None = None, captions: bool = False
    ) -> None:
        super().show_photos(source, sections, captions)
        self._follow_pointer()

    def move_cursor(self, unit: Unit, step: int, place: Callable[[PhotoList, int], None]) -> None:
        """Find the tile a `step` of -1 or 1 away, scroll to it, and `place` the cursor there."""
        if self.arrangement.count:
            rank = self._neighbour(unit, step)
            self.reveal(rank)
            place(self.photos, rank)

    @property
    def line_rect(self) -> QRect:
        """Where the line can be grabbed. Empty if there is none."""
        if not self.sections or self.sections.line is None:
            return QRect()
        if self._line_start == self.arrangement.count:
            return QRect()
        return self.arrangement.heading(self.sections.line).translated(0, -self.offset)

    @property
    def _line_start(self) -> int:
        section = self.sections.line if self.sections else None
        return self.arrangement.section_ranks(section or 0).start

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (rank := self._line_target) is not None and rank != self._line_start:
            y = self.tile_rect(rank - 1).bottom() + 3 if rank else 3
            with QPainter(self.viewport()) as painter:
                room = QRect(self.margin, y - 12, self.line_rect.width(), 26)
                TilePainter(painter, self.services.theme).line(room, "Put the line here")

    def decorate(self, painter: TilePainter, rank: int, tile: Tile, rect: QRect) -> None:
        super().decorate(painter, rank, tile, rect)
        if rank in self.photos.selection:
            painter.selected(rect)
        if (
            rank == self.photos.cursor
            and self.hasFocus()
            and self.photos.selection != Selection.span(rank, rank)
        ):
            painter.outline(rect, self.services.theme.colours.text, 2)
        if rank == self._hovered[0]:
            for button in fitting(self.buttons, rect):
                painter.button(rect, button, lit=button == self._hovered[1])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self.shows_old_page:
            return
        point = event.position().toPoint()
        rank, button = self._under(point)
        if self.line_rect.contains(point):
            self._line_target = self._line_start
        elif rank is None:
            self.photos.select(Selection())
        elif button:
            self.pressed.emit(button.name, rank)
        elif self.clicks_activate:
            self.activated.emit(rank)
        elif event.modifiers() & Modifier.ShiftModifier:
            self.photos.extend_to(rank)
        elif event.modifiers() & Modifier.ControlModifier:
            self.photos.toggle(rank)
        else:
            self._pressed_at = point
            if rank not in self.photos.selection:  # Otherwise the selection may be dragged.
                self.photos.pick(rank)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        target, self._line_target = self._line_target, None
        if target not in (None, self._line_start):
            self.line_dropped.emit(target)
        if self._pressed_at is not None and (rank := self._under(self._pressed_at)[0]) is not None:
            self.photos.pick(rank)
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.shows_old_page:
            return
        rank, button = self._under(event.position().toPoint())
        if button or event.modifiers():
            self.mousePressEvent(event)
        elif rank is not None and event.button() == Qt.MouseButton.LeftButton:
            self.activated.emit(rank)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = point = event.position().toPoint()
        self._follow_pointer()
        start = self._pressed_at
        if (
            start is not None
            and (point - start).manhattanLength() > QApplication.startDragDistance()
        ):
            self._pressed_at = None
            self.dragged.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Modifier.ControlModifier:
            self.zoomed.emit(event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        rank = self._under(event.pos())[0] if by_mouse else self.photos.cursor
        if rank is None or self.shows_old_page:
            return
        if rank not in self.photos.selection:
            self.photos.pick(rank)
        self.photos.set_cursor(rank)
        centre = self.viewport().mapToGlobal(self.tile_rect(rank).center())
        self.menu_wanted.emit(event.globalPos() if by_mouse else centre)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self._follow_pointer()
        elif isinstance(event, QHelpEvent):
            rank, button = self._under(event.pos())
            if (
                rank is not None
                and (tile := self.photos.tiles.get(rank))
                and (button or self.name_tips)
            ):
                shown = tile.example
                name = shown.relative if isinstance(shown, Photo) else shown.name
                area = button.rect(self.tile_rect(rank)) if button else self.tile_rect(rank)
                text = tooltip(button.tip if button else name)
                QToolTip.showText(event.globalPos(), text, self.viewport(), area)
            return True
        return super().viewportEvent(event)

    def _neighbour(self, unit: Unit, step: int) -> int:
        grid, here = self.arrangement, self.photos.cursor
        if unit == "all":
            return 0 if step < 0 else grid.count - 1
        if here is None or not self.tile_rect(here).intersects(self.viewport().rect()):
            here = next(iter(self.photos.visible), self.photos.top)
            if unit != "page":
                return here
        if unit == "tile":
            return min(max(here + step, 0), grid.count - 1)
        rows = max(1, self.viewport().height() // grid.step) if unit == "page" else 1
        return grid.moved(here, step * rows)

    def _under(self, point: QPoint) -> tuple[int | None, TileButton | None]:
        rank = self.arrangement.rank_at(point + QPoint(0, self.offset))
        if rank is None or not (tile := self.photos.tiles.get(rank)):
            return rank, None
        rect = self.tile_rect(rank)
        if tile.stack and stack_badge(rect).contains(point):
            return rank, STACK
        return rank, next(
            (b for b in fitting(self.buttons, rect) if b.rect(rect).contains(point)), None
        )

    def _follow_pointer(self) -> None:
        pointer, before, shape = self._pointer, self._hovered, Qt.CursorShape
        self._hovered = (None, None) if pointer is None else self._under(pointer)
        if pointer is not None and self._line_target is not None:
            row = self.arrangement.row_at(pointer.y() + self.offset)
            above = pointer.y() < self.tile_rect(row.start).center().y()
            self._line_target, self._hovered = row.start if above else row.stop, (None, None)
            self.refresh()
        for rank in (before[0], self._hovered[0]) if self._hovered != before else ():
            if rank is not None and rank < self.arrangement.count:
                self.viewport().update(self.tile_rect(rank))
        if self._line_target is not None or (pointer and self.line_rect.contains(pointer)):
            self.viewport().setCursor(shape.SizeVerCursor)
        else:
            hand = self._hovered[1] or (self.clicks_activate and self._hovered[0] is not None)
            self.viewport().setCursor(shape.PointingHandCursor if hand else shape.ArrowCursor)

    def describe(self) -> None:
        """Tell screen readers which tile has the cursor."""
        if self.photos.cursor is not None and (tile := self.photos.tile_at_cursor):
            mark = MARK_WORDS[self.mark_of(tile.example)]
            place = f"{self.photos.cursor + 1} of {len(self.photos.tiles)}"
            self.setAccessibleDescription(f"{name_of(tile.example)}, {place}{mark}")
