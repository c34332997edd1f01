"""Writes the user's work in order, and tries again until it is on disk."""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from ....core import MorelikeError, NewerIndex
from ....core.work import WorkUnavailable
from ..support.tasks import Tasks

RETRY_MS = 2000
PATIENCE_SECONDS = 5  # A write that takes longer counts as a problem, though it has not failed.
SLOW = "the file is busy, or its drive is slow"


@dataclass(eq=False)
class _Write:
    work: Callable[[], object]
    done: Callable[[], object] | None
    key: Hashable


class Saver(QObject):
    """Call it on the GUI thread. It goes on when another collection is opened."""

    changed = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.problem = ""  # Why some work is not on disk.
        self._queue: deque[_Write] = deque()
        self._newest: dict[Hashable, _Write] = {}
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self.try_again)
        self._patience = QTimer(self, singleShot=True, interval=1000 * PATIENCE_SECONDS)
        self._patience.timeout.connect(self._note_delay)

    def write(
        self,
        work: Callable[[], object],
        done: Callable[[], object] | None = None,
        key: Hashable = None,
    ) -> None:
        """Run `work` on the lane `marks`, unless a newer write has its `key` by then.

        It stays queued while the saved work cannot be written. Any other error, such as a name
        that is taken, is reported and ends it; but a write with a key is never given up.
        """
        write = _Write(work, done, key)
        if key is not None:
            self._newest[key] = write
        self._queue.append(write)
        self.try_again()

    def try_again(self) -> None:
        self._start(threading.Event())

    def flush(self) -> bool:
        """Wait a moment for what is queued. Return whether all of it is on disk."""
        if self._queue:
            self._start(tried := threading.Event())
            if not tried.wait(PATIENCE_SECONDS):
                self._note_delay()
        return not self._queue

    def discard(self) -> None:
        self._tasks.cancel(self)
        self._queue.clear()
        self._note(None)

    def _start(self, tried: threading.Event) -> None:
        def drain() -> Exception | None:
            try:
                return self._drain()
            finally:
                tried.set()

        self._retry.stop()
        if not self._patience.isActive():
            self._patience.start()
        self._tasks.run("marks", drain, self._note, key=self, lasting=True)

    def _drain(self) -> Exception | None:
        """Runs on the lane. Return the error that holds the queue up."""
        while write := self._first():
            try:
                if self._newest.get(write.key, write) is write:
                    write.work()
                    if write.done:
                        self._tasks.post(write.done)
            except (WorkUnavailable, NewerIndex, OSError) as error:
                return error
            except Exception as error:
                if write.key is not None:
                    return error
                self._tasks.post(partial(self._tasks.report, error))
            with suppress(ValueError):  # It was discarded meanwhile.
                self._queue.remove(write)
        return None

    def _first(self) -> _Write | None:
        with suppress(IndexError):
            return self._queue[0]
        return None

    def _note(self, error: Exception | None) -> None:
        self._patience.stop()
        if error:
            self._retry.start()
            if not (self.problem or isinstance(error, MorelikeError | OSError)):
                self._tasks.report(error)
        self._set_problem(_reason(error) if error else "")

    def _note_delay(self) -> None:
        if self._queue and not self.problem:
            self._set_problem(SLOW)

    def _set_problem(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self.changed.emit()


def _reason(error: Exception) -> str:
    return error.reason if isinstance(error, WorkUnavailable) else str(error) or repr(error)
