"""Messages that do not interrupt: banners, which stay, and a toast, which fades."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from ....core.text import readable
from .controls import button, column, frame, icon_button, label, row
from .theme import Theme

URGENCY = {"warning": 1, "offline": 1, "download": -1}  # by icon
TOAST_MS = 3000
TOAST_MS_PER_LETTER = 40


class Banners(QFrame):
    """One shows at a time: the most urgent, and of those the oldest."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.shown: dict[str, QFrame] = {}
        self._texts: dict[str, str] = {}

    def put(
        self,
        name: str,
        icon: str,
        text: str,
        choices: Mapping[str, Callable[[], object]],
        dismissed: Callable[[], object] | None = lambda: None,
    ) -> None:
        """Show or replace a banner. One that was dismissed returns only with another text.

        With None for `dismissed`, it cannot be dismissed.
        """
        if self._texts.get(name) == text:
            return
        self.remove(name)
        self._texts[name] = text
        symbol, words = button("", role="bare"), label(text, wrap=True)
        symbol.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        symbol.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._theme.decorate(symbol, icon)
        buttons = [
            button(title, choice, primary=index == 0, role="flat")
            for index, (title, choice) in enumerate(choices.items())
        ]
        layout = row(symbol, words, *buttons, margins=(12, 6, 10, 6), spacing=8)
        layout.setStretchFactor(words, 1)
        self.shown[name] = banner = frame(layout, "banner")
        if dismissed:
            close = QAction("Dismiss", banner)
            close.triggered.connect(lambda: (self._hide(name), dismissed()))
            self._theme.decorate(close, "close")
            layout.addWidget(icon_button(close))
        banner.setProperty("urgency", URGENCY.get(icon, 0))
        banner.hide()
        self._column.addWidget(banner)
        self._show_first()

    def remove(self, name: str) -> None:
        self._texts.pop(name, None)
        self._hide(name)

    def clear(self) -> None:
        for name in list(self._texts):
            self.remove(name)

    def _hide(self, name: str) -> None:
        if banner := self.shown.pop(name, None):
            banner.hide()
            banner.deleteLater()
            self._show_first()

    def _show_first(self) -> None:
        first = max(self.shown.values(), key=lambda each: each.property("urgency"), default=None)
        for banner in self.shown.values():
            banner.setVisible(banner is first)


class Toast(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._over = parent
        self.setProperty("role", "toast")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        parent.installEventFilter(self)
        self.hide()

    def say(self, message: str) -> None:
        self.setText(readable(message))
        self._place()
        self.show()
        self.raise_()
        self._timer.start(TOAST_MS + TOAST_MS_PER_LETTER * len(message))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        room = self._over.size()
        width = min(self.fontMetrics().horizontalAdvance(self.text()) + 48, room.width() * 2 // 3)
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height - 64, width, height)
