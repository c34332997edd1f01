"""Computes one set, from the stored thumbnails, for the rows that it does not cover yet."""

from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from ..reports import Meter
from ..store.thumbnail_packs import LOCATION_COLUMNS, PackLocation, read_thumbnail
from ..store.writer import Writer
from .pool import Job

_BATCH = 512
_ATTEMPTS = 3
_MOST_SUSPECTS = 16  # when so many thumbnails fail and none has worked, the extractor is at fault


class Backfill:
    """Answers come in any order, and join the matrix in row order.

    A row that keeps failing is a suspect. It is stored as failed once the extractor has worked on
    another thumbnail since. If that fails too, the whole set fails and no row is blamed.
    """

    def __init__(self, writer: Writer, name: str, retry_failed: bool = False) -> None:
        self.meter: Meter | None = None
        self._writer = writer
        self._matrix = writer.matrix(name)
        self._next_row = self._matrix.covered
        self._jobs: deque[Job] = deque()
        self._out_of_order: dict[int, bytes | None] = {}  # None for a failed row
        self._suspects: set[int] = set()
        self._reason = ""
        self._gave_up = False
        self._retrying = set(self._matrix.failed if retry_failed else ())
        for row in sorted(self._retrying):
            self._queue(row, partial(self._retried, row), partial(self._retrying.discard, row))

    @property
    def failure(self) -> str | None:
        """Why the set cannot be computed, if it cannot."""
        answered = self._matrix.covered + len(self._out_of_order) + len(self._suspects)
        exhausted = answered == self._writer.rows or len(self._suspects) >= _MOST_SUSPECTS
        if self._gave_up or (self._suspects and exhausted and self._working_row() is None):
            return f"Cannot compute the '{self._matrix.name}' features: {self._reason}"
        return None

    @property
    def finished(self) -> bool:
        whole = self._matrix.covered == self._writer.rows and not self._retrying
        return whole or self.failure is not None

    def take(self) -> Job | None:
        if self.failure:
            return None
        # Workers read the thumbnails themselves, so only committed rows can be handed out.
        while not self._jobs and self._next_row < self._writer.committed_rows:
            start = self._next_row
            self._next_row = min(start + _BATCH, self._writer.committed_rows)
            query = f"SELECT row, {LOCATION_COLUMNS} FROM contents WHERE row >= ? AND row < ?"
            found = self._writer.db.execute(query, (start, self._next_row)).fetchall()
            self._jobs.extend(
                self._job(
                    PackLocation(*place), partial(self._computed, row), partial(self._suspect, row)
                )
                for row, *place in found
            )
            for erased in set(range(start, self._next_row)) - {row for row, *_ in found}:
                self._add(erased, bytes(self._matrix.size))
        return self._jobs.popleft() if self._jobs else None

    def report(self) -> None:
        if self.meter:
            self.meter(self._matrix.covered, self._writer.rows)

    def _job(
        self,
        place: PackLocation,
        done: Callable[[bytes], None],
        failed: Callable[[], None],
        tries: int = 1,
    ) -> Job:
        def attempt_failed(fault: str, reason: str) -> None:
            read_thumbnail(self._writer.folder, place)  # raises if a damaged pack is the cause
            self._reason = reason
            if fault == "loading":
                self._give_up()
            elif tries < _ATTEMPTS:
                self._jobs.appendleft(self._job(place, done, failed, tries + 1))
            else:
                failed()

        return Job(("extract", self._matrix.name, self._writer.folder, place), done, attempt_failed)

    def _queue(self, row: int, done: Callable[[bytes], None], failed: Callable[[], None]) -> None:
        query = f"SELECT {LOCATION_COLUMNS} FROM contents WHERE row = ?"
        place = PackLocation(*self._writer.db.execute(query, (row,)).fetchone())
        self._jobs.appendleft(self._job(place, done, failed))

    def _computed(self, row: int, codes: bytes) -> None:
        self._add(row, codes)
        self._blame_suspects()

    def _retried(self, row: int, codes: bytes) -> None:
        self._matrix.overwrite(np.array([row]), np.frombuffer(codes, np.uint8))
        self._retrying.remove(row)

    def _suspect(self, row: int) -> None:
        self._suspects.add(row)
        if (control := self._working_row()) is not None:
            self._queue(control, lambda _: self._blame_suspects(), self._give_up)

    def _working_row(self) -> int | None:
        """A row that this recipe has been computed for, in this run or an earlier one."""
        query = "SELECT row FROM contents WHERE row < ? ORDER BY row DESC"
        for (row,) in self._writer.db.execute(query, (self._next_row,)):
            stored = row < self._matrix.covered and row not in self._matrix.failed
            if stored or self._out_of_order.get(row):
                return row
        return None

    def _blame_suspects(self) -> None:
        while self._suspects:
            self._add(self._suspects.pop(), None)

    def _give_up(self) -> None:
        self._gave_up = True

    def _add(self, row: int, codes: bytes | None) -> None:
        if self._gave_up:  # a late answer: another Backfill may have the matrix by now
            return
        self._out_of_order[row] = codes
        while self._matrix.covered in self._out_of_order:
            if (ready := self._out_of_order.pop(self._matrix.covered)) is None:
                self._matrix.append_failed()
            else:
                self._matrix.append(ready)
        self.report()
