"""The left column: the views, the examples, and the saved searches."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMenu, QSizePolicy

from .actions import Actions
from .examples import Examples
from .searches import Searches
from .services import Services
from .session import Session
from .widgets import STRETCH, column, label, named, row, tooltip

WIDTH = 224
BROWSING = ("explore", "dates", "folders", "duplicates")


class Sidebar(QFrame):
    def __init__(
        self, services: Services, session: Session, searches: Searches, actions: Actions
    ) -> None:
        super().__init__()
        self._searches = searches
        self.liked = Examples(services, session, liked=True)
        self.unliked = Examples(services, session, liked=False)
        self.saved = named(QListWidget(), "Saved searches")
        self.saved.setProperty("role", "quiet")
        self.saved.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.saved.setSelectionMode(QListWidget.SelectionMode.SingleSelection)
        self.saved.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.saved.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.saved.customContextMenuRequested.connect(self._saved_menu)
        self.saved.itemClicked.connect(lambda item: searches.open(item.text()))
        self.saved.installEventFilter(self)
        for examples in (self.liked, self.unliked):
            examples.grid.addAction(actions["refine"])
        places = [
            actions.text_button(name, role="place") for name in (*BROWSING, "results", "found")
        ]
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
        searches.changed.connect(self._present)
        session.changed.connect(self.saved.clearSelection)
        self._present()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        searches, key = self._searches, Qt.Key
        acts = dict.fromkeys((key.Key_Return, key.Key_Enter), searches.open)
        acts |= {key.Key_F2: searches.rename, key.Key_Delete: searches.delete}
        act, item = acts.get(key(event.key())), self.saved.currentItem()
        if act and item:
            act(item.text())
        return act is not None

    def _present(self) -> None:
        self.saved.clear()
        for name in self._searches.names:
            item = QListWidgetItem(name, self.saved)
            item.setToolTip(tooltip(name))
        self.saved.setVisible(self.saved.count() > 0)
        line = self.fontMetrics().height() + 10
        self.saved.setMinimumHeight(line + 4)
        self.saved.setMaximumHeight(max(1, self.saved.count()) * line + 4)

    def _saved_menu(self, point: QPoint) -> None:
        if item := self.saved.itemAt(point) or self.saved.currentItem():
            name, menu = item.text(), QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Open\tEnter", lambda: self._searches.open(name))
            menu.addAction("Rename…\tF2", lambda: self._searches.rename(name))
            menu.addAction("Delete…\tDel", lambda: self._searches.delete(name))
            menu.popup(self.saved.mapToGlobal(point))
