"""The lines above the grid: what it shows, and the commands that belong to that view."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from ....core import Photo
from ....core.text import counted
from ....core.work import Search
from ..state.current_photos import CurrentPhotos
from ..state.following import Following, drawn_box
from ..state.found import FoundPhotos
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.session import Session
from ..state.view_content import View, position_label
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, ElidedLabel, column, frame, row
from ..widgets.services import Services
from .followed_thing import FollowedThing

ROOM_FOR_EXTRAS = 860
WITHOUT_PARTS = "Without “Recognise subjects”, these show mainly the part you chose."
UNSURE = {
    "cannot tell": "Cannot tell yet where the good matches end",
    "fits nothing": "Nothing here seems to fit",
    "no chances": "This method cannot tell where the good matches end",
}


def headline(found: FoundPhotos, search: Search) -> str:
    count = f"Found {found.count(search):,}"
    if found.verdict in UNSURE:
        return count if found.has_line else UNSURE[found.verdict]
    more = found.more_to_find(search)
    return f"{count}, about {more:,} more to find" if more else f"{count}. That is probably all"


class GridHeader(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        indexer: Indexer,
        current: CurrentPhotos,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._session, self._navigation, self._current = session, navigation, current
        self._indexer, self._actions = indexer, actions
        self.title, self.summary = ElidedLabel("title"), ElidedLabel("muted")
        self.thing = FollowedThing(services.thumbnails)
        for each in (self.title, self.summary):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        text, icon = actions.text_button, actions.icon_button
        self._back, self._refresh = icon("back"), text("refresh", role="")
        self._shuffle, self._rest = text("shuffle"), text("unlike_rest")
        self._show_liked = text("show_liked")
        self._found = frame(row(text("copy_found", role="")))
        self._extras = frame(row(*map(icon, ("open", "reveal", "copy", "export")), spacing=2))
        self._selected = frame(row(self._extras, text("copy_to", role="")))
        texts = column(STRETCH, self.title, self.summary, STRETCH, spacing=0)
        parts = (self._refresh, self._rest, self._show_liked, self._found, self._selected)
        layout = row(self._back, self.thing, texts, *parts, self._shuffle, margins=(14, 0, 12, 0))
        layout.setStretchFactor(texts, 1)
        self.setLayout(layout)
        self.setFixedHeight(58)
        current.changed.connect(self.present)
        self.present()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.present()

    def present(self) -> None:
        navigation, session = self._navigation, self._session
        view, found, selected = navigation.view, navigation.found, len(self._current.selection)
        several, roomy = selected > 1, self.width() >= ROOM_FOR_EXTRAS  # The menus have them too.
        ranked = found is not None and not several
        self.title.setText(view.value if found is None else headline(found, session.search))
        self.thing.present(session.following if ranked else Following())
        self.summary.setText(f"{counted(selected)} selected" if several else self._summary())
        self.summary.setVisible(bool(self.summary.text()))
        self._back.setVisible(view is View.STACK)
        self._refresh.setVisible(navigation.outdated)
        self._rest.setVisible(ranked)
        self._show_liked.setVisible(ranked and roomy and self._actions["show_liked"].isEnabled())
        self._found.setVisible(ranked and found is not None and found.count(session.search) > 0)
        self._selected.setVisible(several)
        self._extras.setVisible(roomy)
        self._shuffle.setVisible(view is View.EXPLORE and not several)

    def _summary(self) -> str:
        navigation, session = self._navigation, self._session
        if navigation.found is not None and (shown := session.state.shown_round):
            if not self._indexer.has_parts and any(map(drawn_box, shown.like)):
                return WITHOUT_PARTS
            return f"Following: {session.following.words}"
        tile = self._current.tiles.get(self._current.top)
        top = tile.example if tile and isinstance(tile.example, Photo) else None
        return navigation.content.summary or (position_label(navigation.view, top) if top else "")
