"""Opening, switching and closing collections."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from ...core import Collection, CollectionInfo, MorelikeError
from ...core.work import Search
from . import dialogs
from .indexer import Indexer
from .notices import Banners
from .services import Services
from .session import NO_COLLECTION, Session, describe
from .widgets import caption, tooltip
from .wording import listed

HEAD_START_MS = 3000  # At most: a hidden window paints no page.


@dataclass(frozen=True)
class Opened:
    collection: Collection | None = None
    info: CollectionInfo = NO_COLLECTION
    version: Hashable = None
    stored: Sequence[Search] = ()
    demo: bool = False


class Library(QObject):
    changed = Signal()

    def __init__(
        self,
        services: Services,
        session: Session,
        indexer: Indexer,
        banners: Banners,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._services, self._session, self._indexer = services, session, indexer
        self._banners, self._window = banners, window
        # Work that is in flight may still read a collection that was left, so all close at the end.
        self._opened: list[Collection] = []
        self.recent: list[CollectionInfo] = []
        self.in_demo = False
        self.opening = ""
        self._waiting: Collection | None = None
        self._head_start = QTimer(self, singleShot=True, interval=HEAD_START_MS)
        self._head_start.timeout.connect(self.begin_background_work)

    def resume(self) -> None:
        """Go back to where the user left off, if anywhere."""
        last = self._services.settings["last_collection"]

        def choose(recent: list[CollectionInfo]) -> None:
            self.recent, self.opening = recent, ""
            if roots := next((info.roots for info in recent if info.id == last), None):
                self.open(roots)
            self.changed.emit()

        self.opening = "Opening…"
        self._services.tasks.run("save", Collection.recent, choose, self._fail, key=self)
        self.changed.emit()

    def choose(self) -> None:
        start = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        )
        dialogs.choose_folder(
            self._window, "Open a folder of photos", lambda f: self.open([f]), start
        )

    def open(self, folders: Sequence[Path]) -> None:
        self._open(f"Opening {folders[0].name}…", lambda: Collection.open(*folders), demo=False)

    def open_demo(self) -> None:
        def open_demo() -> Collection:
            from ...core.demo import open_demo

            return open_demo()

        self._open("Preparing the demo…", open_demo, demo=True)

    def begin_background_work(self) -> None:
        """Rescan and warm up. The first page goes before both, or they would hold it up."""
        collection, self._waiting = self._waiting, None
        if collection:
            self._services.tasks.run("long", partial(_warm_up, collection))
            if not self._indexer.paused:
                self._indexer.start()

    def close(self) -> None:
        if not self.in_demo:
            self._services.settings["last_collection"] = ""
        self._attach(Opened())

    def forget(self) -> None:
        if (collection := self._session.collection) is None:
            return

        def forget() -> None:
            tasks = self._services.tasks
            self.close()
            # After the last marks are saved, and then after indexing has stopped.
            tasks.run("save", lambda: None, lambda _: tasks.run("index", collection.forget, gone))

        def gone(_: None) -> None:
            self._list_recent()
            self._services.notify("The collection is forgotten. Its photos are untouched.")

        def ask(at_stake: list[str]) -> None:
            loss = f"\n\nThis is lost with it:\n{listed(at_stake)}" if at_stake else ""
            text = f"Its index and thumbnails are erased. Your photos are not touched.{loss}"
            dialogs.confirm(
                self._window, f"Forget {self._session.info.name}?", text, "Forget", forget
            )

        self._services.tasks.run("save", collection.work.at_stake, ask)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        menu.setToolTipsVisible(True)
        for info in self.recent:
            action = menu.addAction(caption(info.name), partial(self.open, info.roots))
            action.setToolTip(tooltip(listed(info.roots)))
        if not self.recent:
            menu.addAction("None").setEnabled(False)

    def shutdown(self) -> None:
        for collection in self._opened:
            collection.close()

    def _open(self, message: str, open_collection: Callable[[], Collection], demo: bool) -> None:
        def read() -> Opened:
            collection = open_collection()
            self._opened.append(collection)
            stored = collection.work.current()
            return Opened(collection, describe(collection), collection.version, stored, demo)

        self.opening = message
        self._services.tasks.run("save", read, self._attach, self._fail, key=self)
        self.changed.emit()

    def _attach(self, opened: Opened) -> None:
        collection, demo = opened.collection, opened.demo
        self.opening, self.in_demo, self._waiting = "", demo, None
        self._banners.clear()
        self._services.thumbnails.use(collection)
        self._session.attach(collection, opened.info, opened.stored)
        self._indexer.attach(collection, opened.version)
        if collection and not demo:
            self._services.settings["last_collection"] = collection.id
        self._waiting = collection
        self._head_start.start()
        self._list_recent()

    def _list_recent(self) -> None:
        def note(recent: list[CollectionInfo]) -> None:
            self.recent = [] if self.in_demo else recent  # The demo may be on a projector.
            self.changed.emit()

        note(self.recent)
        self._services.tasks.run("save", Collection.recent, note)

    def _fail(self, error: BaseException) -> None:
        self.opening = ""
        self._list_recent()
        if isinstance(error, MorelikeError | OSError):
            dialogs.tell(self._window, "That could not be opened", str(error))
        else:
            self._services.tasks.failed.emit(error)


def _warm_up(collection: Collection) -> None:
    """Load what a round needs while the user is still choosing a first photo."""
    from ...core.search.warm_up import load_kernels

    load_kernels()  # a new collection has no photo to search from yet
    with suppress(MorelikeError):
        for hit in collection.overview()[:1]:
            collection.search([hit.photo], stacked=True)[:1]
