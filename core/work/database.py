"""The SQLite file of the user's work: its schema, its migrations and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...features.errors import MorelikeError
from ..library.errors import NewerIndex

# In order, and never edited once released. The file's version is how many it has had.
MIGRATIONS: dict[str, str] = {
    "searches and studies": """
        CREATE TABLE examples (
            id INTEGER PRIMARY KEY AUTOINCREMENT, identity TEXT NOT NULL UNIQUE, thumbnail BLOB
        );
        CREATE TABLE rounds (position INTEGER PRIMARY KEY, search TEXT NOT NULL);
        CREATE TABLE saved (name TEXT PRIMARY KEY, search TEXT NOT NULL);
        CREATE TABLE history (id INTEGER PRIMARY KEY, made TEXT NOT NULL, search TEXT NOT NULL);
        CREATE TABLE studies (
            id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, depth INTEGER NOT NULL,
            methods TEXT NOT NULL
        );
        CREATE TABLE study_queries (
            id INTEGER PRIMARY KEY, study INTEGER NOT NULL, name TEXT NOT NULL,
            search TEXT NOT NULL, runs TEXT NOT NULL, UNIQUE (study, name)
        );
        CREATE TABLE judgements (
            query INTEGER NOT NULL, photo TEXT NOT NULL, relevant INTEGER NOT NULL,
            PRIMARY KEY (query, photo)
        )
    """,
}
_WAIT_SECONDS = 30


class WorkFile:
    """One connection, opened on first use and shared by the threads in turn.

    It keeps SQLite's rollback journal, which also works on a network share.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.epoch = 0  # grows whenever rows that we knew of may have changed behind our back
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
                connection = self._connection = self._connection or self._connect()
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    (data_version,) = connection.execute("PRAGMA data_version").fetchone()
                    self.epoch += data_version != self._data_version
                    self._data_version = data_version
                    yield connection
            except BaseException as error:
                self.epoch += 1
                # The other kinds are mistakes in a statement, or a caller's to handle.
                if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
                    message = f"Cannot use your saved work in {self.path}: {error}"
                    raise MorelikeError(message) from error
                raise

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
            self.epoch += 1

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA secure_delete = ON")  # it holds thumbnails
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise NewerIndex(self.path.parent)
        if version == len(MIGRATIONS):
            return
        self.path.chmod(0o600)
        if version:
            self._back_up(self.path.with_suffix(f".version-{version}"))
        for script in list(MIGRATIONS.values())[version:]:
            for statement in script.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _back_up(self, copy: Path) -> None:
        copy.touch(0o600)
        with closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(copy)) as to:
            source.backup(to)
