"""The connection to the saved work's SQLite file, and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...features.errors import MorelikeError
from ..library.errors import NewerIndex
from ..library.manifest import follow, merged_into
from ..migrations import migrate, version_of
from .repair import WAIT_SECONDS, repair_if_damaged
from .schema import MIGRATIONS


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

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Commits unless the block raises. One inside another is part of the outer one."""
        with self._lock:
            if self._connection and self._connection.in_transaction:
                yield self._connection
                return
            try:
                with self._begin() as connection:
                    (data_version,) = connection.execute("PRAGMA data_version").fetchone()
                    self.epoch += data_version != self._data_version
                    self._data_version = data_version
                    yield connection
            except BaseException as error:
                self.epoch += 1
                # The other kinds are mistakes in a statement, or a caller's to handle.
                if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
                    self.close()  # the next use checks the file again
                    message = f"Cannot use your saved work in {self.path}: {error}"
                    raise MorelikeError(message) from error
                raise

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
            self.epoch += 1

    def _begin(self) -> sqlite3.Connection:
        """Lock the file. If its collection has been merged into another, go on in that one's."""
        while True:
            if merged_into(self.path.parent):
                self.close()
                self.path = follow(self.path.parent) / self.path.name
            connection = self._connection = self._connection or self._connect()
            connection.execute("BEGIN IMMEDIATE")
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
            if not version_of(connection):
                self.path.chmod(0o600)
            if migrate(connection, self.path, MIGRATIONS) > len(MIGRATIONS):
                raise NewerIndex(self.path.parent)
        except BaseException:
            connection.close()
            raise
        return connection
