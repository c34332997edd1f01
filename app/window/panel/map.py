"""The Map tab: the collection in the round's selected features, with the examples on it."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from ....core import Photo
from ....core.evaluation.views import Map, map_of
from ....core.work import Search
from ..grid.photo_grid import PhotoGrid
from ..grid.tile_painter import square_crop
from ..state.paging import PhotoOrPicture
from ..widgets.controls import column, label
from ..widgets.theme import SMOOTH
from .async_view import NO_SEARCH, AsyncView
from .controls import TwoColumns
from .host import PanelHost
from .tile_notes import TileNotes

GLIDE_MS = 700
NEAR = 12
PICTURED_EXAMPLES = 5  # of each side; the others are dots
LEGEND = "To the right is the likes’ average. Blue dots are the best hits. Click anywhere."


class MapCanvas(QWidget):
    picked = Signal(list)

    def __init__(self, host: PanelHost) -> None:
        super().__init__()
        self._services = host.services
        self.map = Map([], np.zeros((0, 2)), 0, np.zeros((0, 2)))
        self._search, self._starts = Search(), self.map.points
        self._near: list[int] = []
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(GLIDE_MS)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.valueChanged.connect(lambda _: self.update())
        self.setAccessibleName("Map of the collection")
        self.setMinimumHeight(240)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        host.services.thumbnails.arrived.connect(self.update)

    def show_map(self, new: Map, search: Search) -> None:
        """Each photo glides from where it was."""
        before: dict[Photo, np.ndarray] = dict(zip(self.map.photos, self.map.points, strict=True))
        self._starts = np.array(
            [before.get(*pair) for pair in zip(new.photos, new.points, strict=True)]
        )
        self.map, self._search, self._near = new, search, []
        self._glide.stop()
        self._glide.start()

    def on_screen(self, points: np.ndarray) -> np.ndarray:
        edge = self._side / 2 + 4
        return edge + points * (self.width() - 2 * edge, self.height() - 2 * edge)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        away = self.on_screen(self.map.points) - (event.position().x(), event.position().y())
        self._near = np.argsort(np.hypot(*away.T))[:NEAR].tolist()
        self.picked.emit([self.map.photos[at] for at in self._near])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = self._services.theme.colours, max(1.8, self.width() / 260)
        done = self._glide.currentValue() if self._glide.state() == self._glide.State.Running else 1
        points = self.on_screen(self._starts + done * (self.map.points - self._starts)).tolist()
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillRect(self.rect(), QColor(colours.surface))
            painter.setPen(Qt.PenStyle.NoPen)
            examples, likes = self.on_screen(self.map.examples).tolist(), len(self._search.like)
            for chosen, colour, size in (
                (points[self.map.hits :], colours.faint, 1),
                (points[: self.map.hits], colours.accent, 1.4),
                (examples[likes:], colours.unlike, 1.6),
                (examples[:likes], colours.like, 1.6),
                ([points[at] for at in self._near], colours.text, 1.4),
            ):
                painter.setBrush(QColor(colour))
                for x, y in chosen:
                    painter.drawEllipse(QPointF(x, y), size * radius, size * radius)
            self._picture(painter, self._search.unlike, examples[likes:], colours.unlike)
            self._picture(painter, self._search.like, examples[:likes], colours.like)

    @property
    def _side(self) -> int:
        return max(28, self.width() // 15)

    def _picture(
        self,
        painter: QPainter,
        examples: Sequence[PhotoOrPicture],
        places: list[list[float]],
        colour: str,
    ) -> None:
        painter.setPen(QPen(QColor(colour), 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        side = self._side
        for example, (x, y) in [*zip(examples, places, strict=True)][:PICTURED_EXAMPLES][::-1]:
            if pixmap := self._services.thumbnails.pixmap(example, side, crop=True):
                tile = QRectF(x - side / 2, y - side / 2, side, side)
                painter.drawPixmap(tile, pixmap, square_crop(QRectF(pixmap.rect()), None))
                painter.drawRect(tile)


class MapTab(AsyncView[tuple[Map, Search]]):
    def __init__(self, host: PanelHost, notes: TileNotes) -> None:
        super().__init__(host)
        self.canvas = MapCanvas(host)
        self.there = PhotoGrid(host.services, "The photos there", 76, style="rows")
        self.there.note_of = lambda rank, tile: notes.verdict(tile)
        self.there.setMinimumHeight(160)
        self.canvas.picked.connect(self.there.show_photos)
        left = column(self.canvas, label(LEGEND, "muted", wrap=True))
        self.set_body(column(TwoColumns(left, column(self.there), (2, 1))))
        for signal in (host.session.results_changed, host.services.theme.changed):
            signal.connect(self.refresh)

    def prepare_work(self) -> Callable[[], tuple[Map, Search]] | str:
        host = self.host
        collection, search, results = host.collection, host.state.shown_round, host.session.results
        if collection is None or search is None or results is None:
            return NO_SEARCH
        return lambda: (map_of(collection, search, results), search)

    def present(self, outcome: tuple[Map, Search]) -> None:
        self.canvas.show_map(*outcome)
        self.there.set_tile_size(130 if self.host.services.theme.is_large else 76)
        self.there.show_photos(outcome[0].photos[: min(NEAR, outcome[0].hits)])
