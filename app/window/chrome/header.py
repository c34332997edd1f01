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
from ..widgets.controls import STRETCH, ElidedLabel, column, frame, menu_button, row
from ..widgets.services import Services
from .followed_thing import FollowedThing

ROOM_FOR_COPYING, ROOM_FOR_THE_REST, ROOM_FOR_EXTRAS = 720, 900, 1000
OTHER_COMMANDS = ("open", "reveal", "copy", "export", None, "trash")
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
        self._indexer, self._actions, self._theme = indexer, actions, services.theme
        self.title, self.summary = ElidedLabel("title"), ElidedLabel("muted")
        self.thing = FollowedThing(services.thumbnails)
        for each in (self.title, self.summary):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        text = actions.text_button
        self._back, self._refresh = text("back"), text("refresh", role="")
        self._latest = text("latest_round", role="")
        self._shuffle, self._rest = text("shuffle"), text("unlike_rest")
        self._show_liked, self._spares = text("show_liked"), text("select_spares", role="")
        self._keep, self._find_more = text("keep_found", role=""), text("find_more")
        self._whole, self._take_out = text("copy_all", role=""), text("take_out")
        self._trash = text("trash", "Move to the trash…", role="")
        self._selected = frame(row(text("add_to_album"), text("copy_to", role="")))
        self._others = menu_button("More", actions.menu_of(OTHER_COMMANDS))
        texts = column(STRETCH, self.title, self.summary, STRETCH, margins=(0, 4, 0, 4), spacing=0)
        layout = row(
            *(self._back, self.thing, texts, self._refresh, self._latest, self._rest),
            *(self._show_liked, self._find_more, self._keep, self._whole, self._spares),
            *(self._take_out, self._trash, self._selected, self._others, self._shuffle),
            margins=(14, 0, 12, 0),
        )
        layout.setStretchFactor(texts, 1)
        self.setLayout(layout)
        self.setMinimumHeight(58)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        current.changed.connect(self.present)
        for name in ("copy_all", "latest_round"):
            actions[name].enabledChanged.connect(lambda _: self.present())
        self.present()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.present()

    def present(self) -> None:
        navigation, session = self._navigation, self._session
        view, found, selected = navigation.view, navigation.found, len(self._current.selection)
        several, roomy = selected > 1, self.width() >= ROOM_FOR_EXTRAS  # The menus have them too.
        ranked = found is not None and not several
        self.title.setText(navigation.title if found is None else headline(found, session.search))
        following, is_large = session.following if ranked else Following(), self._theme.is_large
        if ranked and is_large and not following.pictured and (liked := session.search.like):
            # The sidebar is hidden, and the room should see where the search began.
            following = Following(parts={liked[0]: (0, 0, 1, 1)}, pictured=liked[0])
        self.thing.present(following, is_large)
        self.summary.setText(f"{counted(selected)} selected" if several else self._summary())
        self.summary.setVisible(bool(self.summary.text()))
        actions, in_duplicates = self._actions, view is View.DUPLICATES
        has_whole = actions["copy_all"].isEnabled() and not several
        is_earlier = ranked and actions["latest_round"].isEnabled()
        is_narrow = self.width() < ROOM_FOR_COPYING
        for widget, shown in {
            self._latest: is_earlier,
            self._back: navigation.can_go_back,
            self._refresh: navigation.outdated,
            self._rest: ranked and not is_earlier and self.width() >= ROOM_FOR_THE_REST,
            self._show_liked: ranked and roomy and actions["show_liked"].isEnabled(),
            self._find_more: view is View.ALBUM and not several,
            self._keep: ranked and has_whole and (roomy or not is_earlier),
            self._whole: has_whole and not (ranked and is_narrow),
            self._spares: in_duplicates and bool(navigation.content.groups),
            self._take_out: view is View.ALBUM and selected > 0,
            self._trash: in_duplicates and selected > 0,
            self._selected: several and not in_duplicates,
            self._others: several and not in_duplicates,
            self._shuffle: view is View.EXPLORE and not several,
        }.items():
            widget.setVisible(shown and not is_large)

    def _summary(self) -> str:
        navigation, session = self._navigation, self._session
        if navigation.found is not None and (shown := session.state.shown_round):
            if not self._indexer.has_parts and any(map(drawn_box, shown.like)):
                return WITHOUT_PARTS
            return f"Following: {session.following.words}"
        tile = self._current.tiles.get(self._current.top)
        top = tile.example if tile and isinstance(tile.example, Photo) else None
        return navigation.content.summary or (position_label(navigation.view, top) if top else "")
