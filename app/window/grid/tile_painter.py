"""How one tile looks: its picture, mark, badges and buttons."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QMargins, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from ....core import Photo
from ....core.text import readable
from ..state import boxes
from ..state.paging import Tile
from ..widgets.part_outline import outline_part
from ..widgets.theme import Theme
from .captions import caption_lines
from .squares import CAPTION_LINE

SHADE = QColor(16, 17, 20, 175)
WHITE = "#ffffff"
ROUNDING = QSize(3, 3)  # A photo that misses its tile's shape by no more is stretched.
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class TileButton:
    name: str  # Also its icon.
    tip: str
    place: int  # 0, 1 from the left; -1, -2 from the right.

    def rect(self, tile: QRect) -> QRect:
        size, inset = _button_metrics(tile)
        step = size + inset // 2 + 1
        x = tile.left() + inset if self.place >= 0 else tile.right() + 1 - inset + step - size
        return QRect(x + self.place * step, tile.bottom() + 1 - inset - size, size, size)


LIKE = TileButton("like", "More like this  (L)", 0)
UNLIKE = TileButton("unlike", "Less like this  (U)", 1)


def fitting(buttons: Sequence[TileButton], tile: QRect) -> Sequence[TileButton]:
    """The first of these, as many as the tile has room for."""
    size, inset = _button_metrics(tile)
    return buttons[: max(2, (tile.width() - inset) // (size + inset // 2 + 1))]


def _button_metrics(tile: QRect) -> tuple[int, int]:
    side = min(tile.width(), 1.2 * tile.height())
    return (34, 8) if side >= 168 else (26, 4) if side >= 120 else (22, 2)


def stack_badge(tile: QRect) -> QRect:
    return QRect(tile.right() - 53, tile.top() + 6, 48, 24)


class TilePainter:
    def __init__(self, painter: QPainter, theme: Theme) -> None:
        self._painter = painter
        self._theme = theme
        self._colours = theme.colours

    def picture(
        self, rect: QRect, pixmap: QPixmap | None, whole: bool, part: boxes.Box | None
    ) -> None:
        if pixmap is None:
            self._painter.fillRect(rect, QColor(self._colours.raised))
            return
        full, target = QRectF(pixmap.rect()), QRectF(rect)
        inside = boxes.placed(boxes.as_rect(part), full) if part else None
        if whole:
            source, fitted = full, centred(full.size(), target)
            if (target.size() - fitted.size()).toSize().expandedTo(ROUNDING) != ROUNDING:
                self._painter.fillRect(rect, QColor(self._colours.raised))
                target = fitted
        else:
            source = square_crop(full, inside)
        self._painter.drawPixmap(target, pixmap, source)
        if inside is not None:
            scale = target.width() / source.width()
            corner = target.topLeft() + (inside.topLeft() - source.topLeft()) * scale
            outline_part(self._painter, QRectF(corner, inside.size() * scale), target)
        # A faint edge, for photos that have the background's colour.
        self.outline(rect, "#14" + self._colours.text[1:], 1)

    def veil(self, rect: QRect) -> None:
        colour = QColor(self._colours.surface)
        colour.setAlpha(150)
        self._painter.fillRect(rect, colour)

    def outline(self, rect: QRect, colour: str, width: int, inset: int = 0) -> None:
        edge = inset + width / 2
        pen = QPen(QColor(colour), width)
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        self._painter.setPen(pen)
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.drawRect(QRectF(rect).adjusted(edge, edge, -edge, -edge))

    def mark(self, rect: QRect, liked: bool) -> None:
        if liked:
            self.outline(rect, self._colours.surface, 1, inset=3)
            self.outline(rect, self._colours.like, 3)
        else:
            self.veil(rect)
        size, inset = _button_metrics(rect)
        badge = QRect(rect.left() + inset + 4, rect.top() + inset + 4, size - 6, size - 6)
        colour = self._colours.like if liked else self._colours.unlike
        self._pill(badge.adjusted(-2, -2, 2, 2), QColor(WHITE))
        self._disc(badge, QColor(colour), "like" if liked else "unlike")

    def selected(self, rect: QRect) -> None:
        self.outline(rect, self._colours.surface, 2, inset=3)
        self.outline(rect, self._colours.accent, 3)

    def badges(self, rect: QRect, tile: Tile, note: str) -> None:
        right = rect.right() - 5
        if note:
            metrics, verdicts = self._painter.fontMetrics(), {"✓": "like", "✗": "unlike"}
            width = metrics.horizontalAdvance(note) + 14
            top = rect.top() + (34 if tile.stack else 6)
            badge = QRect(right - width, top, width, metrics.height() + 6)
            verdict = verdicts.get(note[0])
            self._pill(badge, QColor(getattr(self._colours, verdict)) if verdict else SHADE)
            self._painter.setPen(QColor(WHITE))
            self._painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, note)
            right = badge.left() - 4
        if tile.stack:
            badge = stack_badge(rect)
            self._pill(badge, SHADE)
            icon = self._theme.glyph("stack", WHITE, 14)
            self._painter.drawPixmap(badge.topLeft() + QPoint(7, 5), icon)
            self._painter.setPen(QColor(WHITE))
            count = str(len(tile.stack) + 1) if len(tile.stack) < 99 else "99+"
            room = badge.adjusted(20, 0, -3, 0)
            self._painter.drawText(room, Qt.AlignmentFlag.AlignCenter, count)
            right = badge.left() - 4
        if isinstance(tile.example, Photo) and tile.example.offline and rect.width() > 90:
            self._disc(QRect(right - 24, rect.top() + 6, 24, 24), SHADE, "offline")

    def button(self, rect: QRect, button: TileButton, lit: bool) -> None:
        colours = {"like": self._colours.like, "unlike": self._colours.unlike}
        fill = QColor(colours.get(button.name, self._colours.accent)) if lit else SHADE
        self._disc(button.rect(rect), fill, button.name)

    def caption(self, rect: QRect, photo: Photo, others: Sequence[Photo]) -> None:
        line = QRect(rect.left(), rect.bottom() + 4, rect.width() + 8, CAPTION_LINE)
        advance = self._painter.fontMetrics().horizontalAdvance
        lines = caption_lines(photo, others, lambda text: advance(text) < line.width())
        for number, (text, differs) in enumerate(lines):
            self._painter.setPen(QColor(self._colours.text if differs else self._colours.muted))
            place = line.translated(0, number * CAPTION_LINE)
            self._painter.drawText(place, LEFT | Qt.TextFlag.TextSingleLine, text)

    def frame(self, rect: QRect) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(self._colours.window))
        self._painter.drawRoundedRect(rect, 10, 10)

    def heading(self, rect: QRect, text: str) -> None:
        metrics = self._painter.fontMetrics()
        text = metrics.elidedText(readable(text), Qt.TextElideMode.ElideRight, rect.width())
        self._painter.setPen(QColor(self._colours.text))
        self._painter.drawText(rect.adjusted(2, 2, 0, 0), LEFT | Qt.TextFlag.TextSingleLine, text)

    def line(self, rect: QRect, text: str) -> None:
        """Across the middle of `rect`, with the text on a handle."""
        middle, accent = rect.center().y() - 1, QColor(self._colours.accent)
        self._painter.fillRect(QRect(rect.left(), middle - 1, rect.width(), 2), accent)
        if text:
            width = self._painter.fontMetrics().horizontalAdvance(text) + 44
            height = max(24, self._painter.fontMetrics().height() + 2)
            handle = QRect(rect.center().x() - width // 2, middle - height // 2, width, height)
            self._pill(handle, accent)
            grip = self._theme.glyph("grip", self._colours.on_accent, 16)
            self._painter.drawPixmap(handle.topLeft() + QPoint(9, height // 2 - 8), grip)
            self._painter.setPen(QColor(self._colours.on_accent))
            self._painter.drawText(handle.adjusted(30, 0, 0, 0), LEFT, text)

    def _pill(self, rect: QRect, fill: QColor) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(fill)
        self._painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)

    def _disc(self, rect: QRect, fill: QColor, icon: str) -> None:
        self._pill(rect, fill)
        edge = round(rect.width() * 0.19)
        inner = rect.marginsRemoved(QMargins(edge, edge, edge, edge))
        self._painter.drawPixmap(inner.topLeft(), self._theme.glyph(icon, WHITE, inner.width()))


def square_crop(photo: QRectF, part: QRectF | None) -> QRectF:
    """The square that a tile shows of a photo. It keeps the part in view, as far as that fits."""
    crop = centred(QSizeF(1, 1), photo)
    crop.moveTop(0.6 * crop.top())  # Heads are more often high in a photo than low.
    if part is not None:
        crop.moveCenter(part.center())
        crop.moveLeft(min(max(crop.left(), 0), photo.width() - crop.width()))
        crop.moveTop(min(max(crop.top(), 0), photo.height() - crop.height()))
    return crop


def centred(shape: QSizeF, within: QRectF) -> QRectF:
    """The largest rectangle of this shape in the middle of another."""
    rect = QRectF(within.topLeft(), shape.scaled(within.size(), Qt.AspectRatioMode.KeepAspectRatio))
    rect.moveCenter(within.center())
    return rect
