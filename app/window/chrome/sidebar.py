"""The left column: the views, the examples, and the saved searches."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QSizePolicy

from ..flows.saved_searches import SavedSearches
from ..state.current_photos import CurrentPhotos
from ..state.session import Session
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, column, label, row, tooltip
from ..widgets.services import Services
from .example_strip import ExampleStrip

WIDTH = 224
BROWSING = ("explore", "dates", "folders", "duplicates")


class SavedSearchList(QListWidget):
    def __init__(self, searches: SavedSearches, actions: Actions) -> None:
        super().__init__()
        self._searches = searches
        self.setAccessibleName("Saved searches")
        self.setProperty("role", "quiet")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        actions.bind_keys("saved", self)
        self.itemClicked.connect(lambda item: searches.open(item.text()))
        searches.changed.connect(self._present)
        self._present()

    def apply(self, act: Callable[[SavedSearches, str], None]) -> None:
        if item := self.currentItem():
            act(self._searches, item.text())

    def _present(self) -> None:
        self.clear()
        for name in self._searches.names:
            QListWidgetItem(name, self).setToolTip(tooltip(name))
        self.setHidden(self.count() == 0)
        line = self.fontMetrics().height() + 10
        self.setMinimumHeight(line + 4)
        self.setMaximumHeight(max(1, self.count()) * line + 4)


class Sidebar(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        current: CurrentPhotos,
        searches: SavedSearches,
        actions: Actions,
    ) -> None:
        super().__init__()
        self.liked = ExampleStrip(services, session, current, actions, liked=True)
        self.unliked = ExampleStrip(services, session, current, actions, liked=False)
        self.saved = SavedSearchList(searches, actions)
        places = [actions.text_button(name, role="place") for name in (*BROWSING, "results")]
        heading = row(
            label("Saved", "heading"),
            STRETCH,
            *map(actions.icon_button, ("save", "history")),
            margins=(8, 0, 8, 0),
            spacing=0,
        )
        layout = column(
            column(*places[:4], 6, *places[4:], margins=(0, 0, 8, 0), spacing=0),
            self.liked,
            self.unliked,
            column(heading, self.saved, spacing=0),
            STRETCH,
            margins=(8, 8, 0, 4),
            spacing=16,
        )
        self.setLayout(layout)
        self.setFixedWidth(WIDTH)
        session.changed.connect(self.saved.clearSelection)
