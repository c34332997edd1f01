"""The indexing subprocesses, seen from their parent. One that dies or hangs is replaced alone."""

import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from ....features import subprocesses
from ....features.errors import MorelikeError
from ..capacity import worker_count

COMMAND = [sys.executable, "-P", "-m", f"{__package__}.worker"]
MEMORY = 1750 * 10**6  # for all workers and their pixels. A photo that needs more is decoded alone.
_WORKER_MEMORY = 110 * 10**6  # a worker's own, before any pixels
HANG_SECONDS = 30.0  # and one more for each 5 MB that the decoding reserved
_LOADING_SECONDS = 600.0
_QUEUED = 8  # requests sent ahead, so that a worker never waits for the parent
_START_ATTEMPTS = 3
_ONE_THREAD = dict.fromkeys(
    [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")], "1"
)
# Otherwise glibc hands each photo's buffers back to the system, and faults them in for the next.
_KEEP_BUFFERS = {"MALLOC_MMAP_THRESHOLD_": str(8 << 20), "MALLOC_TRIM_THRESHOLD_": str(16 << 20)}
# A network reads all its weights for each photo, and small pages cost it 2%.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


@dataclass(frozen=True)
class Job:
    request: tuple[Any, ...]
    done: Callable[[Any], None]
    failed: Callable[[str, str], None]  # the fault (reading, content, loading or worker), and why


class _Worker:
    def __init__(self, on_message: Callable[["_Worker", str, Any], None]) -> None:
        self.jobs: deque[Job] = deque()
        self.deadline = time.monotonic() + _LOADING_SECONDS
        self.started = False  # whether it has said anything
        self.loading = True
        self.hung = False
        self.reserved = 0
        self.process = subprocesses.start(COMMAND, _ONE_THREAD | _KEEP_BUFFERS | _HUGE_PAGES)
        self._listener = threading.Thread(target=self._listen, args=(on_message,), daemon=True)
        self._listener.start()

    def send(self, message: tuple[Any, ...]) -> None:
        assert self.process.stdin
        with suppress(OSError):  # it has died, and its listener is about to say so
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes, and waits
            self._listener.join()

    def _listen(self, on_message: Callable[["_Worker", str, Any], None]) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                on_message(self, *pickle.load(self.process.stdout))
        on_message(self, "died", None)


class Pool:
    """Workers start when there is work for them. Every callback runs inside `wait`."""

    def __init__(self) -> None:
        self.size = worker_count()
        self._workers: list[_Worker] = []
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._awaiting_memory: deque[tuple[_Worker, int]] = deque()
        self._failed_starts = 0

    @property
    def has_idle_worker(self) -> bool:
        return sum(bool(worker.jobs) for worker in self._workers) < self.size

    def post(self, callback: Callable[[], None]) -> None:
        """Have `wait` call this. Safe from any thread."""
        self._events.put(callback)

    def fill(
        self, take: Callable[[], Job | None], queued: int = _QUEUED, workers: int | None = None
    ) -> None:
        """Hand out jobs until there are no more, or `workers` workers have `queued` each."""
        size = min(workers or self.size, self.size)
        while True:
            worker = min(self._workers[:size], key=lambda each: len(each.jobs), default=None)
            if worker and len(worker.jobs) >= queued:
                worker = None  # all are full, so another is worth starting
            if (worker is None and len(self._workers) >= size) or not (job := take()):
                return
            self._give(worker or self._start(), job)

    def wait(self, seconds: float) -> None:
        """Run the callbacks that are ready, waiting at most this long for the first."""
        with suppress(Empty):
            self._events.get(timeout=seconds)()
        for _ in range(self._events.qsize()):
            self._events.get()()
        for worker in self._workers:
            if worker.jobs and time.monotonic() > worker.deadline and self._events.empty():
                worker.hung = True
                worker.process.kill()

    def close(self) -> None:
        for worker in self._workers:
            worker.process.kill()
        while self._workers:
            self._workers.pop().end()
        self._awaiting_memory.clear()

    def _start(self) -> _Worker:
        try:
            worker = _Worker(lambda *message: self.post(partial(self._on_message, *message)))
        except OSError as error:
            raise MorelikeError(f"Cannot start an indexing process: {error}") from error
        self._workers.append(worker)
        return worker

    def _give(self, worker: _Worker, job: Job) -> None:
        if not worker.jobs and not worker.loading:
            worker.deadline = time.monotonic() + HANG_SECONDS
        worker.jobs.append(job)
        worker.send(job.request)

    def _on_message(self, worker: _Worker, kind: str, value: Any) -> None:
        if worker not in self._workers:
            return
        if kind == "died":
            self._replace(worker)
        elif kind == "reserve":
            worker.deadline, worker.reserved = float("inf"), 0
            self._awaiting_memory.append((worker, value))
        else:
            worker.started, worker.loading = True, kind == "loading"
            worker.deadline = time.monotonic() + (
                _LOADING_SECONDS if worker.loading else HANG_SECONDS
            )
            worker.reserved = 0
            if kind == "done":
                self._failed_starts = 0
                worker.jobs.popleft().done(value)
            elif kind == "failed":
                worker.jobs.popleft().failed(*value)
        self._grant_memory()

    def _grant_memory(self) -> None:
        while self._awaiting_memory:
            worker, needed = self._awaiting_memory[0]
            in_use = sum(each.reserved for each in self._workers)
            if in_use and in_use + needed > MEMORY - self.size * _WORKER_MEMORY:
                return
            self._awaiting_memory.popleft()
            worker.reserved = needed
            worker.deadline = time.monotonic() + HANG_SECONDS + needed / 5e6
            worker.send(("granted",))

    def _replace(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        self._awaiting_memory = deque(
            each for each in self._awaiting_memory if each[0] is not worker
        )
        worker.end()
        if worker.loading:
            self._failed_starts += 1
            if self._failed_starts >= _START_ATTEMPTS * self.size:
                command, code = " ".join(COMMAND), worker.process.returncode
                reason = f"indexing process `{command}` keeps ending with {code}"
                if not worker.started:
                    raise MorelikeError(f"The {reason}")
                worker.jobs.popleft().failed("loading", f"the {reason}")
        elif worker.jobs:
            reason = "the decoder hung on it" if worker.hung else "the decoder crashed on it"
            worker.jobs.popleft().failed("worker", reason)
        if worker.jobs:
            successor = self._start()
            for job in worker.jobs:
                self._give(successor, job)
