"""The top row: the collection, the field for words, the filter, and the round's commands."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit

from ....core.work import Search
from ..flows.model_downloads import ModelDownloads
from ..flows.picture_input import may_hold_picture
from ..state.current_photos import CurrentPhotos
from ..state.session import Session
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, caption, frame, menu_button, row, shortened
from ..widgets.services import Services
from .filter_popup import FilterPopup, count_conditions
from .sidebar import WIDTH


class Match(NamedTuple):
    title: str
    follow: str | None = None
    features: tuple[str, ...] | None = None

    def holds_for(self, search: Search) -> bool:
        return (search.follow, search.features) == (self.follow, self.features)


MATCHES = {
    "automatic": Match("Automatic"),
    "thing": Match("A thing", follow="thing"),
    "look": Match("The look", follow="look"),
    "whole": Match("The whole photo", follow="whole"),
    "subject": Match("Subject", features=("subject",)),
    "colour": Match("Colour", features=("colour",)),
    "texture": Match("Texture", features=("texture",)),
}


class WordsField(QLineEdit):
    """Enter starts a search, Shift+Enter adds to it, and a leading minus unlikes the phrase."""

    def __init__(
        self,
        services: Services,
        session: Session,
        current: CurrentPhotos,
        models: ModelDownloads,
        actions: Actions,
    ) -> None:
        super().__init__(maxLength=200)
        self.setAccessibleName("Search by words")
        self._session, self._current, self._models = session, current, models
        self._paste_keys = actions["paste"].shortcuts()
        actions.bind_keys("words", self)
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
            action.triggered.connect(lambda _=False, adding=adding: self.submit(adding))
            self.addAction(action, side)
        self._add.setVisible(False)
        self.textChanged.connect(
            lambda text: self._add.setVisible(bool(text and session.state.marks))
        )

    def event(self, event: QEvent) -> bool:
        """Leave the keys that paste to the window's command while the clipboard has a picture."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and QKeySequence(event.keyCombination()) in self._paste_keys
            and _clipboard_has_picture()
        ):
            return False
        return super().event(event)

    def leave(self) -> None:
        self._current.focus_wanted.emit()

    def submit(self, adding: bool) -> None:
        text = " ".join(self.text().split())
        phrase, unliked = text.lstrip("- "), text.startswith("-")
        typed = self.text()

        def search() -> None:
            if self.text() != typed:  # It was changed or cleared while the model was on its way.
                return
            if adding or unliked:
                self._session.add([phrase], liked=not unliked)
            else:
                self._session.start([phrase])
            self.clear()
            self.leave()

        if phrase:
            self._models.when_ready("words", search)


def _clipboard_has_picture() -> bool:
    data = QGuiApplication.clipboard().mimeData()
    return data is not None and may_hold_picture(data)


class Toolbar(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        current: CurrentPhotos,
        models: ModelDownloads,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._session = session
        text, icon = actions.text_button, actions.icon_button
        self._collection = menu_button("", actions.menus["&Collection"], role="collection")
        self._collection.setAccessibleName("Collection")
        self.words = WordsField(services, session, current, models, actions)
        self.filters = FilterPopup(services.tasks, session, self)
        self._filter = text("filter")
        self._match = menu_button("", actions.menus["&Match on"])
        services.theme.decorate(self._match, "match")
        name = frame(row(self._collection, STRETCH))
        name.setMaximumWidth(WIDTH - 2)
        refine = text("refine", primary=True)
        refine.setMinimumWidth(124)
        layout = row(
            *(name, self.words, icon("picture"), self._filter, self._match, STRETCH),
            *(icon("undo"), icon("redo"), text("start_over"), 4, refine, 4, icon("panel")),
            margins=(8, 4, 10, 8),
            spacing=6,
        )
        layout.setStretchFactor(name, 100)  # As wide as the sidebar, unless room is short.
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
        chosen = next((m.title for m in MATCHES.values() if m.holds_for(session.search)), "Custom")
        self._match.setText(f" Match: {chosen.lower()}")
        self._filter.setProperty("lit", count_conditions(session.where) > 0)
        self._filter.style().polish(self._filter)
