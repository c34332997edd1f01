"""Reading the files that a scan listed: fingerprint each, and decode those with a new content.

Threads compute the fingerprints ahead of the workers, so that no worker waits for a slow disk.
"""

import os
import threading
import time
from collections import deque
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from random import Random

from ....features.decoding import Undecodable, online_only
from ....features.decoding.installation import decoders_id
from ....features.errors import MorelikeError
from ..reports import Meter, Report
from ..store.records import DecodedPhoto, FileState
from ..store.writer import Writer
from .edited_moves import EditedMoves
from .fingerprint import fingerprint
from .pool import Job, Pool

_DUE = "FROM unread JOIN folders ON folder = id WHERE due AND NOT offline"
_SAMPLE = 128  # files read first, from all over: the window keeps its first tiles in place


@dataclass(slots=True)
class _File:
    folder: int
    name: bytes
    path: str
    fingerprint: bytes = b""
    state: FileState = FileState(0, 0, 0)  # noqa: RUF009 (a tuple)
    crashed_once: bool = False


class FileReader:
    """Reads in two passes. A file that replaces another waits for the second, because the old
    content may turn up under a new name, and the marks must then follow it there."""

    def __init__(
        self,
        writer: Writer,
        pool: Pool,
        roots: dict[int, Path],
        report: Report,
        meter: Meter,
        retry_skipped: bool,
    ) -> None:
        self._writer, self._db, self._pool = writer, writer.db, pool
        self._roots, self._report, self._meter = roots, report, meter
        self._decoders = decoders_id()
        self._edited_moves = EditedMoves(writer)
        self._db.execute(
            "UPDATE unread SET due = 1 "
            "WHERE reason IS NOT NULL AND due = 0 AND reason != ? AND (? OR decoders IS NOT ?)",
            (online_only.REASON, retry_skipped, self._decoders),
        )
        self._total = self._db.execute(f"SELECT count(*) {_DUE}").fetchone()[0]
        self._done = 0
        self._after: tuple[int, bytes] | None = (0, b"")  # None once the first pass is handed out
        self._waiting = deque(self._sample())
        self._sampled = {(file.folder, file.name) for file in self._waiting}
        self._replacing: list[_File] | None = []  # None in the second pass
        self._in_progress = 0
        self._to_read: SimpleQueue[_File | None] = SimpleQueue()
        self._to_decode: deque[Job] = deque()
        self._copies: dict[bytes, list[_File]] = {}  # the files of each content being decoded
        self._readers = max(2, pool.size // 2) if self._total else 0
        for _ in range(self._readers):
            # A daemon, because nothing can interrupt a read from a dead network drive.
            threading.Thread(target=self._read_files, daemon=True).start()
        if self._total:
            meter(0, self._total)

    @property
    def finished(self) -> bool:
        return self._done == self._total

    def take(self) -> Job | None:
        return self._to_decode.popleft() if self._to_decode else None

    def read_ahead(self) -> None:
        while self._in_progress < 12 * self._pool.size + 8 and (file := self._next_file()):
            self._in_progress += 1
            self._to_read.put(file)

    def close(self) -> None:
        self._readers, readers = 0, self._readers
        for _ in range(readers):
            self._to_read.put(None)

    def _sample(self) -> list[_File]:
        if (step := self._total // _SAMPLE) < 2:
            return []
        numbered = f"SELECT *, row_number() OVER (ORDER BY folder, name) AS place {_DUE}"
        query = f"SELECT folder, name, root, path FROM ({numbered}) WHERE place % ? = 0"
        files = [self._file(*each) for each in self._db.execute(query, (step,))]
        return Random(0).sample(files, len(files))

    def _file(self, folder: int, name: bytes, root: int, path: bytes) -> _File:
        absolute = os.path.join(self._roots[root], os.fsdecode(path), os.fsdecode(name))
        return _File(folder, name, absolute)

    def _next_file(self) -> _File | None:
        while not self._waiting and self._after:
            query = (
                f"SELECT folder, name, root, path {_DUE} AND (folder, name) > (?, ?) "
                "ORDER BY folder, name LIMIT 512"
            )
            batch = self._db.execute(query, self._after).fetchall()
            self._after = batch[-1][:2] if batch else None
            self._waiting.extend(self._file(*f) for f in batch if f[:2] not in self._sampled)
        if not self._waiting and not self._in_progress and self._replacing:
            self._waiting.extend(self._replacing)
            self._replacing = None
        return self._waiting.popleft() if self._waiting else None

    def _read_files(self) -> None:
        while (file := self._to_read.get()) and self._readers:
            try:
                file.fingerprint, file.state = fingerprint(file.path)
                self._pool.post(partial(self._identify, file))
            except Undecodable as error:
                self._pool.post(partial(self._skip, file, "content", str(error)))
            except OSError as error:
                self._pool.post(partial(self._skip, file, "reading", error.strerror or str(error)))

    def _identify(self, file: _File) -> None:
        row = self._writer.row_of(file.fingerprint)
        if self._replacing is not None and self._replaces_another(file, row):
            self._replacing.append(file)
            self._in_progress -= 1
        elif row is not None:
            self._record(file, row)
        elif file.fingerprint in self._copies:
            self._copies[file.fingerprint].append(file)
        else:
            self._copies[file.fingerprint] = [file]
            request = ("decode", file.path, file.state)
            self._to_decode.append(
                Job(request, partial(self._add, file), partial(self._fail, file))
            )

    def _add(self, file: _File, content: DecodedPhoto) -> None:
        row = self._writer.add_content(file.fingerprint, content)
        self._report.decoded += 1
        for copy in self._copies.pop(file.fingerprint):
            self._record(copy, row)

    def _fail(self, file: _File, fault: str, reason: str) -> None:
        if fault == "loading":
            raise MorelikeError(f"Cannot compute the 'look' features: {reason}")
        _, *copies = self._copies.pop(file.fingerprint)
        if fault == "worker" and not file.crashed_once:
            # One crash may be the drive's fault or a lack of memory, so blame the file after two.
            file.crashed_once = True
            self._to_read.put(file)
        else:
            self._skip(file, fault, reason)
        for copy in copies:
            self._identify(copy)

    def _indexed_at(self, file: _File) -> tuple[int, int | None] | None:
        query = "SELECT id, row FROM files WHERE (folder, name) = (?, ?) AND gone IS NULL"
        return self._db.execute(query, (file.folder, file.name)).fetchone()

    def _earlier_file(self, file: _File, row: int) -> tuple[int, bool] | None:
        """The id of a gone or changed file that had this content, and whether its path differs."""
        for same_name in ("AND name = :name", ""):
            query = f"""
                SELECT id, (folder, name) != (:folder, :name) FROM (
                    SELECT * FROM files INDEXED BY files_left
                    WHERE row = :row {same_name} AND (gone IS NOT NULL OR stamp = 0)
                    LIMIT 20)  -- any copy will do, and there may be thousands
                ORDER BY folder != :folder, gone IS NULL, gone DESC, id LIMIT 1"""
            values = {"row": row, "folder": file.folder, "name": file.name}
            if found := self._db.execute(query, values).fetchone():
                return found
        return None

    def _replaces_another(self, file: _File, row: int | None) -> bool:
        indexed = self._indexed_at(file)
        if not indexed or indexed[1] in (row, None):
            return False
        return row is None or not self._earlier_file(file, row)

    def _record(self, file: _File, row: int) -> None:
        indexed = self._indexed_at(file)
        replacement = indexed and indexed[0]
        if not (indexed and indexed[1] in (row, None)) and (
            earlier := self._earlier_file(file, row)
        ):
            if indexed:
                self._db.execute(
                    "UPDATE files SET gone = ? WHERE id = ?", (time.time(), replacement)
                )
            replacement, moved = earlier
            self._report.moved += moved
        if replacement is None and self._edited_moves.is_possible(file.name, row):
            if self._replacing is not None:  # the unedited file may still turn up
                self._db.execute("INSERT OR IGNORE INTO released VALUES (?)", (row,))
                self._replacing.append(file)
                self._in_progress -= 1
                return
            replacement = self._edited_moves.original_of(file.name, row)
            self._report.moved += replacement is not None
        if replacement is None:
            self._writer.add_file(file.folder, file.name, file.state, row)
            self._report.added += 1
        else:
            if indexed and indexed[0] == replacement and indexed[1] not in (row, None):
                self._report.edited += 1
            self._db.execute(
                "UPDATE files SET (folder, name, size, modified, stamp, row, gone, evicted) "
                "= (?, ?, ?, ?, ?, ?, NULL, 0) WHERE id = ?",
                (file.folder, file.name, *file.state, row, replacement),
            )
        self._db.execute(
            "DELETE FROM unread WHERE (folder, name) = (?, ?)", (file.folder, file.name)
        )
        self._count()

    def _skip(self, file: _File, fault: str, reason: str) -> None:
        retry = fault == "reading"
        reason = reason.encode(errors="replace").decode()  # it may quote a name that is not UTF-8
        self._db.execute(
            "UPDATE unread SET (due, reason, decoders) = (?1, ?2, ?3) "
            "WHERE (folder, name) = (?4, ?5) AND (due, reason, decoders) IS NOT (?1, ?2, ?3)",
            (retry, reason, self._decoders, file.folder, file.name),
        )
        if not retry and (indexed := self._indexed_at(file)):
            self._db.execute("UPDATE files SET row = NULL WHERE id = ?", (indexed[0],))
        self._count()

    def _count(self) -> None:
        self._in_progress -= 1
        self._done += 1
        self._meter(self._done, self._total)
