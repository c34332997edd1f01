"""Holds the side panel's place. The panel is imported and built when it is first opened."""

from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSplitter

from ..widgets.controls import column, label
from .host import PanelHost

if TYPE_CHECKING:
    from .side_panel import SidePanel

WIDTH = 350


class PanelSlot(QFrame):
    def __init__(self, host: PanelHost, splitter: QSplitter) -> None:
        super().__init__()
        self._host, self._splitter = host, splitter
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
            self._host.tasks.run(
                "background",
                lambda: import_module(".side_panel", __package__),
                self._build,
                key=self,
                lasting=True,
            )

    def _build(self, _: object) -> None:
        from .side_panel import SidePanel

        self.panel = SidePanel(self._host, self)
        self._waiting.hide()
        self._column.addWidget(self.panel)
