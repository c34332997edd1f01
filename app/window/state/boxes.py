"""The box that the user draws on a photo, in fractions of the photo's sides."""

from PySide6.QtCore import QPointF, QRectF

from ....features.sets import Box

WHOLE = QRectF(0, 0, 1, 1)
KEY_STEP = 0.05


def as_box(rect: QRectF) -> Box:
    left, top, right, bottom = (
        min(max(edge, 0.0), 1.0) for edge in (rect.left(), rect.top(), rect.right(), rect.bottom())
    )
    return left, top, right, bottom


def as_rect(box: Box) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def placed(part: QRectF, photo: QRectF) -> QRectF:
    """Where a part lies when its whole photo lies in `photo`."""
    width, height = photo.width(), photo.height()
    left, top = photo.left() + part.x() * width, photo.top() + part.y() * height
    return QRectF(left, top, part.width() * width, part.height() * height)


def middle(rect: QRectF) -> QRectF:
    across, down = 0.3 * rect.width(), 0.3 * rect.height()
    return rect.adjusted(across, down, -across, -down)


def between(start: QPointF, end: QPointF) -> QRectF:
    return QRectF(start, end).normalized().intersected(WHOLE)


def shifted(rect: QRectF, by: QPointF) -> QRectF:
    x = min(max(rect.x() + by.x(), 0), 1 - rect.width())
    y = min(max(rect.y() + by.y(), 0), 1 - rect.height())
    return QRectF(x, y, rect.width(), rect.height())


def resized(rect: QRectF, by: QPointF) -> QRectF:
    width = max(KEY_STEP, rect.width() + by.x())
    height = max(KEY_STEP, rect.height() + by.y())
    return QRectF(rect.x(), rect.y(), width, height).intersected(WHOLE)


def corners(rect: QRectF) -> list[QPointF]:
    """Clockwise, so that a corner's opposite lies two places away."""
    return [rect.topLeft(), rect.topRight(), rect.bottomRight(), rect.bottomLeft()]
