"""The small widgets that the tabs share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QLayout, QTreeWidget, QTreeWidgetItem

from ....core.text import readable
from ..widgets.controls import LayoutItem, row, tooltip


def halves(left: LayoutItem, right: LayoutItem) -> QLayout:
    layout = row(left, right)
    layout.setStretch(0, 1)
    layout.setStretch(1, 1)
    return layout


class CompactTable(QTreeWidget):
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
