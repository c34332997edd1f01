"""Labels, buttons and layouts. The style sheet selects them by their `role` property."""

from collections.abc import Callable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QToolButton,
    QWidget,
)

from ....core.text import readable
from .theme import ICON_SIZE

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
STRETCH = None
LayoutItem = QWidget | QLayout | int | None  # A number is a gap.
Margins = tuple[int, int, int, int]


def named(widget: AnyWidget, name: str) -> AnyWidget:
    """Give screen readers a name for a control that shows none."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(readable(text))
    widget.setProperty("role", role)
    return widget


class ElidedLabel(QLabel):
    """One line, shortened with an ellipsis when there is too little room."""

    def __init__(
        self, role: str = "", mode: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._mode = mode
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(readable(text))
        self.setToolTip(tooltip(text) if text else "")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), self._mode, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(
    text: str, on_click: Callable[[], object] | None = None, primary: bool = False, role: str = ""
) -> QPushButton:
    widget = QPushButton(caption(text))
    widget.setProperty("role", "primary" if primary else role)
    widget.setIconSize(QSize(ICON_SIZE, ICON_SIZE))
    # A click leaves the focus where it is, so the photo keys keep working.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def menu_button(text: str, menu: QMenu, role: str = "flat") -> QPushButton:
    widget = button(text, role=role)
    widget.setProperty("menu", True)
    widget.setMenu(menu)
    return widget


def icon_button(action: QAction) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setAccessibleName(action.iconText())
    widget.setIconSize(QSize(ICON_SIZE, ICON_SIZE))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def row(*parts: LayoutItem, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margins, spacing)


def column(*parts: LayoutItem, margins: Margins = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margins, spacing)


def _box(
    direction: QBoxLayout.Direction, parts: tuple[LayoutItem, ...], margins: Margins, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def frame(layout: QLayout, role: str = "") -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def caption(text: str) -> str:
    """Text for a button or menu item, where an ampersand or a tab would mean something."""
    return " ".join(readable(text).split()).replace("&", "&&")


def tooltip(text: str) -> str:
    """Text for a tooltip, which would otherwise render whatever looks like HTML."""
    return f"<p style='white-space:pre'>{escape(readable(text))}</p>"


def shortened(text: str, widget: QWidget, width: int) -> str:
    return widget.fontMetrics().elidedText(readable(text), Qt.TextElideMode.ElideMiddle, width)
