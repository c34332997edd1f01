"""Shows which part of a photo matched, on tiles and in the viewer alike."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

OUTSIDE = QColor(0, 0, 0, 36)
# A light line on a dark one shows on any photo.
LINES = ((QColor(0, 0, 0, 90), 3.5), (QColor(255, 255, 255, 235), 1.5))
RADIUS, INSET = 4, 2


def outline_part(painter: QPainter, part: QRectF, photo: QRectF) -> None:
    """`photo` is as much of the photo as is shown. A part that fills it needs no outline."""
    room = photo.adjusted(INSET, INSET, -INSET, -INSET)
    if part.contains(room) or not part.intersects(room):
        return
    part, outside = part.intersected(room), QPainterPath()
    outside.addRect(photo)
    outside.addRoundedRect(part, RADIUS, RADIUS)
    painter.fillPath(outside, OUTSIDE)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in LINES:
        painter.setPen(QPen(colour, width))
        painter.drawRoundedRect(part, RADIUS, RADIUS)
