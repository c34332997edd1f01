"""Holds the side panel's place. The panel is imported and built when it is first opened."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSplitter

from ..widgets.controls import column, label
from .host import PanelHost

if TYPE_CHECKING:
    from .side_panel import SidePanel

WIDTH = 380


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
        if self.isHidden():
            self.open_beside()
        else:
            self.hide()
            self.when_built(lambda: self.panel and self.panel.notes.turn(not self.isHidden()))

    def open_beside(self) -> None:
        self.show()
        self._splitter.setSizes([self._splitter.width() - WIDTH, WIDTH])
        self.when_built(lambda: None)

    def when_built(self, then: Callable[[], object]) -> None:
        """Its notes are on the tiles from then on."""

        def build(_: object = None) -> None:
            from .side_panel import SidePanel

            if self.panel is None:
                self.panel = SidePanel(self._host, self)
                self._waiting.hide()
                self._column.addWidget(self.panel)
            self.panel.notes.turn(True)
            then()

        if self.panel is None:
            load = partial(import_module, ".side_panel", __package__)
            self._host.tasks.run("background", load, build, key=self, lasting=True)
        else:
            build()
