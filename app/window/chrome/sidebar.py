"""The left column: the views, the examples, and the albums."""

from PySide6.QtWidgets import QFrame

from ..flows.albums import AlbumEditor
from ..state.album_cache import AlbumCache
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..state.session import Session
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, column, label, menu_button, row
from ..widgets.services import Services
from .album_list import AlbumList
from .example_strip import ExampleStrip

WIDTH = 228
PLACES = ("explore", "dates", "folders", "duplicates", "results")
NO_ALBUMS = "Keep what you find, or select photos and press A."


class Sidebar(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        current: CurrentPhotos,
        album_cache: AlbumCache,
        editor: AlbumEditor,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._album_cache = album_cache
        self.liked = ExampleStrip(services, session, current, actions, liked=True)
        self.unliked = ExampleStrip(services, session, current, actions, liked=False)
        self.albums = AlbumList(services, navigation, album_cache, editor, actions)
        self._all = menu_button("All", self.albums.menu, role="link")
        self._advice = label(NO_ALBUMS, "muted", wrap=True)
        self._advice.setContentsMargins(8, 4, 8, 0)
        places = [actions.text_button(name, role="place") for name in PLACES]
        heading = row(label("Albums", "heading"), STRETCH, self._all, margins=(8, 0, 8, 0))
        albums = column(heading, self._advice, self.albums, margins=(0, 0, 8, 0), spacing=2)
        albums.setStretchFactor(self.albums, 1)
        layout = column(
            column(*places, margins=(0, 0, 8, 0), spacing=0),
            self.liked,
            self.unliked,
            albums,
            actions.text_button("history", role="place"),
            margins=(8, 8, 0, 4),
            spacing=10,
        )
        layout.setStretchFactor(albums, 1)
        self.setLayout(layout)
        self.setFixedWidth(WIDTH)
        album_cache.changed.connect(self._present)
        self._present()

    def _present(self) -> None:
        self._advice.setVisible(not self._album_cache.albums)
        self._all.setVisible(len(self._album_cache.albums) > 2)
