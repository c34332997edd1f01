"""Computing one set, from the stored thumbnails, for the rows that it does not cover yet."""

from collections import deque
from functools import partial

from ..reports import Meter
from ..store.thumbnail_packs import PLACE_COLUMNS, Place, read_thumbnail
from ..store.writer import Writer
from .pool import Job

_BATCH = 512
_ATTEMPTS = 3


class Backfill:
    """Answers come in any order, and join the matrix in row order."""

    def __init__(self, writer: Writer, name: str) -> None:
        self.meter: Meter | None = None
        self.failure: str | None = None
        self._writer = writer
        self._matrix = writer.matrix(name)
        self._next_row = self._matrix.covered
        self._jobs: deque[Job] = deque()
        self._early: dict[int, bytes] = {}

    @property
    def finished(self) -> bool:
        return self._matrix.covered == self._writer.rows or self.failure is not None

    def take(self) -> Job | None:
        if self.failure:
            return None
        # Workers read the thumbnails themselves, so only committed rows can be handed out.
        while not self._jobs and self._next_row < self._writer.committed_rows:
            start = self._next_row
            self._next_row = min(start + _BATCH, self._writer.committed_rows)
            query = f"SELECT row, {PLACE_COLUMNS} FROM contents WHERE row >= ? AND row < ?"
            found = self._writer.db.execute(query, (start, self._next_row)).fetchall()
            self._jobs.extend(self._job(row, Place(*place)) for row, *place in found)
            for erased in set(range(start, self._next_row)) - {row for row, *_ in found}:
                self._add(erased, bytes(self._matrix.size))
        return self._jobs.popleft() if self._jobs else None

    def report(self) -> None:
        if self.meter:
            self.meter(self._matrix.covered, self._writer.rows)

    def _job(self, row: int, place: Place, attempt: int = 1) -> Job:
        request = ("extract", self._matrix.name, self._writer.folder, place)
        return Job(request, partial(self._add, row), partial(self._fail, row, place, attempt))

    def _add(self, row: int, codes: bytes) -> None:
        self._early[row] = codes
        while self._matrix.covered in self._early:
            self._matrix.append(self._early.pop(self._matrix.covered))
        self.report()

    def _fail(self, row: int, place: Place, attempt: int, fault: str, reason: str) -> None:
        read_thumbnail(self._writer.folder, place)  # raises if that is the cause
        if fault == "loading" or attempt == _ATTEMPTS:
            self.failure = f"Cannot compute the '{self._matrix.name}' features: {reason}"
        self._jobs.appendleft(self._job(row, place, attempt + 1))
