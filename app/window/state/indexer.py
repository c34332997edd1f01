"""Keeps the open collection's index up to date, and watches what other processes do to it."""

import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from ....core import Busy, Collection, Progress, Report, Status
from ....features.sets import SETS
from ..support.tasks import Task, Tasks

POLL_MS = 700
POLL_SHARE = 0.1  # Polling takes at most this share of the time, however large the collection.
RETRY_MS = 5000


class Indexer(QObject):
    changed = Signal()
    progressed = Signal()
    contents_changed = Signal(bool)  # True once no more photos are on their way.
    updated = Signal(object)
    edited = Signal()  # The user has changed the collection's folders.

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._poll = QTimer(self, singleShot=True)
        self._poll.timeout.connect(self._check_for_changes)
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self.start)
        self.attach(None)

    def attach(self, collection: Collection | None, version: Hashable = None) -> None:
        """`version` is the collection's from before any view of it was read. Call `start` next."""
        self.stop()
        self._poll.stop()
        self._tasks.cancel((self, "check"))
        self._collection = collection
        self._version = version
        self._more_expected = False
        self._features: Sequence[str] | None = None
        self.status: Status | None = None
        self.busy = False  # Another process is writing.
        self.paused = False
        self.error = ""
        self.running = collection is not None
        self.changed.emit()
        self._check_for_changes()

    @property
    def has_parts(self) -> bool:
        """Whether the index holds photos' parts. If not, a box is compared with whole photos."""
        coverage = self.status.coverage if self.status else {}
        return any(each.parts and coverage.get(name) for name, each in SETS.items())

    def set_features(self, features: Sequence[str]) -> None:
        """Index these feature sets, now and in the collection's later updates."""
        self._features = features
        self.start()

    def start(self) -> None:
        """Index whatever has changed. This never uses the network."""
        self.stop()
        features = self._features
        if (collection := self._collection) is None:
            self.changed.emit()
            return

        def advance(progress: Progress) -> None:
            self.progress, self.busy = progress, False
            self.progressed.emit()

        def update(task: Task) -> Report | None:
            with suppress(Busy):
                return collection.update(
                    features,
                    progress=lambda progress: self._tasks.post(lambda: advance(progress), task),
                    cancel=task.stop,
                    download=False,
                )

        self.running, self.paused, self.error = True, False, ""
        self._tasks.run_stoppable("index", update, self._finish, self._fail, key=self)
        self.changed.emit()

    def toggle_pause(self) -> None:
        if self.paused:
            self.start()
        else:
            self.stop()
            self.paused, self.busy = True, False
            self.changed.emit()

    def stop(self) -> None:
        self._retry.stop()
        self._tasks.cancel(self)
        self.running = False
        self.progress: Progress | None = None

    def interrupt(self, work: Callable[[], object], done: Callable[[], object]) -> None:
        """Run `work` while nothing is being indexed, then carry on."""
        if (collection := self._collection) is None:
            return

        def change() -> Hashable:
            work()
            return collection.version

        def finish(version: Hashable) -> None:
            self._version = version
            self._check_for_changes(recount=True)
            done()
            self.edited.emit()

        self.stop()
        self._tasks.run("index", change, finish)
        self.start()

    def _finish(self, report: Report | None) -> None:
        """There is no report if another process holds the index."""
        self.running, self.progress, self.busy = False, None, report is None
        if report is None:
            self._retry.start()
        else:
            self._features = None
            self._check_for_changes(recount=True)
            self.updated.emit(report)
        self.changed.emit()

    def _fail(self, error: BaseException) -> None:
        self.running, self.progress, self.busy, self.error = False, None, False, str(error)
        self.changed.emit()

    def _check_for_changes(self, recount: bool = False) -> None:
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
            if self._version != known or (self._more_expected and settled):
                self._more_expected = not settled
                self.contents_changed.emit(settled)

        self._tasks.run(
            "background", read, note, lambda _: self._poll.start(RETRY_MS), key=(self, "check")
        )
