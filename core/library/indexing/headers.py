"""Reads again the headers of photos that an earlier version indexed. Nothing is decoded."""

import os
from collections import deque
from functools import partial
from pathlib import Path
from typing import Any

from ....features.decoding.dates import Date, is_real
from ..reports import Meter
from ..store.records import HeaderFacts, from_seconds, to_columns, to_seconds
from ..store.writer import Writer
from .pool import Job

# Each content with one of its files that can be read now. Offline photos wait for their return.
_DUE = """
FROM contents INDEXED BY contents_header_due CROSS JOIN files USING (row)
    CROSS JOIN folders ON folder = folders.id CROSS JOIN formats ON format = formats.id
WHERE header_due AND gone IS NULL AND stamp != 0 AND NOT evicted AND NOT offline"""


class HeaderReader:
    def __init__(self, writer: Writer, roots: dict[int, Path], meter: Meter) -> None:
        self._db, self._roots, self._meter = writer.db, roots, meter
        self._total = self._db.execute(f"SELECT count(DISTINCT row) {_DUE}").fetchone()[0]
        self._done, self._last_row = 0, -1
        self._waiting: deque[Any] = deque()

    @property
    def finished(self) -> bool:
        return self._done == self._total

    def take(self) -> Job | None:
        if not self._waiting:
            query = (
                "SELECT row, root, path, files.name, stamp, formats.name, width, height, taken "
                f"{_DUE} AND row > ? GROUP BY row ORDER BY row LIMIT 512"
            )
            self._waiting.extend(self._db.execute(query, (self._last_row,)).fetchall())
        if not self._waiting:
            return None
        row, root, folder, name, stamp, format, width, height, taken = self._waiting.popleft()
        self._last_row = row
        path = os.path.join(self._roots[root], os.fsdecode(folder), os.fsdecode(name))
        request = ("header", path, stamp, format, (width, height))
        return Job(request, partial(self._record, row, taken), partial(self._fail, row))

    def _record(self, row: int, earlier: int | None, facts: HeaderFacts) -> None:
        date = facts.date
        if date is None and earlier is not None and is_real(from_seconds(earlier)):
            date = Date(from_seconds(earlier), True)  # the decoder read tags that Exiv2 cannot
        values = (date and to_seconds(date.moment), bool(date and date.is_original))
        self._db.execute(
            "UPDATE contents SET "
            "(taken, is_original, camera, width, height, rating, keywords, header_due) "
            "= (?, ?, coalesce(?, camera), ?, ?, ?, ?, 0) WHERE row = ?",
            (*values, facts.camera, *facts.size, *to_columns(facts.tags), row),
        )
        self._count()

    def _fail(self, row: int, fault: str, _reason: str) -> None:
        """The photo keeps what is known of it. Only a fault of its own ends the attempts."""
        if fault in ("content", "worker"):
            self._db.execute("UPDATE contents SET header_due = 0 WHERE row = ?", (row,))
        self._count()

    def _count(self) -> None:
        self._done += 1
        self._meter(self._done, self._total)
