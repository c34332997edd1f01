"""The albums as the sidebar lists them, and the new photos that each suggests."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from ....core import Collection, MorelikeError, Photo
from ....core.work import Album
from ..support.tasks import Tasks
from .indexer import Indexer
from .session import Session

WATCH_MS = 2000


class AlbumCache(QObject):
    changed = Signal()

    def __init__(self, tasks: Tasks, session: Session, indexer: Indexer, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks, self._session, self._indexer = tasks, session, indexer
        self.albums: dict[str, Album] = {}
        self.suggestions: dict[str, list[Photo]] = {}
        self._read_at: object = None  # The versions of the saved work and the index.
        self._suggested_at: dict[str, object] = {}
        session.collection_changed.connect(self._reset)
        indexer.updated.connect(lambda report: self.read())
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self._check_other_windows)
        self._watch.start()

    def read(self) -> None:
        if not (collection := self._session.collection):
            return
        known, busy = self._read_at, self._indexer.running

        def read() -> tuple[object, dict[str, Album] | None]:
            albums, now = collection.work.albums, (collection.work.version(), collection.version)
            if now == known:
                return now, None
            return now, {name: albums.get(name) for name in albums.names()}

        def show(answer: tuple[object, dict[str, Album] | None]) -> None:
            self._read_at, albums = answer
            if albums is not None and albums != self.albums:
                self.albums = albums
                self.changed.emit()
            if not busy:
                self._suggest(collection)

        self._tasks.run("saved_work", read, show, lambda _: None, key=self)

    def drop_suggestions(self, name: str, photos: list[Photo]) -> None:
        """The others stay as they are while the user goes through them."""
        self._tasks.cancel((self, "suggest"))
        answered = set(photos)
        self.suggestions[name] = [p for p in self.suggestions.get(name, []) if p not in answered]
        self.changed.emit()

    def _suggest(self, collection: Collection) -> None:
        albums, known, shown = self.albums, self._suggested_at, self.suggestions

        def read() -> tuple[dict[str, object], dict[str, list[Photo]]]:
            states: dict[str, object] = {
                n: (collection.version, a.count) for n, a in albums.items()
            }
            found = {name: shown.get(name, []) for name in albums}
            for name in (name for name in albums if known.get(name) != states[name]):
                with suppress(MorelikeError):  # Opening its search says what is wrong.
                    fresh = collection.work.albums.suggestions(name)
                    places = {photo: place for place, photo in enumerate(found[name])}
                    found[name] = sorted(fresh, key=lambda photo: places.get(photo, len(places)))
            return states, found

        def show(answer: tuple[dict[str, object], dict[str, list[Photo]]]) -> None:
            self._suggested_at, found = answer
            if found != self.suggestions:
                self.suggestions = found
                self.changed.emit()

        if albums:
            self._tasks.run("background", read, show, key=(self, "suggest"))

    def _reset(self) -> None:
        self.albums, self.suggestions, self._read_at, self._suggested_at = {}, {}, None, {}
        self.changed.emit()
        self.read()

    def _check_other_windows(self) -> None:
        """Another window may have changed the saved work."""
        keeper = self._session.keeper
        if keeper and not (self._tasks.is_pending(self) or self._session.saver.problem):
            self._tasks.run("saved_work", keeper.is_dropped, lambda gone: gone and keeper.check())
            if not self._tasks.is_pending((self, "suggest")):
                self.read()
