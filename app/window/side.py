"""The place of the side panel, which is imported and built when it is first opened."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSplitter

from .host import PanelHost
from .tasks import Tasks
from .widgets import column, label

if TYPE_CHECKING:
    from .panel import SidePanel

WIDTH = 350


class SidePlace(QFrame):
    def __init__(self, tasks: Tasks, host: PanelHost, splitter: QSplitter) -> None:
        super().__init__()
        self._tasks, self._host, self._splitter = tasks, host, splitter
        self.panel: SidePanel | None = None
        self._waiting = label("Loading…", "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._column = column(self._waiting)
        self.setLayout(self._column)
        splitter.addWidget(self)
        self.hide()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        if self.panel is None and not self.isHidden():
            self._splitter.setSizes([self._splitter.width() - WIDTH, WIDTH])
            self._tasks.run(
                "long", lambda: import_module(".panel", __package__), self._build, key=self
            )

    def _build(self, _: object) -> None:
        from .panel import SidePanel

        self.panel = SidePanel(self._host, self)
        self._waiting.hide()
        self._column.addWidget(self.panel)
