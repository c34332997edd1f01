"""The small widgets that the tabs share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHeaderView,
    QLayout,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ....core.text import readable
from ..grid.geometry import GAP
from ..grid.photo_grid import PhotoGrid
from ..widgets.controls import LayoutItem, column, row, tooltip
from ..widgets.services import Services

WIDE = 720


def halves(left: LayoutItem, right: LayoutItem) -> QLayout:
    layout = row(left, right)
    layout.setStretch(0, 1)
    layout.setStretch(1, 1)
    return layout


class TwoColumns(QWidget):
    """Side by side where there is room, and otherwise one above the other."""

    def __init__(self, left: QLayout, right: QLayout, shares: tuple[int, int] = (1, 1)) -> None:
        super().__init__()
        self._box, self._shares = column(left, right, spacing=14), shares
        self._box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._box)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide, directions = self.width() >= WIDE, QBoxLayout.Direction
        self._box.setDirection(directions.LeftToRight if wide else directions.TopToBottom)
        for at, share in enumerate(self._shares):
            self._box.setStretch(at, share)


class PhotoRow(PhotoGrid):
    """One row of square tiles, as many as fit."""

    def __init__(self, services: Services, name: str, across: int) -> None:
        super().__init__(services, name, 60)
        self._across = across
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def resizeEvent(self, event: QResizeEvent) -> None:
        step = (self.width() + GAP) // self._across
        self.setFixedHeight(step)
        self.set_tile_size(max(1, step - GAP))


class CompactTable(QTreeWidget):
    """A table that is as tall as its rows, up to `most`. The first column takes the spare width."""

    def __init__(self, name: str, most: int) -> None:
        super().__init__()
        self._most = most
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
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
        many = self.columnCount() > 3  # Then it scrolls sideways, rather than lose its names.
        if not many:
            self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        top = self.header().sizeHint().height() if header else 0
        lines = min(len(rows), self._most) * self.sizeHintForRow(0)
        self.setFixedHeight(
            top
            + lines
            + many * self.horizontalScrollBar().sizeHint().height()
            + 2 * self.frameWidth()
        )


class ChoiceMenu(QComboBox):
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
