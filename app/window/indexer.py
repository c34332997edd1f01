"""Keeps the open collection's index up to date, and watches what other processes do to it."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from ...core import Busy, Collection, MorelikeError, Progress, Report, Status
from .tasks import Tasks

T = TypeVar("T")
POLL_MS = 700
POLL_SHARE = 0.1  # Of the time, at most: counting a huge collection takes a while.
RETRY_MS = 5000


class Indexer(QObject):
    changed = Signal()
    progressed = Signal()
    contents_changed = Signal(bool)  # True once no more photos are on their way.
    updated = Signal(object)

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._cancel = threading.Event()
        self._poll = QTimer(self, singleShot=True)
        self._poll.timeout.connect(self._look)
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self.start)
        self.attach(None)

    def attach(self, collection: Collection | None, version: Hashable = None) -> None:
        """`version` is the collection's from before any view of it was read. Call `start` next."""
        self.stop()
        self._poll.stop()
        self._tasks.cancel((self, "look"))
        self._collection = collection
        self._version = version
        self._unsettled = False
        self._features: Sequence[str] | None = None
        self.status: Status | None = None
        self.busy = False  # Another process is writing.
        self.paused = False
        self.error = ""
        self.running = collection is not None
        self.changed.emit()
        self._look()

    def adopt(self, features: Sequence[str]) -> None:
        """Index these sets, which become the collection's own."""
        self._features = features
        self.start()

    def start(self) -> None:
        """Index whatever has changed. This never uses the network."""
        self.stop()
        features = self._features
        if (collection := self._collection) is None:
            self.changed.emit()
            return
        cancel = self._cancel = threading.Event()

        def advance(progress: Progress) -> None:
            if not cancel.is_set():
                self.progress, self.busy = progress, False
                self.progressed.emit()

        def update() -> Report:
            return collection.update(
                features,
                progress=lambda progress: self._tasks.post(lambda: advance(progress)),
                cancel=cancel,
                download=False,
            )

        self.running, self.paused, self.error = True, False, ""
        self._tasks.run("index", update, self._finish, self._fail, key=self)
        self.changed.emit()

    def toggle_pause(self) -> None:
        if self.paused:
            self.start()
        else:
            self.stop()
            self.paused, self.busy = True, False
            self.changed.emit()

    def stop(self) -> None:
        self._cancel.set()
        self._retry.stop()
        self._tasks.cancel(self)
        self.running = False
        self.progress: Progress | None = None

    def interrupt(self, work: Callable[[], T], done: Callable[[T], object] | None = None) -> None:
        """Run `work` while nothing is being indexed, then carry on."""
        self.stop()
        self._tasks.run("index", work, done)
        self._version = object()
        self.start()

    def _finish(self, report: Report) -> None:
        self.running, self.progress, self.busy = False, None, False
        self._features = None
        self._look(recount=True)
        self.changed.emit()
        self.updated.emit(report)

    def _fail(self, error: BaseException) -> None:
        self.running, self.progress, self.busy = False, None, isinstance(error, Busy)
        if self.busy:
            self._retry.start()
        else:
            self.error = str(error)
            if not isinstance(error, MorelikeError | OSError):
                self._tasks.failed.emit(error)
        self.changed.emit()

    def _look(self, recount: bool = False) -> None:
        if (collection := self._collection) is None:
            return
        self._poll.stop()
        known, stale, began = self._version, recount or not self.status, time.perf_counter()

        def read() -> tuple[Hashable, Status | None]:
            version = collection.version
            return version, collection.status() if stale or version != known else None

        def note(answer: tuple[Hashable, Status | None]) -> None:
            self._poll.start(max(POLL_MS, round(1000 * (time.perf_counter() - began) / POLL_SHARE)))
            self._version, status = answer
            if status:
                self.status = status
                self.changed.emit()
            settled = not (self.running or self.busy)
            if self._version != known or (self._unsettled and settled):
                self._unsettled = not settled
                self.contents_changed.emit(settled)

        def fail(error: BaseException) -> None:
            self._poll.start(RETRY_MS)
            if not isinstance(error, MorelikeError | OSError):
                self._tasks.failed.emit(error)

        self._tasks.run("long", read, note, fail, key=(self, "look"))
