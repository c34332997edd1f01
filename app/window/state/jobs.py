"""Long jobs that show their progress in the status bar, and can be cancelled there."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from ..support.tasks import OnError, Task, Tasks

T = TypeVar("T")
ReportProgress = Callable[[int, int], None]
REPORT_SECONDS = 0.1


class RunningJob(QObject):
    progressed = Signal(str, object, object)  # A text, how much is done, and the total.
    ended = Signal()


class Jobs(QObject):
    """A job goes on when another collection is opened, and stops when the window closes."""

    started = Signal(RunningJob, object)  # With a function that cancels it.

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._losses: dict[Task, str] = {}

    @property
    def at_stake(self) -> list[str]:
        """What quitting now would leave unfinished."""
        return [loss for task, loss in self._losses.items() if loss and not task.stop.is_set()]

    def cancel_all(self) -> None:
        for task in self._losses:
            task.stop.set()

    def run(
        self,
        describe: Callable[[int, int], str],
        work: Callable[[ReportProgress, threading.Event], T],
        done: Callable[[T], object],
        failed: OnError | None = None,
        if_stopped: str = "",
    ) -> threading.Event:
        """Return the event that cancels it. With `if_stopped`, quitting says that and asks."""
        job, tasks = RunningJob(self), self._tasks
        job.ended.connect(job.deleteLater)
        next_report = 0.0

        def show(count: int, total: int) -> None:
            job.progressed.emit(describe(count, total), count, total)

        def run(task: Task) -> T:
            def report(count: int, total: int) -> None:
                nonlocal next_report
                if count == total or time.monotonic() > next_report:
                    next_report = time.monotonic() + REPORT_SECONDS
                    tasks.post(lambda: show(count, total), task)

            return work(report, task.stop)

        def end() -> None:
            del self._losses[task]
            job.ended.emit()

        task = tasks.run_stoppable(
            "background",
            run,
            lambda result: (end(), done(result)),
            lambda error: (end(), (failed or tasks.report)(error)),
            lasting=True,
        )
        self._losses[task] = if_stopped
        self.started.emit(job, task.stop.set)
        show(0, 0)
        return task.stop
