"""Opens, switches, closes and forgets collections."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QMenu

from ....core import Collection, CollectionInfo, Filter, MorelikeError, current_id, resolved
from ....core.demo import is_demo, is_in_demo, open_demo
from ....core.work import UnderWay
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.session import NO_COLLECTION, Session, read_info
from ..state.view_content import View
from ..support.text import listed
from ..widgets import dialogs
from ..widgets.controls import caption, tooltip
from ..widgets.services import Services
from ..widgets.unsaved import UnsavedQuestion

FIRST_PAGE_WAIT_MS = 3000  # Indexing waits no longer for a first page: a hidden window paints none.


@dataclass(frozen=True)
class OpenedCollection:
    collection: Collection | None = None
    info: CollectionInfo = NO_COLLECTION
    version: Hashable = None
    stored: UnderWay | None = None
    demo: bool = False
    subfolder: Path | None = None


class CollectionOpener(QObject):
    changed = Signal()

    def __init__(
        self, services: Services, session: Session, indexer: Indexer, navigation: Navigation
    ) -> None:
        super().__init__(services)
        self._navigation = navigation
        self._services, self._session, self._indexer = services, session, indexer
        # A stale task may still be reading a collection that was left, so all close at the end.
        self._opened: list[Collection] = []
        self.recent: list[CollectionInfo] = []
        self.in_demo = False
        self.opening = ""
        self._to_index: Collection | None = None
        self._first_page_timer = QTimer(self, singleShot=True, interval=FIRST_PAGE_WAIT_MS)
        self._first_page_timer.timeout.connect(self.begin_background_work)

    def resume(self) -> None:
        """Go back to where the user left off, if anywhere."""
        last = self._services.settings["last_collection"]

        def read() -> tuple[list[CollectionInfo], str]:
            return Collection.recent(), current_id(last)

        def choose(found: tuple[list[CollectionInfo], str]) -> None:
            (self.recent, id), self.opening = found, ""
            if roots := next((info.roots for info in self.recent if info.id == id), None):
                self.open(roots)
            self.changed.emit()

        self.opening = "Opening…"
        self._services.tasks.run("saved_work", read, choose, self._fail, key=self)
        self.changed.emit()

    def choose(self) -> None:
        start = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        )
        dialogs.choose_folder(
            self._services.window, "Open a folder of photos", lambda f: self.open([f]), start
        )

    def open(self, folders: Sequence[Path]) -> None:
        def open_folders() -> Collection:
            if len(folders) == 1 and is_in_demo(folder := resolved(folders[0])):
                return open_demo(folder=folder)
            return Collection.open(*folders)

        self._open(f"Opening {folders[0].name}…", open_folders)

    def open_demo(self) -> None:
        self._open("Preparing the demo…", open_demo)

    def begin_background_work(self) -> None:
        """Rescan and warm up. Call it once the first page is painted, which they would delay."""
        collection, self._to_index = self._to_index, None
        if collection:
            self._services.tasks.run("background", partial(_warm_up, collection))
            if not self._indexer.paused:
                self._indexer.start()

    def may_leave(self, verb: str, again: Callable[[], object]) -> bool:
        """Whether all work is saved. If not, ask, and call `again` unless the user stays."""

        def leave() -> None:
            self._session.give_up_saving()
            again()

        if self._session.flush():
            return True
        window = self._services.window
        if not any(each.isVisible() for each in window.findChildren(UnsavedQuestion)):
            UnsavedQuestion(window, self._session.saver, verb, leave).open()
        return False

    def may_quit(self, again: Callable[[], object]) -> bool:
        """Like `may_leave`, but it first asks about jobs that are still writing files."""
        jobs = self._services.jobs
        if not (losses := jobs.at_stake):
            return self.may_leave("Quit", again)
        dialogs.confirm(
            self._services.window,
            "Quit before this is finished?",
            listed(losses),
            "Stop and quit",
            lambda: (jobs.cancel_all(), QTimer.singleShot(0, self, again)),
        )
        return False

    def close(self) -> None:
        if self.may_leave("Close", self._close):
            self._close()

    def _close(self) -> None:
        if not self.in_demo:
            self._services.settings["last_collection"] = ""
        self._attach(OpenedCollection())

    def forget(self) -> None:
        if (collection := self._session.collection) is None:
            return
        info = self._session.info

        def forget() -> None:
            delete = partial(collection.forget, info.roots)
            run = partial(self._services.tasks.run, lasting=True)
            self._session.give_up_saving()
            self._close()
            # These lanes wait for the last saves, and then for indexing to stop.
            run("saved_work", lambda: None, lambda _: run("index", delete, gone))

        def gone(_: None) -> None:
            self._list_recent()
            self._services.notify("The collection is forgotten. Its photos are untouched.")

        def ask(at_stake: list[str]) -> None:
            loss = f"\n\nThis is lost with it:\n{listed(at_stake)}" if at_stake else ""
            text = f"Its index and thumbnails are erased. Your photos are not touched.{loss}"
            dialogs.confirm(self._services.window, f"Forget {info.name}?", text, "Forget", forget)

        self._services.tasks.run("saved_work", collection.work.at_stake, ask)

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

    def _open(self, message: str, open_collection: Callable[[], Collection]) -> None:
        if not self.may_leave("Leave", partial(self._open, message, open_collection)):
            return

        def read() -> OpenedCollection:
            collection = open_collection()
            self._opened.append(collection)
            # The window has filters that the user can see and lift.
            subfolder, collection.subfolder = collection.subfolder, None
            demo = is_demo(collection)
            stored = collection.work.under_way()
            return OpenedCollection(
                collection, read_info(collection), collection.version, stored, demo, subfolder
            )

        self.opening = message
        self._services.tasks.run("saved_work", read, self._attach, self._fail, key=self)
        self.changed.emit()

    def _attach(self, opened: OpenedCollection) -> None:
        collection, demo = opened.collection, opened.demo
        self.opening, self.in_demo, self._to_index = "", demo, None
        self._services.banners.clear()
        self._session.attach(collection, opened.info, opened.stored)
        self._indexer.attach(collection, opened.version)
        if collection and (notice := collection.work.repair_notice):
            self._services.banners.put("repaired", "warning", notice, {})
        if opened.subfolder:
            self._show_subfolder(opened.subfolder)
        if collection and not demo:
            self._services.settings["last_collection"] = opened.info.id
        self._to_index = collection
        self._first_page_timer.start()
        self._list_recent()

    def _show_subfolder(self, folder: Path) -> None:
        session, banners = self._session, self._services.banners

        def keep_to_it() -> None:
            banners.remove("subfolder")
            session.adjust(where=replace(session.where, folder=folder))

        text, choices = f"{folder.name} is part of {session.info.name}", {}
        if session.where.folder:  # a filter on another folder would hide this one
            keep_to_it()
        else:
            text += ", and searches cover all of that"
            choices = {"Search only this folder": keep_to_it}
        banners.put("subfolder", "picture", f"{text}.", choices)
        self._navigation.go(View.FOLDERS)
        self._navigation.narrow(Filter(folder))

    def _list_recent(self) -> None:
        def note(recent: list[CollectionInfo]) -> None:
            self.recent = [] if self.in_demo else recent  # The demo may be on a projector.
            self.changed.emit()

        note(self.recent)
        self._services.tasks.run("saved_work", Collection.recent, note)

    def _fail(self, error: BaseException) -> None:
        self.opening = ""
        self._list_recent()
        dialogs.tell(self._services.window, "That could not be opened", str(error))


def _warm_up(collection: Collection) -> None:
    """Load what a round needs while the user is still choosing a first photo."""
    from ....core.search.warm_up import load_kernels

    load_kernels()  # a new collection has no photo to search from yet
    with suppress(MorelikeError):
        if likes := [hit.photo for hit in collection.overview(stacked=True)[:3]]:
            _ = collection.search(likes, stacked=True).verdict  # Several likes try every reading.
