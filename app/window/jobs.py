"""Long jobs that show their progress in the status bar, and can be cancelled there."""

import threading
from collections.abc import Callable
from typing import TypeVar

from .status import StatusBar
from .tasks import Tasks

T = TypeVar("T")
Report = Callable[[int, int], None]


class Jobs:
    def __init__(self, tasks: Tasks, status: StatusBar) -> None:
        self._tasks, self._status = tasks, status
        self._running: set[threading.Event] = set()

    def run(
        self,
        describe: Callable[[int, int], str],
        work: Callable[[Report, threading.Event], T],
        done: Callable[[T], object],
        failed: Callable[[BaseException], object] | None = None,
    ) -> None:
        cancel = threading.Event()
        activity = self._status.begin(cancel.set)
        activity.report(describe(0, 0))
        self._running.add(cancel)

        def report(count: int, total: int) -> None:
            self._tasks.post(lambda: activity.report(describe(count, total), count, total))

        def ending(then: Callable[..., object]) -> Callable[[object], None]:
            def end(outcome: object) -> None:
                self._running.discard(cancel)
                activity.deleteLater()
                then(outcome)

            return end

        failed = failed or self._tasks.failed.emit
        self._tasks.run("long", lambda: work(report, cancel), ending(done), ending(failed))

    def cancel_all(self) -> None:
        for cancel in self._running:
            cancel.set()
