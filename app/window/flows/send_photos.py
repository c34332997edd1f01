"""Opens, copies or drags the chosen photos, copies them to a folder, or exports their list."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDrag, QGuiApplication

from ....core import Photo
from ....core.export import Copies, copy_photos, write_list
from ....core.text import counted
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..state.session import Session
from ..support import desktop
from ..support.text import listed
from ..widgets import dialogs
from ..widgets.services import Services

MOST_TO_OPEN = 20
MOST_TO_PASS_ON = 5000
LIST_KINDS = "Spreadsheet (*.csv);;JSON (*.json);;Plain list of paths (*.txt)"

PhotoReader = Callable[[], list[Photo]]


class PhotoSender(QObject):
    """Acts on the selection or, in Found with nothing selected, on all that is found."""

    def __init__(
        self, services: Services, session: Session, navigation: Navigation, current: CurrentPhotos
    ) -> None:
        super().__init__(services)
        self._services, self._session, self._navigation = services, session, navigation
        self._current, self._window = current, services.window

    @property
    def count(self) -> int:
        if (found := self._navigation.found) is None or self._narrowed:
            return self._current.chosen_count
        return len(found.selection(self._session.search))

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

    def copy_to(self) -> None:
        read = self._reader()

        def begin(folder: Path) -> None:
            self._services.jobs.run(
                lambda done, total: f"Copying {done:,} of {total:,}" if total else "Copying",
                lambda report, cancel: copy_photos(read(), folder, report, cancel),
                partial(self._report_copies, folder),
            )

        dialogs.choose_folder(self._window, f"Copy {counted(self.count)} to", begin)

    def export(self) -> None:
        read = self._reader()

        def write(path: Path) -> tuple[str, list[Photo]]:
            photos = read()
            count = write_list(photos, path)
            return f"Listed {counted(count)} in {path.name}.", [p for p in photos if p.offline]

        def begin(path: Path) -> None:
            self._services.tasks.run(
                "background", lambda: write(path), lambda r: self._report(*r), lasting=True
            )

        title = f"Export a list of {counted(self.count)}"
        dialogs.choose_new_file(self._window, title, "photos.csv", LIST_KINDS, begin)

    @property
    def _narrowed(self) -> bool:
        return self._current.viewing or bool(self._current.selection)

    def _reader(self) -> PhotoReader:
        found, collection = self._navigation.found, self._session.collection
        if found is None or self._narrowed:
            read = self._current.chosen_reader()
        else:
            read = partial(found.photos, self._session.search)
        if collection and self._navigation.outdated:  # The tiles may hold paths from before a move.
            return lambda: [collection.find(photo.ref) or photo for photo in read()]
        return read

    def _with_originals(self, verb: str, most: int, act: Callable[[list[Photo]], str]) -> None:
        if self.count > most:
            self._services.notify(f"Select at most {counted(most)} to {verb}, or copy to a folder.")
            return
        read = self._reader()

        def sort() -> tuple[list[Photo], list[Photo]]:
            there = {photo: not photo.offline and photo.path.exists() for photo in read()}
            return [p for p in there if there[p]], [p for p in there if not there[p]]

        def finish(present: list[Photo], absent: list[Photo]) -> None:
            message = act(present) if present else f"There is no original to {verb}."
            if verb == "drag" and absent:  # A dialog would end the drag.
                names = listed([photo.relative for photo in absent], 3).replace("\n", ", ")
                self._services.notify(f"{message} Offline, and left out: {names}")
            elif message:
                self._report(message, absent)

        self._services.tasks.run("background", sort, lambda both: finish(*both))

    def _report(self, message: str, offline: Sequence[Photo]) -> None:
        if offline:
            heading = f"{counted(len(offline), 'original is', 'originals are')} offline"
            names = listed([photo.path for photo in offline])
            dialogs.tell(
                self._window, heading, f"{message} Connect the drive that holds:\n\n{names}"
            )
        else:
            self._services.notify(message)

    def _report_copies(self, folder: Path, copies: Copies) -> None:
        message = f"Copied {counted(len(copies.copied))} to {folder}."
        if copies.failed:
            reasons = listed([f"{photo.relative}: {why}" for photo, why in copies.failed.items()])
            heading = f"{counted(len(copies.failed))} could not be copied"
            dialogs.tell(self._window, heading, f"{message}\n\n{reasons}")
        else:
            self._services.notify(message)


def _files(photos: Sequence[Photo]) -> QMimeData:
    data, urls = QMimeData(), [desktop.file_url(photo.path) for photo in photos]
    data.setUrls(urls)
    lines = [b"copy", *(bytes(url.toEncoded().data()) for url in urls)]
    data.setData("x-special/gnome-copied-files", b"\n".join(lines))  # GNOME pastes only this.
    return data
