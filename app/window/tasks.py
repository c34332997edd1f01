"""The one bridge between worker threads and the GUI thread."""

import time
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

T = TypeVar("T")
Lane = Literal["search", "tiles", "viewer", "originals", "save", "index", "long"]

# Each lane has threads of its own, so what the user waits for never queues behind bulk work.
THREADS: dict[Lane, int] = {
    "search": 1,
    "tiles": 1,
    "viewer": 1,
    "originals": 1,
    "save": 1,
    "index": 1,
    "long": 8,
}
DELIVERY_SECONDS = 0.008


class Tasks(QObject):
    """Runs functions off the GUI thread, and their callbacks on it."""

    failed = Signal(object)
    _posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lanes = {
            lane: ThreadPoolExecutor(count, f"morelike-{lane}") for lane, count in THREADS.items()
        }
        self._mail: deque[Callable[[], object]] = deque()
        self._latest: dict[Hashable, Future[Any]] = {}
        self._unanswered = 0
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._resume = QTimer(self, singleShot=True, interval=1)
        self._resume.timeout.connect(self._deliver)

    @property
    def idle(self) -> bool:
        return not self._unanswered and not self._mail

    def run(
        self,
        lane: Lane,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[BaseException], object] | None = None,
        key: Hashable = None,
    ) -> None:
        """Start `work`. A newer request with the same key replaces it and drops its answer."""
        if self._closed:
            return
        future = self._lanes[lane].submit(work)
        key = future if key is None else key
        self.cancel(key)
        self._latest[key] = future
        self._unanswered += 1
        future.add_done_callback(lambda f: self.post(partial(self._answer, f, key, done, failed)))

    def cancel(self, key: Hashable) -> None:
        if future := self._latest.pop(key, None):
            future.cancel()

    def post(self, callback: Callable[[], object]) -> None:
        """Have the GUI thread call `callback`. Safe from any thread."""
        self._mail.append(callback)
        self._posted.emit()

    def shutdown(self) -> None:
        """Finish saving, drop whatever else is queued, and join every thread."""
        self._closed = True
        for lane, executor in self._lanes.items():
            executor.shutdown(wait=False, cancel_futures=lane != "save")
        for executor in self._lanes.values():
            executor.shutdown()
        self._mail.clear()

    def _answer(
        self,
        future: Future[T],
        key: Hashable,
        done: Callable[[T], object] | None,
        failed: Callable[[BaseException], object] | None,
    ) -> None:
        self._unanswered -= 1
        if self._latest.get(key) is not future:
            return
        del self._latest[key]
        if error := future.exception():
            (failed or self.failed.emit)(error)
        elif done:
            done(future.result())

    def _deliver(self) -> None:
        if self._resume.isActive():  # The last delivery used its time: input and painting go first.
            return
        deadline = time.perf_counter() + DELIVERY_SECONDS
        while self._mail and not self._closed:
            if time.perf_counter() > deadline:
                self._resume.start()
                return
            try:
                self._mail.popleft()()
            except Exception as error:
                self.failed.emit(error)
