"""The side panel: the method menu, the tabs, and the buttons that step through the rounds."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QTabWidget, QWidget

from ....core.evaluation.replay import Replay, export_search, replay_search
from ....core.text import counted
from ..support.text import listed
from ..widgets.controls import STRETCH, column, frame, label, menu_button, named, row
from ..widgets.dialogs import choose_files, choose_new_file, tell
from .compare import CompareTab
from .evaluate import EvaluateTab
from .host import PanelHost
from .label_source import LabelSource
from .map import MapTab
from .method_menu import MethodMenu
from .presentation import PAGES
from .round_stepper import RoundStepper
from .studies import StudiesTab
from .tile_notes import TileNotes
from .why import WhyTab

SEARCH_FILES = "Morelike searches (*.json)"


class SidePanel(QWidget):
    def __init__(self, host: PanelHost, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._host = host
        self.labels = LabelSource(host, self)
        self.method_menu = MethodMenu(host, self.labels)
        self.notes = notes = TileNotes(host)
        self.why, self.map = WhyTab(host), MapTab(host, notes)
        self.compare = CompareTab(host, notes)
        self.evaluate, self.judge = EvaluateTab(host, self.labels, notes), StudiesTab(host)
        self.tabs = named(QTabWidget(documentMode=True), "Side panel")
        self.tabs.tabBar().setDrawBase(False)
        pages = self.why, self.map, self.compare, self.evaluate, self.judge
        for name, page in zip(PAGES[1:], pages, strict=True):
            self.tabs.addTab(_scrolling(page), name)

        self.commands = QMenu(self)
        self._export_action = self.commands.addAction("Export this search…", self._export)
        self._replay_action = self.commands.addAction("Replay a search…", self._replay)
        file_menu = menu_button("File", self.commands)
        present = host.actions.text_button("present", "Present")
        rounds = RoundStepper(host.session, placeholder="No round yet")
        self.legend = label(role="muted", wrap=True)
        buttons = row(rounds, STRETCH, present, file_menu, spacing=2)
        self._footer = frame(column(self.legend, buttons, spacing=2))
        self.setLayout(column(self.method_menu, self.tabs, self._footer, margins=(12, 10, 12, 6)))
        host.session.changed.connect(self._follow)
        host.current.tiles_changed.connect(self._follow)
        self._follow()

    def show_only_the_tab(self, only: bool) -> None:
        for part in (self.method_menu, self.tabs.tabBar(), self._footer):
            part.setVisible(not only)

    def _follow(self) -> None:
        self._export_action.setEnabled(bool(self._host.state.rounds))
        self._replay_action.setEnabled(self._host.collection is not None)
        self.legend.setText(self.notes.legend)
        self.legend.setVisible(bool(self.legend.text()))

    def _export(self) -> None:
        host, rounds = self._host, self._host.state.rounds
        if collection := host.collection:

            def export(file: Path) -> None:
                host.tasks.run(
                    "saved_work",
                    lambda: export_search(collection, rounds, file),
                    lambda _: host.services.notify(
                        f"Exported {counted(len(rounds), 'round')} to {file}"
                    ),
                    lasting=True,
                )

            choose_new_file(self, "Export this search", "search.json", SEARCH_FILES, export)

    def _replay(self) -> None:
        host = self._host
        if (collection := host.collection) is None:
            return

        def show(replay: Replay) -> None:
            host.session.load_rounds(replay.rounds)
            if replay.changes:
                tell(self, replay.verdict, listed(replay.changes))
            else:
                host.services.notify(replay.verdict)

        def replay(files: list[Path]) -> None:
            host.tasks.run(
                "background", lambda: replay_search(collection, files[0]), show, key=self
            )

        choose_files(self, "Replay a search", SEARCH_FILES, replay)


def _scrolling(page: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content = frame(column(page, margins=(0, 8, 2, 0)))
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area
