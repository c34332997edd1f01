"""The connection to the saved work's SQLite file, and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ...features.errors import MorelikeError
from ..library.errors import NewerIndex
from ..library.manifest import follow, merged_into
from ..migrations import backups, migrate, version_of
from ..text import readable
from .repair import WAIT_SECONDS, is_corruption, repair_if_damaged
from .schema import MIGRATIONS


class WorkUnavailable(MorelikeError):
    """The file cannot be used now, as on a full disk. The same call may work later."""

    def __init__(self, path: Path, cause: Exception) -> None:
        self.reason = str(getattr(cause, "strerror", None) or cause)
        super().__init__(f"Cannot use your saved work in {path}: {self.reason}")


class WorkFile:
    """One connection, opened on first use and shared by the threads in turn.

    It keeps SQLite's rollback journal, which also works on a network share.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.epoch = 0  # grows whenever rows that we knew of may have changed behind our back
        self.repair_notice = ""
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._data_version = 0

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """Commits unless the block raises. One inside another is part of the outer one."""
        return self._begin("IMMEDIATE")

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent read, with no write lock. Keep it short: commits wait for it."""
        return self._begin("DEFERRED")

    def exists(self) -> bool:
        return (follow(self.path.parent) / self.path.name).exists()

    def delete_copies(self) -> None:
        """Delete the backups, the damaged files that were kept, and drafts of either."""
        folder = self.path.parent
        damaged = folder.glob(f"{self.path.stem}.damaged-*")
        try:
            for copy in (*backups(self.path), *damaged, *folder.glob(".morelike-*.part")):
                copy.unlink(missing_ok=True)
        except OSError as error:
            raise WorkUnavailable(self.path, error) from error

    def vacuum(self) -> None:
        """`secure_delete` misses the stale copies of a row that rebalancing leaves in a page."""
        with self._lock, suppress(sqlite3.OperationalError):  # deleting must work on a full disk
            if self._connection and not self._connection.in_transaction:
                self._connection.execute("VACUUM")

    @contextmanager
    def _begin(self, mode: str) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._connection and self._connection.in_transaction:
                yield self._connection
                return
            try:
                with self._open(mode) as connection:
                    yield connection
            except BaseException as error:
                self.epoch += 1
                # The other kinds are mistakes in a statement, or a caller's to handle.
                is_sqlites = type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError)
                if isinstance(error, Exception) and (is_sqlites or isinstance(error, OSError)):
                    self.close()  # the next use checks the file again
                    raise WorkUnavailable(self.path, error) from error
                raise

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
            self.epoch += 1

    def _open(self, mode: str) -> sqlite3.Connection:
        """Begin. If its collection has been merged into another, go on in that one's."""
        while True:
            if merged_into(self.path.parent):
                self.close()
                self.path = follow(self.path.parent) / self.path.name
            was_open = self._connection is not None
            connection = self._connection = self._connection or self._connect()
            try:
                connection.execute(f"BEGIN {mode}")
                (data_version,) = connection.execute("PRAGMA data_version").fetchone()
            except sqlite3.DatabaseError as error:
                if not (was_open and is_corruption(error)):
                    raise
                self.close()  # connecting again repairs it
                continue
            self.epoch += data_version != self._data_version
            self._data_version = data_version
            if not merged_into(self.path.parent):  # a merge may have been what we waited for
                return connection

    def _connect(self) -> sqlite3.Connection:
        if notice := repair_if_damaged(self.path):
            self.repair_notice = notice
        connection = sqlite3.connect(
            self.path, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA secure_delete = ON")  # it holds thumbnails
            connection.execute("PRAGMA fullfsync = ON")  # see `disk.sync`
            if not version_of(connection):
                self.path.chmod(0o600)
            if migrate(connection, self.path, MIGRATIONS) > len(MIGRATIONS):
                raise NewerIndex(self.path.parent)
        except BaseException:
            connection.close()
            raise
        return connection


def work_file(index_folder: Path) -> WorkFile:
    return WorkFile(index_folder / "work.sqlite")


def checked_name(name: str) -> str:
    # A name made from a file's may hold bytes that are not UTF-8, which SQLite would refuse.
    if not (name := readable(name).strip()):
        raise MorelikeError("This needs a name")
    return name
