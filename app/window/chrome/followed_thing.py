"""A small picture of the thing that the round follows."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from ....features.thumbnail import THUMBNAIL_SIZE
from ..grid.tile_painter import centred
from ..state import boxes
from ..state.following import Following, drawn_box
from ..state.thumbnail_cache import ThumbnailCache
from ..widgets.theme import SMOOTH

SIDE = 36


class FollowedThing(QWidget):
    def __init__(self, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self._thumbnails, self._following = thumbnails, Following()
        self.setAccessibleName("The thing that is followed")
        thumbnails.arrived.connect(self.update)

    def present(self, following: Following, is_large: bool) -> None:
        self.setFixedSize(QSize(2 * SIDE + 24, 2 * SIDE - 8) if is_large else QSize(SIDE, SIDE))
        self.setVisible(following.pictured is not None)
        if following is not self._following:
            self._following = following
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        example = self._following.pictured
        if example is None or not (pixmap := self._thumbnails.pixmap(example, THUMBNAIL_SIZE)):
            return
        part, target, shape = QRectF(pixmap.rect()), QRectF(self.rect()), QPainterPath()
        if not drawn_box(example):  # A drawn box's thumbnail is the cut-out already.
            part = boxes.placed(boxes.as_rect(self._following.parts[example]), part)
        shape.addRoundedRect(target, 6, 6)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setClipPath(shape)
            painter.drawPixmap(target, pixmap, centred(target.size(), part))
