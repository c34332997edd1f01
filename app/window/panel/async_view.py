"""Widgets whose content is computed off the GUI thread."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from ....core.evaluation.charts import Ink, Lines, Spread, render
from ....core.text import readable
from ..widgets.controls import STRETCH, column, label
from ..widgets.theme import ENLARGEMENT
from .host import PanelHost

T = TypeVar("T")
NO_SEARCH = "Mark a photo with + and press Refine. This tab then follows the search."


class AsyncView(QWidget, Generic[T]):
    """Shows the outcome of some work, or a message in its place.

    Nothing is computed while it is hidden.
    """

    def __init__(self, host: PanelHost) -> None:
        super().__init__()
        self.host = host
        self.message = label(role="muted", wrap=True)
        self.body = QWidget()
        self.body.hide()
        self._refresh_when_shown = True
        host.session.collection_changed.connect(self.refresh)

    def set_body(self, body: QLayout) -> None:
        self.body.setLayout(body)
        layout = column(self.message, self.body, spacing=0)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def prepare_work(self) -> Callable[[], T] | str:
        """The work to do, which must touch no widget; or why there is none."""
        raise NotImplementedError

    def present(self, outcome: T) -> None:
        raise NotImplementedError

    def is_wanted(self) -> bool:
        return self.isVisible()

    def refresh(self) -> None:
        self.host.tasks.cancel(self)
        self._refresh_when_shown = not self.is_wanted()
        if self._refresh_when_shown:
            return
        if isinstance(work := self.prepare_work(), str):
            self._say(work)
        else:
            self.host.tasks.run("background", work, self._show, lambda e: self._say(str(e)), self)

    def showEvent(self, event: QShowEvent) -> None:
        if self._refresh_when_shown:
            self.refresh()

    def _show(self, outcome: T) -> None:
        self._say("")
        self.present(outcome)

    def _say(self, text: str) -> None:
        self.message.setText(readable(text))
        self.message.setVisible(bool(text))
        self.body.setVisible(not text)


class ChartView(AsyncView[QImage]):
    def __init__(self, host: PanelHost, name: str, height: int) -> None:
        super().__init__(host)
        self.chart: Lines | Spread | None = None
        self.image = QImage()
        self.setAccessibleName(name)
        self.setMinimumHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.set_body(column(STRETCH))
        host.services.theme.changed.connect(self.refresh)

    def show_chart(self, chart: Lines | Spread) -> None:
        self.chart = chart
        self.refresh()

    def prepare_work(self) -> Callable[[], QImage] | str:
        if (chart := self.chart) is None:
            return ""
        c = self.host.services.theme.colours
        ink = Ink(c.window, c.text, c.border, c.like, c.unlike)
        zoom = ENLARGEMENT if self.host.services.theme.is_large else 1.1
        size = max(160, round(self.width() / zoom)), max(70, round(self.height() / zoom))
        scale = zoom * self.devicePixelRatioF()
        return lambda: QImage.fromData(render([chart], size, ink, scale))

    def present(self, outcome: QImage) -> None:
        self.image = outcome
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self.image)
