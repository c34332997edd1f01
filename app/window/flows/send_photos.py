"""Opens, copies or drags the chosen photos, copies them to a folder, or exports their list."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QDrag, QGuiApplication

from ....core import Collection, Hit, Photo
from ....core.copying import NOT_THERE, Copies, Shot, copy_photos
from ....core.export import write_list
from ....core.text import counted
from ..state.current_photos import CurrentPhotos
from ..state.jobs import ReportProgress
from ..state.navigation import Navigation
from ..state.paging import photo_of, read_entries
from ..state.selection import Selection
from ..state.session import Session
from ..state.view_content import View
from ..support import desktop
from ..support.text import listed, listed_reasons
from ..widgets import dialogs
from ..widgets.services import Services

MOST_TO_OPEN = 20
MOST_TO_PASS_ON = 5000
MOST_TO_NAME = 12
WHOLE_VIEWS = (View.ALBUM, View.NAMED)  # With no selection, commands act on all their photos.
LIST_KINDS = "Spreadsheet (*.csv);;JSON (*.json);;Plain list of paths (*.txt)"


class PhotoSender(QObject):
    """Acts on the selection or, with none, on all that is found or that an album holds."""

    originals_missed = Signal()

    def __init__(
        self, services: Services, session: Session, navigation: Navigation, current: CurrentPhotos
    ) -> None:
        super().__init__(services)
        self._services, self._session, self._navigation = services, session, navigation
        self._current, self._window = current, services.window

    @property
    def count(self) -> int:
        if (examples := self._current.chosen_examples) is not None:
            return len(examples)
        has_whole = self._navigation.found is not None or self._navigation.view in WHOLE_VIEWS
        return (
            self.whole_count if has_whole and not self._has_choice else self._current.chosen_count
        )

    @property
    def whole_count(self) -> int:
        """Of all that is found, or that an album or a day holds."""
        if (found := self._navigation.found) is not None:
            return found.count(self._session.search)
        return len(self._current.tiles) if self._navigation.view in WHOLE_VIEWS else 0

    def open(self) -> None:
        def open_all(photos: list[Photo]) -> str:
            opened = sum(desktop.open_file(photo.path) for photo in photos)
            return f"Opened {counted(opened)}." if opened else "No program here opens this photo."

        self._with_originals("open", MOST_TO_OPEN, open_all)

    def reveal(self) -> None:
        def show(photos: list[Photo]) -> str:
            paths = [photo.path for photo in photos]
            if len(folders := {path.parent for path in paths}) > MOST_TO_OPEN:
                count = counted(len(folders), "folder")
                return f"These lie in {count}. Select fewer photos to show them."
            failed = partial(self._services.notify, f"No file manager could open {paths[0].parent}")
            desktop.reveal(paths, self._window, failed)
            return f"Showing {counted(len(photos))} in the file manager."

        self._with_originals("show", MOST_TO_PASS_ON, show)

    def copy(self) -> None:
        def put(photos: list[Photo]) -> str:
            QGuiApplication.clipboard().setMimeData(_files(photos))
            return f"Copied {counted(len(photos))}. Paste into a message or a folder."

        self._with_originals("copy", MOST_TO_PASS_ON, put)

    def drag(self) -> None:
        def begin(photos: list[Photo]) -> str:
            if not QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
                return ""
            drag = QDrag(self._window)
            drag.setMimeData(_files(photos))
            if pixmap := self._services.thumbnails.pixmap(photos[0], 96):
                drag.setPixmap(pixmap.scaled(96, 96, Qt.AspectRatioMode.KeepAspectRatio))
            # A copy only, or a file manager might move the original.
            QTimer.singleShot(0, drag, lambda: drag.exec(Qt.DropAction.CopyAction))
            return f"Dragging {counted(len(photos))}."

        self._with_originals("drag", MOST_TO_PASS_ON, begin)

    def copy_to(self, everything: bool = False) -> None:
        entries, shot = self.entries(everything), self._shot()
        count = self.whole_count if everything else self.count
        tagging = (
            self._session.collection if self._services.settings["copies_with_keywords"] else None
        )

        def copy(folder: Path, report: ReportProgress, cancel: threading.Event) -> Copies:
            photos = [photo_of(each) for each in takewhile(lambda _: not cancel.is_set(), entries)]
            if cancel.is_set():
                return Copies(cancelled=True)
            keywords = tagging.work.albums.keywords(photos) if tagging else None
            return copy_photos(photos, folder, report, cancel, shot, keywords)

        def begin(folder: Path) -> None:
            self._services.jobs.run(
                lambda done, total: f"Copying {done:,} of {total:,}" if total else "Copying",
                partial(copy, folder),
                partial(self._report_copies, folder, count),
                if_stopped=f"Photos are still being copied to {folder}. The finished ones stay.",
            )

        dialogs.choose_folder(self._window, f"Copy {counted(count)} to", begin)

    def export(self) -> None:
        entries, count = self.entries(), self.count
        scored = self._navigation.view is View.RESULTS  # Other views' hits all score zero.
        offline: list[Path] = []
        offline_count = 0

        def items() -> Iterator[Hit | Photo]:
            nonlocal offline_count
            for entry in entries:
                if (photo := photo_of(entry)).offline:
                    offline_count += 1
                    if offline_count <= MOST_TO_NAME:
                        offline.append(photo.path)
                yield entry if scored else photo

        def write(path: Path, report: ReportProgress, cancel: threading.Event) -> int | None:
            return write_list(items(), path, lambda done: report(done, count), cancel)

        def finish(path: Path, written: int | None) -> None:
            if written is None:
                self._services.notify(f"Cancelled. Nothing was written to {path.name}.")
            else:
                self._report(f"Listed {counted(written)} in {path.name}.", offline, offline_count)

        def begin(path: Path) -> None:
            self._services.jobs.run(
                lambda done, total: f"Listing {done:,} of {total:,}" if total else "Listing",
                partial(write, path),
                partial(finish, path),
                if_stopped=f"The list {path.name} is not finished, and would not be written.",
            )

        title = f"Export a list of {counted(count)}"
        dialogs.choose_new_file(self._window, title, "photos.csv", LIST_KINDS, begin)

    @property
    def _has_choice(self) -> bool:
        return self._current.viewing or bool(self._current.selection)

    def entries(self, everything: bool = False, with_stacks: bool = False) -> Iterator[Hit | Photo]:
        """What to act on, as it is chosen now. Iterate off the GUI thread."""
        current, found = self._current, self._navigation.found
        if (examples := current.chosen_examples) is not None and not everything:
            entries = iter(examples)
        elif found is not None and (everything or not self._has_choice):
            entries = found.entries(self._session.search)
        elif self._navigation.view in WHOLE_VIEWS and (everything or not self._has_choice):
            entries = read_entries(current.tiles.source, Selection((range(len(current.tiles)),)))
        elif current.uses_selection:
            entries = read_entries(current.tiles.source, current.selection)
        elif current.rank is not None:
            entries = read_entries(current.tiles.source, Selection.span(current.rank, current.rank))
        else:
            entries = iter([current.photo] if isinstance(current.photo, Photo) else [])
        if with_stacks:
            entries = (each for entry in entries for each in (entry, *getattr(entry, "stack", ())))
        if (collection := self._session.collection) and self._navigation.outdated:
            return map(partial(_with_current_path, collection), entries)
        return entries

    def _shot(self) -> Shot | None:
        """The files that go with a photo: those that its tile stands for."""
        collection, formats = self._session.collection, self._session.where.formats
        if collection is None or self._navigation.view in (View.STACK, View.DUPLICATES):
            return None  # There, each file has a tile of its own.
        return lambda photo: [
            each for each in collection.shot(photo) if not formats or each.format in formats
        ]

    def _with_originals(self, verb: str, most: int, act: Callable[[list[Photo]], str]) -> None:
        if self.count > most:
            self._services.notify(f"Select at most {counted(most)} to {verb}, or copy to a folder.")
            return
        photos = map(photo_of, self.entries())

        def sort() -> tuple[list[Photo], list[Photo]]:
            there = {photo: not photo.offline and photo.path.exists() for photo in photos}
            return [p for p in there if there[p]], [p for p in there if not there[p]]

        def finish(present: list[Photo], absent: list[Photo]) -> None:
            message = act(present) if present else f"There is no original to {verb}."
            if verb == "drag" and absent:  # A dialog would end the drag.
                names = listed([photo.relative for photo in absent], 3).replace("\n", ", ")
                self._services.notify(f"{message} Offline, and left out: {names}")
            elif message:
                self._report(message, [photo.path for photo in absent], len(absent))

        self._services.tasks.run("background", sort, lambda both: finish(*both))

    def _report(self, message: str, offline: Sequence[Path], count: int) -> None:
        if count:
            heading = f"{counted(count, 'original is', 'originals are')} offline"
            names = listed(offline, MOST_TO_NAME, count)
            dialogs.tell(
                self._window, heading, f"{message} Connect the drive that holds:\n\n{names}"
            )
        else:
            self._services.notify(message)

    def _report_copies(self, folder: Path, asked: int, copies: Copies) -> None:
        done, message = len(copies.copied), f"Copied {counted(len(copies.copied))} to {folder}"
        if copies.cancelled:
            message = f"Cancelled after copying {done:,} of {counted(asked)} to {folder}"
        along = counted(len(copies.along), "related file")
        message += f", with {along}." if copies.along else "."
        problems = {photo.path: why for photo, why in copies.failed.items()} | copies.left_behind
        if problems:
            counts = {"photo": len(copies.failed), "related file": len(copies.left_behind)}
            what = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
            reasons = listed_reasons(problems)
            if any(why == NOT_THERE for why in problems.values()):
                message += " Morelike is looking for the photos that have moved: then copy again."
                self.originals_missed.emit()
            dialogs.tell(self._window, f"{what} could not be copied", f"{message}\n\n{reasons}")
        else:
            self._services.notify(message)


def _with_current_path(collection: Collection, entry: Hit | Photo) -> Hit | Photo:
    """The entry with its photo as it is now: a tile may hold its path from before a move."""
    photo = collection.find(photo_of(entry).ref) or photo_of(entry)
    if isinstance(entry, Photo):
        return photo
    entry.photo = photo
    return entry


def _files(photos: Sequence[Photo]) -> QMimeData:
    data, urls = QMimeData(), [desktop.file_url(photo.path) for photo in photos]
    data.setUrls(urls)
    lines = [b"copy", *(bytes(url.toEncoded().data()) for url in urls)]
    data.setData("x-special/gnome-copied-files", b"\n".join(lines))  # GNOME pastes only this.
    return data
