"""The top row: the collection, the search field, the filter, and the round's commands."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from ....core.work import Search
from ..flows.model_downloads import ModelDownloads
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..state.session import Session
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, caption, frame, menu_button, row, shortened
from ..widgets.services import Services
from .filter_popup import FilterPopup, count_conditions
from .search_field import SearchField
from .sidebar import WIDTH

ROOM_FOR_LABELS = 1260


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


class Toolbar(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        current: CurrentPhotos,
        models: ModelDownloads,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._session = session
        text, icon = actions.text_button, actions.icon_button
        self._collection = menu_button("", actions.menus["&Collection"], role="collection")
        self._collection.setAccessibleName("Collection")
        self.words = SearchField(services, session, navigation, current, models, actions)
        self.filters = FilterPopup(services.tasks, session, self)
        self._filter = text("filter")
        self._match = menu_button("", actions.menus["&Match on"])
        services.theme.decorate(self._match, "match")
        name = frame(row(self._collection, STRETCH))
        name.setMaximumWidth(WIDTH - 2)
        refine = text("refine", primary=True)
        refine.setMinimumWidth(124)
        self._icons = picture, undo, redo, panel = [
            *map(icon, ("picture", "undo", "redo", "panel"))
        ]
        layout = row(
            *(name, self.words, picture, self._filter, self._match, STRETCH),
            *(undo, redo, text("start_over"), 4, refine, 4, panel),
            margins=(8, 4, 10, 8),
            spacing=6,
        )
        layout.setStretchFactor(name, 100)  # As wide as the sidebar, unless room is short.
        layout.setStretchFactor(self.words, 10)
        self.setLayout(layout)
        self.setProperty("role", "toolbar")
        session.changed.connect(self._present)

    def resizeEvent(self, event: QResizeEvent) -> None:
        styles, roomy = Qt.ToolButtonStyle, self.width() >= ROOM_FOR_LABELS
        self.words.setMinimumWidth(210 if roomy else 140)
        for each in self._icons:
            each.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if roomy else styles.ToolButtonIconOnly
            )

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
