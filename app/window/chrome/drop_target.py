"""Handles what is dragged onto the window, by what it is and where it lands."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDropEvent

from ..flows.open_collection import CollectionOpener
from ..flows.picture_input import PictureInput, UseExamples, local_paths, may_hold_picture
from ..state.session import Session
from ..widgets.controls import label
from ..widgets.services import Services
from .sidebar import Sidebar


class DropTarget:
    """A folder is opened. A picture starts a search, or joins the examples that it lands on."""

    def __init__(
        self,
        services: Services,
        session: Session,
        opener: CollectionOpener,
        picture_input: PictureInput,
        sidebar: Sidebar,
    ) -> None:
        self._services, self._session, self._opener = services, session, opener
        self._picture_input, self._sidebar, self._window = picture_input, sidebar, services.window
        self._target = label(role="target", wrap=True)
        self._target.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._target.setParent(self._window)
        self._target.hide()

    def hover(self, event: QDropEvent) -> None:
        liked = self._side_at(event.position().toPoint())
        if not may_hold_picture(event.mimeData()) or (event.source() and liked is None):
            self.leave()
            event.ignore()
            return
        # Never a move, after which the other program would delete its file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if liked is None:
            searching = self._session.collection is not None
            text = "Drop a picture to find more like it, or a folder to open it"
            self._target.setText(text if searching else "Drop a folder of photos to open it")
            area = self._window.rect().adjusted(self._sidebar.width() * searching + 8, 84, -8, -38)
        else:
            strip = self._sidebar.liked if liked else self._sidebar.unliked
            self._target.setText("More like this" if liked else "Less like this")
            area = strip.rect().translated(strip.mapTo(self._window, QPoint(-4, 0)))
        self._target.setGeometry(area)
        self._target.show()
        self._target.raise_()

    def leave(self) -> None:
        self._target.hide()

    def drop(self, event: QDropEvent) -> None:
        self.hover(event)
        self.leave()
        if not event.isAccepted():
            return
        liked = self._side_at(event.position().toPoint())
        then = self._session.start if liked is None else partial(self._session.add, liked=liked)
        if paths := local_paths(event.mimeData()):
            use = partial(self._use_paths, paths, then)
            self._services.tasks.run("background", lambda: [p for p in paths if p.is_dir()], use)
        else:
            self._picture_input.read_mime_data(event.mimeData(), then)

    def _use_paths(self, paths: list[Path], then: UseExamples, folders: list[Path]) -> None:
        if folders:
            self._opener.open(folders)
        else:
            self._picture_input.read(paths, then)

    def _side_at(self, point: QPoint) -> bool | None:
        for strip in (self._sidebar.liked, self._sidebar.unliked):
            if strip.isVisible() and strip.rect().contains(strip.mapFrom(self._window, point)):
                return strip.liked
        return None
