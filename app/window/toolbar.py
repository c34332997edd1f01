"""The top row: the collection, the field for words, narrowing, and the round's commands."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit

from .actions import Actions
from .filters import FilterPopup, conditions
from .intake import may_hold_picture
from .learning import Learning
from .services import Services
from .session import Session
from .sidebar import WIDTH
from .widgets import STRETCH, caption, frame, menu_button, row, shortened

MATCHES = {
    "Automatic": None,
    "Subject": ("subject",),
    "Colour": ("colour",),
    "Texture": ("texture",),
}


class WordsField(QLineEdit):
    """Enter starts a search, Shift+Enter adds to it, and a leading minus unlikes the phrase."""

    left = Signal()
    pasted = Signal()  # A picture, which is no text.

    def __init__(self, services: Services, session: Session, learning: Learning) -> None:
        super().__init__(maxLength=200)
        self.setAccessibleName("Search by words")
        self._session, self._learning = session, learning
        self.setPlaceholderText("Search by words…")
        self.setToolTip(
            "Enter starts a new search; Shift+Enter adds the words to this one.\n"
            "Start with a minus, as in -crowd, to see less of something."
        )
        self.setMinimumWidth(140)
        self.setMaximumWidth(380)
        search, self._add = QAction("Search", self), QAction("Add to this search", self)
        for action, icon, side, adding in [
            (search, "search", QLineEdit.ActionPosition.LeadingPosition, False),
            (self._add, "add", QLineEdit.ActionPosition.TrailingPosition, True),
        ]:
            services.theme.decorate(action, icon)
            action.triggered.connect(lambda _=False, adding=adding: self._submit(adding))
            self.addAction(action, side)
        self._add.setVisible(False)
        self.textChanged.connect(
            lambda text: self._add.setVisible(bool(text and session.state.marks))
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._submit(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Down):
            self.left.emit()
        elif event.matches(QKeySequence.StandardKey.Paste) and _clipboard_has_picture():
            self.pasted.emit()
        else:
            super().keyPressEvent(event)

    def _submit(self, adding: bool) -> None:
        text = " ".join(self.text().split())
        phrase, unliked = text.lstrip("- "), text.startswith("-")
        if not phrase:
            return
        if not self._learning.has("words"):
            self._learning.offer("words")
            return
        if adding or unliked:
            self._session.add([phrase], liked=not unliked)
        else:
            self._session.start([phrase])
        self.clear()
        self.left.emit()


def _clipboard_has_picture() -> bool:
    data = QGuiApplication.clipboard().mimeData()
    return data is not None and may_hold_picture(data)


class Toolbar(QFrame):
    def __init__(
        self, services: Services, session: Session, learning: Learning, actions: Actions
    ) -> None:
        super().__init__()
        self._session = session
        text, icon = actions.text_button, actions.icon_button
        self._collection = menu_button("", actions.menus["&Collection"], role="collection")
        self._collection.setAccessibleName("Collection")
        self.words = WordsField(services, session, learning)
        self.words.pasted.connect(actions["paste"].trigger)
        self.filters = FilterPopup(services.tasks, session, self)
        self._filter = text("filter")
        self._match = menu_button("", actions.menus["&Match on"])
        services.theme.decorate(self._match, "match")
        name = frame(row(self._collection, STRETCH))
        name.setFixedWidth(WIDTH - 2)
        refine = text("refine", primary=True)
        refine.setMinimumWidth(124)
        layout = row(
            *(name, self.words, icon("picture"), self._filter, self._match, STRETCH),
            *(icon("undo"), icon("redo"), text("start_over"), 4, refine, 4, icon("panel")),
            margins=(8, 4, 10, 8),
            spacing=6,
        )
        layout.setStretchFactor(self.words, 10)
        self.setLayout(layout)
        self.setProperty("role", "toolbar")
        session.changed.connect(self._present)

    def open_filters(self) -> None:
        self.filters.open_at(self._filter.mapToGlobal(QPoint(0, self._filter.height() + 4)))

    def _present(self) -> None:
        session = self._session
        name = session.info.name
        self._collection.setText(caption(shortened(name, self._collection, 165)))
        chosen = next((n for n, f in MATCHES.items() if f == session.search.features), "Custom")
        self._match.setText(f" Match: {chosen.lower()}")
        self._filter.setProperty("lit", conditions(session.where) > 0)
        self._filter.style().polish(self._filter)
