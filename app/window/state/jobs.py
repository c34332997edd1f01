"""Long jobs that show their progress in the status bar, and can be cancelled there."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from ..support.tasks import OnError, Task, Tasks

T = TypeVar("T")
ReportProgress = Callable[[int, int], None]


class RunningJob(QObject):
    progressed = Signal(str, object, object)  # A text, how much is done, and the total.
    ended = Signal()


class Jobs(QObject):
    """A job goes on when another collection is opened."""

    started = Signal(RunningJob, object)  # With a function that cancels it.

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks

    def run(
        self,
        describe: Callable[[int, int], str],
        work: Callable[[ReportProgress, threading.Event], T],
        done: Callable[[T], object],
        failed: OnError | None = None,
    ) -> None:
        job, tasks = RunningJob(self), self._tasks
        job.ended.connect(job.deleteLater)

        def show(count: int, total: int) -> None:
            job.progressed.emit(describe(count, total), count, total)

        def run(task: Task) -> T:
            return work(lambda *counts: tasks.post(lambda: show(*counts), task), task.stop)

        task = tasks.run_stoppable(
            "background",
            run,
            lambda result: (job.ended.emit(), done(result)),
            lambda error: (job.ended.emit(), (failed or tasks.report)(error)),
            lasting=True,
        )
        self.started.emit(job, task.stop.set)
        show(0, 0)
