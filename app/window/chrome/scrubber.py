"""Beside Dates, in place of a scroll bar: years and months, to drag along."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ..grid.photo_grid import PhotoGrid
from ..state.view_content import day_title

WIDTH, EDGE, LINE = 58, 12, 20


class Scrubber(QWidget):
    def __init__(self, grid: PhotoGrid) -> None:
        super().__init__()
        self._grid, self._days = grid, ()
        self._months: list[int] = []  # The first section of each.
        self.setAccessibleName("Scroll by date")
        self.setFixedWidth(WIDTH)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        grid.photos.changed.connect(self.update)
        grid.verticalScrollBar().valueChanged.connect(lambda _: self.update())

    def show_days(self, days: Sequence[date]) -> None:
        self._days = days
        months = [(day.year, day.month) for day in days]
        self._months = [n for n, month in enumerate(months) if not n or month != months[n - 1]]
        self.setVisible(bool(days))

    def labels(self) -> dict[int, str]:
        """By their heights. Years come first, and months fill the room that is left."""
        days, placed, layout = self._days, dict[int, str](), self._grid.arrangement
        years = [n for n in self._months if not n or days[n].year != days[n - 1].year]
        for sections, form in ((years, "%Y"), (self._months, "%b")) if layout.count else ():
            tops = [*(layout.heading(section).top() for section in sections), layout.height]
            # Where two collide, the longer stretch keeps its label.
            for n in sorted(range(len(sections)), key=lambda n: tops[n] - tops[n + 1]):
                y = self._y_of(tops[n])
                if all(abs(y - other) >= LINE for other in placed):
                    placed[y] = format(days[sections[n]], form)
        return dict(sorted(placed.items()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, align = self._grid.services.theme.colours, Qt.AlignmentFlag.AlignCenter
        with QPainter(self) as painter:
            for y, text in self.labels().items():
                painter.setPen(QColor(colours.text if text.isdigit() else colours.faint))
                painter.drawText(QRect(0, y, WIDTH, LINE), align, text)
            here = QRect(6, self._y_of(self._grid.offset) - 1, WIDTH - 12, 3)
            painter.fillRect(here, QColor(colours.accent))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        layout = self._grid.arrangement
        offset = round((event.position().y() - EDGE) / self._length * layout.height)
        if ranks := layout.row_at(offset):
            day = self._days[layout.section_of(ranks[0])]
            QToolTip.showText(event.globalPosition().toPoint(), day_title(day), self)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._grid.verticalScrollBar().setValue(offset)

    @property
    def _length(self) -> int:
        return max(1, self.height() - 2 * EDGE)

    def _y_of(self, offset: int) -> int:
        return EDGE + offset * self._length // max(1, self._grid.arrangement.height)
