"""The new photos that probably belong to the open album, to accept or turn down."""

from ....core import Photo
from ....core.text import counted
from ..flows.albums import AlbumEditor
from ..grid.tile_painter import TileButton
from ..state.album_cache import AlbumCache
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..widgets.actions import Actions
from ..widgets.controls import button
from ..widgets.services import Services
from .strip import Strip

BUTTONS = (TileButton("like", "Add it  (Y)", 0), TileButton("unlike", "Leave it out  (N)", 1))


class SuggestionStrip(Strip):
    def __init__(
        self,
        services: Services,
        navigation: Navigation,
        current: CurrentPhotos,
        album_cache: AlbumCache,
        editor: AlbumEditor,
        actions: Actions,
    ) -> None:
        self._navigation, self._album_cache, self._editor = navigation, album_cache, editor
        self._shown: list[Photo] = []
        text = actions.text_button
        everything = (
            button(title, lambda belong=belong: editor.answer(self._shown, belong), role="flat")
            for title, belong in (("Add all", True), ("Add none", False))
        )
        answers = text("yes", "Add (Y)"), text("no", "Leave out (N)"), 12, *everything
        super().__init__(services, "New photos", None, *answers)
        self.grid.buttons = BUTTONS
        self.grid.pressed.connect(lambda name, rank: self.answer(name == "like", rank))
        self.grid.activated.connect(lambda rank: current.view(self.grid.photos.tiles, rank))
        for signal in (album_cache.changed, navigation.changed):
            signal.connect(self._follow)

    def answer(self, belongs: bool, rank: int | None = None) -> None:
        if rank is None:
            rank = self.grid.photos.cursor or 0
        self._editor.answer([self._shown[rank]], belongs)

    def _follow(self) -> None:
        photos = self._album_cache.suggestions.get(self._navigation.album or "", [])
        self.setVisible(bool(photos))
        if photos != self._shown:
            cursor, self._shown = self.grid.photos.cursor or 0, photos
            self.title.setText(f"{counted(len(photos), 'new photo')} may belong here")
            self.show_photos(photos)
            if photos:
                self.grid.photos.set_cursor(cursor := min(cursor, len(photos) - 1))
                self.grid.reveal(cursor)
