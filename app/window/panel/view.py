"""The parts that the tabs are made of. What they show is computed off the GUI thread."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QLayout, QTreeWidget, QTreeWidgetItem, QWidget

from ....core import MorelikeError
from ....core.evaluation.charts import Ink, Lines, Spread, render
from ....core.text import readable
from ..host import PanelHost
from ..widgets import STRETCH, Part, column, label, row, tooltip

T = TypeVar("T")
NO_SEARCH = "Like a photo and press Refine. This tab then follows the search."


def halves(left: Part, right: Part) -> QLayout:
    layout = row(left, right)
    layout.setStretch(0, 1)
    layout.setStretch(1, 1)
    return layout


class View(QWidget, Generic[T]):
    """Shows the outcome of some work, or a message in its place.

    Nothing is computed while it is hidden, and one thing at a time: a burst of changes costs two
    runs at most, however large the collection.
    """

    def __init__(self, host: PanelHost) -> None:
        super().__init__()
        self.host = host
        self.message = label(role="muted", wrap=True)
        self.body = QWidget()
        self.body.hide()
        self._stale, self._busy = True, False

    def arrange(self, body: QLayout) -> None:
        self.body.setLayout(body)
        layout = column(self.message, self.body, spacing=0)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def plan(self) -> Callable[[], T] | str:
        """The work to do, which must touch no widget; or why there is none."""
        raise NotImplementedError

    def present(self, outcome: T) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._stale = True
        self._start()

    def showEvent(self, event: QShowEvent) -> None:
        self._start()

    def _start(self) -> None:
        if not self._stale or self._busy or not self.isVisible():
            return
        self._stale, work = False, self.plan()
        if isinstance(work, str):
            self._say(work)
        else:
            self._busy = True
            done, failed = (partial(self._finish, then) for then in (self._show, self._fail))
            self.host.run(work, done, failed=failed)

    def _finish(self, then: Callable[[Any], None], outcome: Any) -> None:
        self._busy = False
        if self._stale:
            self._start()
        else:
            then(outcome)

    def _show(self, outcome: T) -> None:
        self._say("")
        self.present(outcome)

    def _fail(self, error: BaseException) -> None:
        self._say(str(error))
        if not isinstance(error, MorelikeError):
            raise error

    def _say(self, text: str) -> None:
        self.message.setText(readable(text))
        self.message.setVisible(bool(text))
        self.body.setVisible(not text)


class ChartView(View[QImage]):
    def __init__(self, host: PanelHost, name: str, height: int) -> None:
        super().__init__(host)
        self.chart: Lines | Spread | None = None
        self.image = QImage()
        self.setAccessibleName(name)
        self.setFixedHeight(height)
        self.arrange(column(STRETCH))
        host.theme_changed.connect(self.refresh)

    def show_chart(self, chart: Lines | Spread) -> None:
        self.chart = chart
        self.refresh()

    def plan(self) -> Callable[[], QImage] | str:
        if (chart := self.chart) is None:
            return ""
        c = self.host.colours
        ink = Ink(c.window, c.text, c.border, c.like, c.unlike)
        size, scale = (max(200, self.width()), self.height()), self.devicePixelRatioF()
        return lambda: QImage.fromData(render([chart], size, ink, scale))

    def present(self, outcome: QImage) -> None:
        self.image = outcome
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self.image)


class Rows(QTreeWidget):
    """A table that is as tall as its rows, up to `most`. The first column takes the spare width."""

    def __init__(self, name: str, most: int) -> None:
        super().__init__()
        self._most = most
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(24)

    def fill(self, rows: Sequence[Sequence[str]], header: Sequence[str] = ()) -> None:
        self.clear()
        self.setColumnCount(len(header or next(iter(rows), "")))
        self.setHeaderLabels([text if len(text) < 12 else text[:10] + "…" for text in header])
        self.setHeaderHidden(not header)
        for cells in rows:
            item = QTreeWidgetItem(self, [readable(cell) for cell in cells])
            item.setToolTip(0, tooltip(cells[0]))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        top = self.header().sizeHint().height() if header else 0
        lines = min(len(rows), self._most) * self.sizeHintForRow(0)
        self.setFixedHeight(top + lines + 2 * self.frameWidth())


class Choice(QComboBox):
    """A menu of values that reports the user's choices only, and never widens the panel."""

    def __init__(self, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.values: list[Any] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(16)
        self.activated.connect(lambda index: chosen(self.values[index]))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the panel must not change a method on the way.

    def offer(self, choices: Iterable[tuple[str, Any]], current: Any) -> None:
        texts, self.values = [], []
        for text, value in choices:
            texts.append(readable(text))
            self.values.append(value)
        if texts != [self.itemText(at) for at in range(self.count())]:
            self.clear()
            self.addItems(texts)
            self.view().setMinimumWidth(min(420, self.view().sizeHintForColumn(0) + 24))
        self.setCurrentIndex(self.values.index(current) if current in self.values else -1)
