"""Runs work on other threads, drops stale answers, and sorts errors into expected ones and bugs."""

import logging
import sqlite3
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ....core import MorelikeError

log = logging.getLogger(__name__)

T = TypeVar("T")
Lane = Literal[
    "marks", "saved_work", "index", "search", "tiles", "viewer", "originals", "background"
]
OnError = Callable[[BaseException], object]

# Each lane has threads of its own, so what the user waits for never queues behind bulk work.
THREADS = dict.fromkeys(get_args(Lane), 1) | {"background": 8}
# These write. Their work is finished even if the collection or the window closes first.
WRITING_LANES = ("marks", "saved_work", "index")
DELIVERY_SECONDS = 0.008


@dataclass(eq=False)
class Task:
    lane: Lane
    work: Callable[["Task"], Any]
    done: Callable[[Any], object] | None
    failed: OnError | None
    key: Hashable
    lasting: bool
    stop: threading.Event = field(default_factory=threading.Event)  # Asks long work to end early.
    future: Future[Any] | None = None


class Tasks(QObject):
    """Call it on the GUI thread, where the callbacks run too. Only `post` is for any thread."""

    refused = Signal(str)  # The message of a MorelikeError that no callback took.
    faulted = Signal(str)  # What to say of an error that was logged.
    _posted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.traces: list[str] = []  # Of the errors that were logged.
        self._lanes = {
            lane: ThreadPoolExecutor(count, f"morelike-{lane}") for lane, count in THREADS.items()
        }
        self._callbacks: deque[tuple[Callable[[], object], Task | None]] = deque()
        self._wanted: dict[Hashable, Task] = {}  # By key. Any other task is stale.
        self._started: set[Task] = set()
        self._background_keys: set[Hashable] = set()
        self._last_save: Future[Any] | None = None
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._resume = QTimer(self, singleShot=True, interval=1)
        self._resume.timeout.connect(self._deliver)

    @property
    def idle(self) -> bool:
        return not self._started and not self._callbacks

    def run(
        self,
        lane: Lane,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: OnError | None = None,
        key: Hashable = None,
        lasting: bool = False,
    ) -> None:
        """Start `work`, then call `done` with its result or `failed` with its error.

        Neither is called once the task is stale: a newer one has its key, it was cancelled, or the
        collection changed and it is not `lasting`. A bug is reported even if there is a `failed`.
        """
        self.run_stoppable(lane, lambda task: work(), done, failed, key, lasting)

    def run_stoppable(
        self,
        lane: Lane,
        work: Callable[[Task], T],
        done: Callable[[T], object] | None = None,
        failed: OnError | None = None,
        key: Hashable = None,
        lasting: bool = False,
    ) -> Task:
        """Like `run`. The work gets its task, to watch `stop` and to `post` its progress."""
        task = Task(lane, work, done, failed, object() if key is None else key, lasting)
        replaced, self._wanted[task.key] = self._wanted.get(task.key), task
        # In the background a task waits for the one it replaces: a burst costs two runs at most.
        if lane != "background" or task.key not in self._background_keys:
            self._start(task)
        _abandon(replaced)  # Only now, so that `_wait_for_marks` finds the newer save.
        return task

    def is_pending(self, key: Hashable) -> bool:
        return key in self._wanted

    def cancel(self, key: Hashable) -> None:
        _abandon(self._wanted.pop(key, None))

    def leave_collection(self) -> None:
        """Make every task stale that is not `lasting`. A write goes on, and reports its error."""
        for task in [task for task in self._wanted.values() if not task.lasting]:
            if task.lane in WRITING_LANES:
                task.done = task.failed = None
            else:
                self.cancel(task.key)

    def post(self, callback: Callable[[], object], task: Task | None = None) -> None:
        """Have the GUI thread call `callback`, unless `task` is stale by then."""
        self._callbacks.append((callback, task))
        self._posted.emit()

    def report(self, error: BaseException, shown: bool = False) -> None:
        """Tell the user of an error, unless it was `shown`. A bug of ours is always reported."""
        if isinstance(error, MorelikeError):
            if not shown:
                self.refused.emit(str(error))
        elif isinstance(error, OSError | sqlite3.OperationalError):  # such as a full disk
            if not shown:
                self._log(error, f"Morelike could not read or write a file: {error}")
        else:
            text = f"Something went wrong inside Morelike, and you can carry on: {error!r:.200}"
            self._log(error, text)

    def shutdown(self) -> None:
        """Finish the writes, stop everything else, and join every thread."""
        self._closed = True
        for lane, executor in self._lanes.items():
            executor.shutdown(wait=False, cancel_futures=lane not in WRITING_LANES)
        for task in self._started:
            task.stop.set()
        for executor in self._lanes.values():
            executor.shutdown()
        self._callbacks.clear()

    def _start(self, task: Task) -> None:
        def work() -> Any:
            if task.lane == "saved_work":
                self._wait_for_marks()
            return task.work(task)

        if self._closed:
            return
        task.future = future = self._lanes[task.lane].submit(work)
        self._started.add(task)
        if task.lane == "marks":
            self._last_save = future
        elif task.lane == "background":
            self._background_keys.add(task.key)
        future.add_done_callback(lambda _: self.post(lambda: self._answer(task, future)))

    def _wait_for_marks(self) -> None:
        """Saved work is read after the marks made before it, but never holds a mark up."""
        awaited = None
        while (save := self._last_save) is not awaited and save:
            wait([awaited := save])

    def _answer(self, task: Task, future: Future[Any]) -> None:
        self._started.remove(task)
        task.future = None  # It refers back to the task, and may hold a large result.
        wanted = self._wanted.get(task.key)
        if task.lane == "background":
            self._background_keys.remove(task.key)
            if wanted and wanted is not task and wanted not in self._started:
                self._start(wanted)
        if wanted is not task:
            return
        del self._wanted[task.key]
        if error := future.exception():
            self.report(error, shown=task.failed is not None)
            if task.failed:
                task.failed(error)
        elif task.done:
            task.done(future.result())

    def _deliver(self) -> None:
        if self._resume.isActive():  # The last delivery used its time: input and painting go first.
            return
        deadline = time.perf_counter() + DELIVERY_SECONDS
        while self._callbacks and not self._closed:
            if time.perf_counter() > deadline:
                self._resume.start()
                return
            callback, task = self._callbacks.popleft()
            try:
                if task is None or self._wanted.get(task.key) is task:
                    callback()
            except Exception as error:
                self.report(error)

    def _log(self, error: BaseException, text: str) -> None:
        trace = "".join(traceback.format_exception(error))
        if trace not in self.traces:  # One that recurs with every paint must not flood the log.
            self.traces.append(trace)
            log.error("%s", trace)
        self.faulted.emit(text)


def _abandon(task: Task | None) -> None:
    if task:
        task.stop.set()
        if task.future:
            task.future.cancel()
