"""The viewer's picture: zoom, pan, and the box drawn on it."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from ..state import boxes
from ..state.current_photos import CurrentPhotos
from ..widgets.part_outline import LINES, outline_part
from ..widgets.theme import SMOOTH

MOST_ZOOM = 8  # Screen points to a pixel of the photo.
MOST_ENLARGEMENT = 3  # A tiny picture is not blown up to fill the window.
LEAST_BOX = 12
HANDLE_REACH = 14


class Canvas(QWidget):
    """Dragging draws a box on a fitted photo, and pans a zoomed one unless it has a box."""

    view_changed = Signal()

    def __init__(self, current: CurrentPhotos) -> None:
        super().__init__()
        self._current = current
        self.picture: QPixmap | None = None
        self.detail: tuple[QRectF, QPixmap] | None = None  # A sharper part, and where it lies.
        self.shows_part = True
        self.zoom = 1.0  # Relative to fitting the window.
        self._size = QSizeF(1, 1)
        self._centre = QPointF(0.5, 0.5)
        self._drag: Callable[[QPointF], object] | None = None
        self.setAccessibleName("Large photo")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        current.box_changed.connect(self.update)

    def reset(self) -> None:
        self.picture = self.detail = None
        self._look_at(QPointF(0.5, 0.5), 1)

    def show_picture(self, picture: QPixmap | None, size: QSizeF) -> None:
        self.picture, self._size = picture, size
        self.update()

    @property
    def frame(self) -> QRectF:
        """Where the whole photo lies, in the widget's coordinates."""
        size = self._size * (self._fit * self.zoom)
        left = self.width() / 2 - self._centre.x() * size.width()
        top = self.height() / 2 - self._centre.y() * size.height()
        return QRectF(QPointF(left, top), size)

    @property
    def visible_part(self) -> QRectF:
        view = QRectF(self.rect())
        return boxes.between(self._fraction(view.topLeft()), self._fraction(view.bottomRight()))

    def on_screen(self, part: QRectF) -> QRectF:
        return boxes.placed(part, self.frame)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        zoom = min(max(self.zoom * factor, 1), max(1, MOST_ZOOM / self._fit))
        fixed = self._centre if about is None else self._fraction(about)
        self._look_at(fixed + (self._centre - fixed) * (self.zoom / zoom), zoom)

    def toggle_zoom(self, about: QPointF | None = None) -> None:
        actual = max(2, 1 / (self._fit * self.devicePixelRatioF()))
        self.zoom_by(actual if self.zoom == 1 else 0, about)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.drawPixmap(self.frame, self.picture, QRectF(self.picture.rect()))
            if self.detail:
                part, pixmap = self.detail
                painter.drawPixmap(self.on_screen(part), pixmap, QRectF(pixmap.rect()))
            if self._current.box is not None:
                box, outside = self.on_screen(self._current.box), QPainterPath()
                outside.addRect(self.frame.intersected(QRectF(self.rect())))
                outside.addRect(box)
                painter.fillPath(outside, QColor(0, 0, 0, 140))
                for colour, width in LINES:
                    painter.setPen(QPen(colour, width))
                    painter.drawRect(box)
                painter.setPen(LINES[0][0])
                painter.setBrush(Qt.GlobalColor.white)
                for corner in boxes.corners(box):
                    painter.drawEllipse(corner, 5, 5)
            elif self.shows_part and not self._current.drawing and (counted := self._current.part):
                outline_part(painter, self.on_screen(counted), self.frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._look_at(self._centre, self.zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_zoom(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = self._gesture(event.position())[1]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag(event.position())
        else:
            self.setCursor(self._gesture(event.position())[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._drag = self._drag, None
        if self._current.box is not None:
            box = self.on_screen(self._current.box)
            if min(box.width(), box.height()) < LEAST_BOX:
                self._current.set_box(None)
            elif dragged:
                self._current.end_drag()

    def move_by_key(self, across: int, down: int, resize: bool) -> None:
        """Move or resize the box. Without one, pan a zoomed photo, or go to the next."""
        direction, box = QPointF(across, down), self._current.box
        if box is not None:
            change = boxes.resized if resize else boxes.shifted
            self._current.set_box(change(box, direction * boxes.KEY_STEP))
        elif self.zoom > 1:
            self._look_at(self._centre + direction * (0.15 / self.zoom), self.zoom)
        else:
            self._current.step_viewer(across + down)

    @property
    def _fit(self) -> float:
        width, height = max(1, self.width()), max(1, self.height())
        return min(width / self._size.width(), height / self._size.height(), MOST_ENLARGEMENT)

    def _fraction(self, point: QPointF) -> QPointF:
        frame = self.frame
        inside = point - frame.topLeft()
        return QPointF(inside.x() / frame.width(), inside.y() / frame.height())

    def _gesture(self, at: QPointF) -> tuple[Qt.CursorShape, Callable[[QPointF], object]]:
        """What a drag that starts here would do, and the pointer shape that shows it."""
        shape, start, box = Qt.CursorShape, self._fraction(at), self._current.box

        def draw_from(corner: QPointF) -> Callable[[QPointF], object]:
            return lambda to: self._current.set_box(boxes.between(corner, self._fraction(to)))

        if box is not None:
            for index, corner in enumerate(boxes.corners(self.on_screen(box))):
                if (corner - at).manhattanLength() < HANDLE_REACH:
                    pointer = shape.SizeBDiagCursor if index % 2 else shape.SizeFDiagCursor
                    return pointer, draw_from(boxes.corners(box)[index - 2])
            if box.contains(start):
                return shape.SizeAllCursor, lambda to: self._current.set_box(
                    boxes.shifted(box, self._fraction(to) - start)
                )
        elif self.zoom > 1 and not self._current.drawing:
            return shape.OpenHandCursor, lambda to: self._look_at(
                self._centre + start - self._fraction(to), self.zoom
            )
        return shape.CrossCursor, draw_from(start)

    def _look_at(self, centre: QPointF, zoom: float) -> None:
        self.zoom = zoom
        size = self._size * (self._fit * zoom)
        x = min(0.5, self.width() / size.width() / 2)
        y = min(0.5, self.height() / size.height() / 2)
        self._centre = QPointF(min(max(centre.x(), x), 1 - x), min(max(centre.y(), y), 1 - y))
        self._current.zoomed_part = self.visible_part if zoom > 1 else boxes.WHOLE
        self.update()
        self.view_changed.emit()
