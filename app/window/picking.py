"""A grid that answers to the pointer and the keyboard: cursor, selection and tile buttons."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from ...core import Photo
from .grid import PhotoGrid, Sections
from .pages import Source, Tile, name_of
from .selection import Selection
from .services import Services
from .tiles import TileButton, TilePainter, stack_badge
from .widgets import tooltip

Key = Qt.Key
Modifier = Qt.KeyboardModifier
STACK = TileButton("stack", "Open this stack of copies", 0)


class PickingGrid(PhotoGrid):
    picked = Signal()  # The cursor or the selection changed.
    pressed = Signal(str, int)  # A tile's button, by name, and the tile's rank.
    activated = Signal(int)
    menu_wanted = Signal(QPoint)
    dragged = Signal()
    zoomed = Signal(int)

    def __init__(self, services: Services, name: str, tile_size: int) -> None:
        super().__init__(services, name, tile_size)
        self.buttons: Sequence[TileButton] = ()
        self.name_tips = True
        self.selection = Selection()
        self.current: int | None = None
        self.pointer_moved = 0.0
        self._anchor = 0
        self._pointer: QPoint | None = None
        self._hovered: tuple[int | None, TileButton | None] = (None, None)
        self._pressed_at: QPoint | None = None
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(self._follow_pointer)
        self.picked.connect(self.describe)
        self.page_arrived.connect(self.describe)

    @property
    def current_tile(self) -> Tile | None:
        return None if self.current is None else self.pages.get(self.current)

    def show_photos(
        self, source: Source, sections: Sections | None = None, captions: bool = False
    ) -> None:
        super().show_photos(source, sections, captions)
        self.current, self._anchor = None, 0
        self._follow_pointer()
        self.select(Selection())

    def select(self, selection: Selection) -> None:
        self.selection = selection
        self.refresh()
        self.picked.emit()

    def pick(self, rank: int, modifiers: Modifier = Modifier.NoModifier) -> None:
        """Move the cursor as a click with these modifiers does."""
        self.current = rank
        if modifiers & Modifier.ShiftModifier:
            self.select(Selection.span(self._anchor, rank))
            return
        self._anchor = rank
        toggle = modifiers & Modifier.ControlModifier
        self.select(self.selection.toggled(rank) if toggle else Selection.span(rank, rank))

    def toggle_current(self) -> None:
        if self.current is not None:
            self.pick(self.current, Modifier.ControlModifier)

    def decorate(self, brush: TilePainter, rank: int, tile: Tile, rect: QRect) -> None:
        super().decorate(brush, rank, tile, rect)
        if rank in self.selection:
            brush.selected(rect)
        if (
            rank == self.current
            and self.hasFocus()
            and self.selection != Selection.span(rank, rank)
        ):
            brush.outline(rect, self.services.theme.colours.text, 2)
        if rank == self._hovered[0]:
            for button in self.buttons:
                brush.button(rect, button, lit=button == self._hovered[1])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rank = self._rank_for(event.key())
        if rank is None:
            event.ignore()
        elif event.modifiers() & Modifier.ControlModifier:
            self.current = rank
            self.reveal(rank)
            self.select(self.selection)
        else:
            self.reveal(rank)
            self.pick(rank, event.modifiers())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position().toPoint()
        rank, button = self._under(point)
        if rank is None:
            self.select(Selection())
        elif button:
            self.pressed.emit(button.name, rank)
        elif event.modifiers():
            self.pick(rank, event.modifiers())
        else:
            self._pressed_at = point
            if rank not in self.selection:  # Else the whole selection may be about to be dragged.
                self.pick(rank)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and (rank := self._under(self._pressed_at)[0]) is not None:
            self.pick(rank)
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        rank, button = self._under(event.position().toPoint())
        if button or event.modifiers():
            self.mousePressEvent(event)
        elif rank is not None and event.button() == Qt.MouseButton.LeftButton:
            self.activated.emit(rank)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = point = event.position().toPoint()
        self.pointer_moved = time.monotonic()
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
        rank = self._under(event.pos())[0] if by_mouse else self.current
        if rank is None:
            return
        if rank not in self.selection:
            self.pick(rank)
        self.current = rank
        self.picked.emit()
        centre = self.viewport().mapToGlobal(self.tile_rect(rank).center())
        self.menu_wanted.emit(event.globalPos() if by_mouse else centre)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self._follow_pointer()
        elif isinstance(event, QHelpEvent):
            rank, button = self._under(event.pos())
            if rank is not None and (tile := self.pages.get(rank)) and (button or self.name_tips):
                shown = tile.example
                name = shown.relative if isinstance(shown, Photo) else shown.name
                area = button.rect(self.tile_rect(rank)) if button else self.tile_rect(rank)
                text = tooltip(button.tip if button else name)
                QToolTip.showText(event.globalPos(), text, self.viewport(), area)
            return True
        return super().viewportEvent(event)

    def _rank_for(self, key: int) -> int | None:
        grid, here = self.arrangement, self.current or 0
        if not grid.count:
            return None
        rows = max(1, self.viewport().height() // grid.step)
        steps = {Key.Key_Left: -1, Key.Key_Right: 1}
        leaps = {Key.Key_Up: -1, Key.Key_Down: 1, Key.Key_PageUp: -rows, Key.Key_PageDown: rows}
        if key in (Key.Key_Home, Key.Key_End):
            return 0 if key == Key.Key_Home else grid.count - 1
        if key not in steps and key not in leaps:
            return None
        if self.current is None or not self.tile_rect(here).intersects(self.viewport().rect()):
            here = next(iter(self.visible_ranks()), grid.row_at(self.offset).start)
            if key not in (Key.Key_PageUp, Key.Key_PageDown):
                return here
        if key in steps:
            return min(max(here + steps[Key(key)], 0), grid.count - 1)
        return grid.moved(here, leaps[Key(key)])

    def _under(self, point: QPoint) -> tuple[int | None, TileButton | None]:
        rank = self.arrangement.rank_at(point + QPoint(0, self.offset))
        if rank is None or not (tile := self.pages.get(rank)):
            return rank, None
        rect = self.tile_rect(rank)
        if tile.stack and stack_badge(rect).contains(point):
            return rank, STACK
        return rank, next((b for b in self.buttons if b.rect(rect).contains(point)), None)

    def _follow_pointer(self) -> None:
        before = self._hovered
        self._hovered = (None, None) if self._pointer is None else self._under(self._pointer)
        if self._hovered == before:
            return
        for rank in (before[0], self._hovered[0]):
            if rank is not None and rank < self.arrangement.count:
                self.viewport().update(self.tile_rect(rank))
        shape = Qt.CursorShape
        self.viewport().setCursor(
            shape.PointingHandCursor if self._hovered[1] else shape.ArrowCursor
        )

    def describe(self) -> None:
        """Tell screen readers which tile has the cursor."""
        if self.current is not None and (tile := self.current_tile):
            mark = {True: ", liked", False: ", unliked", None: ""}[self.mark_of(tile.example)]
            place = f"{self.current + 1} of {len(self.pages)}"
            self.setAccessibleDescription(f"{name_of(tile.example)}, {place}{mark}")
