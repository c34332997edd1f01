"""Makes, opens and changes albums."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from PySide6.QtWidgets import QLineEdit, QListWidget

from ....core import Filter, Hit, Photo
from ....core.text import counted
from ....core.work import Search, checked_name
from ..state.album_cache import AlbumCache
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..state.paging import photo_of
from ..state.session import Session
from ..state.view_content import View
from ..widgets import dialogs
from ..widgets.controls import label, named
from ..widgets.services import Services
from .history import BACKUPS_GO
from .send_photos import PhotoSender


class AlbumEditor:
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        current: CurrentPhotos,
        album_cache: AlbumCache,
        sender: PhotoSender,
    ) -> None:
        self._services, self._session, self._navigation = services, session, navigation
        self._current, self._album_cache, self._sender = current, album_cache, sender
        self._window = services.window
        self._taken_out: tuple[object, Callable[[], list[Photo]]] | None = None

    @property
    def searched(self) -> str | None:
        """The album that the search under way belongs to."""
        saved = self._session.state.saved
        return saved.name.text if saved else None

    def open(self, name: str) -> None:
        self._current.close_viewer()
        self._navigation.visit(View.ALBUM, Filter(album=name))
        self._current.focus_wanted.emit()

    def make_of_found(self, ask: bool = True) -> None:
        """A new album also remembers the marks. So does the one that they came from."""
        is_shown = self._navigation.found is not None
        liked = [each for each in self._session.search.like if isinstance(each, Photo)]
        entries = self._sender.entries(everything=True) if is_shown else liked
        count = self._sender.whole_count if is_shown else len(liked)

        def store(name: str) -> None:
            if name == self.searched or name not in self._album_cache.albums:
                self._session.save_as(name, lambda: None)
            self._add(name, entries)

        if self.searched and not ask:
            store(self.searched)
        else:
            self._ask_name(count, ", ".join(self._session.search.text), store)

    def add_chosen(self) -> None:
        entries = self._sender.entries()
        self._ask_name(self._sender.count, "", lambda name: self._add(name, entries))

    def take_out(self) -> None:
        name, collection = self._navigation.album, self._session.collection
        if name and collection:
            count = self._sender.count
            photos = _cached_photos(self._sender.entries(with_stacks=True))

            def remove() -> None:
                self._current.close_viewer()
                self._taken_out = self._undo_context, photos
                done = f"Took {counted(count)} out of “{name}”. Undo puts back what was taken."
                self._edit(lambda: collection.work.albums.remove(name, photos()), done)

            title, text = f"Take {counted(count)} out of “{name}”?", "They stay in the collection."
            if count > 1:
                dialogs.confirm(self._window, title, text, "Take out", remove)
            else:
                remove()

    @property
    def can_put_back(self) -> bool:
        return self._taken_out is not None and self._taken_out[0] == self._undo_context

    def put_back(self) -> None:
        if self._taken_out and (name := self._navigation.album):
            photos, self._taken_out = self._taken_out[1](), None
            self._add(name, photos)

    @property
    def _undo_context(self) -> object:
        """Taking out can be undone only while this stays the same."""
        session = self._session
        return session.collection, self._navigation.album, len(session.undo_states)

    def answer(self, photos: list[Photo], belong: bool) -> None:
        """To photos that the open album suggests. It learns from the answer."""
        if (name := self._navigation.album) and (collection := self._session.collection):
            albums = collection.work.albums
            self._album_cache.drop_suggestions(name, photos)
            self._edit(partial(albums.add if belong else albums.remove, name, photos, learn=True))

    def find_more(self, name: str) -> None:
        def load(search: Search) -> None:
            if search.is_empty:
                self._services.notify("This album has no photo to start from.")
            else:
                self._session.load_rounds([search], saved_as=name)
                self._services.notify(f"Photos that you mark with + join “{name}”.")

        if collection := self._session.collection:
            read = partial(collection.work.albums.search, name)
            self._services.tasks.run("saved_work", read, load)

    def rename(self, name: str) -> None:
        if keeper := self._session.keeper:

            def rename(new: str) -> None:
                new = self._as_known(new, but=name)
                self._edit(partial(keeper.rename, name, new), renamed=(name, new))

            dialogs.ask_text(self._window, "Rename the album", "Its new name", name, rename)

    def delete(self, name: str) -> None:
        if keeper := self._session.keeper:
            text = f"Its marks are lost. Its photos and the other albums stay. {BACKUPS_GO}"
            delete = partial(self._edit, partial(keeper.delete, name), renamed=(name, None))
            dialogs.confirm(self._window, f"Delete “{name}”?", text, "Delete", delete)

    def _ask_name(self, count: int, suggestion: str, then: Callable[[str], object]) -> None:
        field = named(QLineEdit(suggestion, placeholderText="A name for a new album"), "Album")
        field.selectAll()
        known = named(QListWidget(), "Albums")
        known.addItems(list(self._album_cache.albums))
        known.setMaximumHeight(150)
        known.currentTextChanged.connect(field.setText)
        choices = (label("Or add to one of these:", "muted"), known) if known.count() else ()

        def answer() -> None:
            if name := field.text().strip():
                then(self._as_known(name))

        title = f"Put {counted(count)} in an album"
        dialog = dialogs.Dialog(self._window, title, field, *choices, verb="Save", then=answer)
        known.itemDoubleClicked.connect(dialog.accept)
        dialog.open()

    def _as_known(self, name: str, but: str = "") -> str:
        """Letter case does not make another album."""
        name, others = (
            checked_name(name),
            [each for each in self._album_cache.albums if each != but],
        )
        twins = (each for each in others if each.casefold() == name.casefold())
        return name if name in others else next(twins, name)

    def _add(self, name: str, entries: Iterable[Hit | Photo]) -> None:
        if collection := self._session.collection:
            albums, photos = collection.work.albums, _cached_photos(entries)

            def add() -> None:
                albums.add(name, photos())
                self._services.notify(f"“{name}” has {counted(albums.get(name).count)}.")

            self._edit(add)

    def _edit(
        self,
        change: Callable[[], object],
        message: str = "",
        renamed: tuple[str, str | None] = ("", None),
    ) -> None:
        collection = self._session.collection

        def done() -> None:
            if self._session.collection is collection:
                if renamed[0]:
                    self._session.follow_album(*renamed)
                self._navigation.follow_albums(*renamed)
                self._album_cache.read()
            if message:
                self._services.notify(message)

        self._session.saver.write(change, done)


def _cached_photos(entries: Iterable[Hit | Photo]) -> Callable[[], list[Photo]]:
    """A write may be tried several times."""
    return cache(lambda: list(map(photo_of, entries)))
