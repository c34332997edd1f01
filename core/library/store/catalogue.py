"""The SQLite catalogue: its schema, its connections, and telling when it needs verifying.

It uses a rollback journal, not WAL: that works on network shares, can be read on a full disk,
and leaves no erased path behind in a log.
"""

import os
import secrets
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from zlib import crc32

from ...disk import stamp
from ..errors import CannotWrite, Damaged, NewerIndex

VERSION = 1
FILE = "catalogue.sqlite"
PAGE_FILES = 1024
_STAMP_FILE = "catalogue.stamp"
_DAMAGE = {
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # such as "no such table"
    sqlite3.SQLITE_CANTOPEN,
}

_SCHEMA = f"""
CREATE TABLE state (
    epoch TEXT NOT NULL,          -- random: names this catalogue, as opposed to a rebuilt one
    generation INTEGER NOT NULL,  -- counts commits
    rows INTEGER NOT NULL,        -- matrix rows handed out, erased ones included
    digest INTEGER NOT NULL       -- of the small tables
);
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root INTEGER NOT NULL,
    path BLOB NOT NULL,           -- within the root, with forward slashes
    digest BLOB,                  -- of its listing, when `files` and `unread` last agreed with it
    volume TEXT,                  -- set where a drive may be attached: roots, mounts and links
    offline INTEGER NOT NULL DEFAULT 0,
    problem TEXT,                 -- why it cannot be listed; empty at the top of an absent drive
    UNIQUE (root, path)
);
CREATE TABLE contents (
    row INTEGER PRIMARY KEY,
    fingerprint BLOB NOT NULL UNIQUE,
    width INTEGER NOT NULL, height INTEGER NOT NULL, format INTEGER NOT NULL,
    taken INTEGER,                -- seconds since 1970 on the camera's clock
    camera TEXT,
    segment INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);
CREATE INDEX contents_by_segment ON contents (segment);
CREATE TABLE formats (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER NOT NULL, name BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,    -- seconds since 1970 on the local clock
    stamp INTEGER NOT NULL,       -- a hash of its size and times; 0 once they have changed
    row INTEGER,                  -- null while it has no readable content
    gone REAL                     -- when it was first missed
);
CREATE INDEX files_by_name ON files (folder, name);
CREATE INDEX files_by_row ON files (row);
CREATE INDEX files_gone ON files (gone) WHERE gone IS NOT NULL;
CREATE INDEX files_left ON files (row, name) WHERE gone IS NOT NULL OR stamp = 0;
CREATE TABLE unread (             -- new, changed and skipped files
    folder INTEGER NOT NULL, name BLOB NOT NULL,
    stamp INTEGER NOT NULL,
    due INTEGER NOT NULL,         -- 0 once its content is known to be at fault
    reason TEXT,
    PRIMARY KEY (folder, name)
) WITHOUT ROWID;
CREATE INDEX unread_skipped ON unread (due) WHERE reason IS NOT NULL;
CREATE TABLE segments (
    id INTEGER PRIMARY KEY, size INTEGER NOT NULL, stamp TEXT NOT NULL,
    stale INTEGER NOT NULL DEFAULT 0  -- holds a thumbnail that must go
);
CREATE TABLE matrices (
    name TEXT PRIMARY KEY, recipe INTEGER NOT NULL, size INTEGER NOT NULL, stem TEXT NOT NULL,
    count INTEGER NOT NULL, checksums TEXT NOT NULL, stamp TEXT NOT NULL
);
CREATE TABLE released (row INTEGER PRIMARY KEY);  -- rows that lost a file, and may need erasing
CREATE TABLE pages (              -- `files` as arrays, so that opening needs no scan
    id INTEGER PRIMARY KEY, generation INTEGER NOT NULL,
    digest INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL
);
CREATE TABLE stale_pages (id INTEGER PRIMARY KEY);
CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
    INSERT OR IGNORE INTO stale_pages VALUES (new.id / {PAGE_FILES});
END;
CREATE TRIGGER file_changed AFTER UPDATE ON files BEGIN
    INSERT OR IGNORE INTO stale_pages VALUES (new.id / {PAGE_FILES});
    INSERT OR IGNORE INTO released SELECT old.row WHERE old.row NOT NULL AND old.row IS NOT new.row;
END;
CREATE TRIGGER file_erased AFTER DELETE ON files BEGIN
    INSERT OR IGNORE INTO stale_pages VALUES (old.id / {PAGE_FILES});
    INSERT OR IGNORE INTO released SELECT old.row WHERE old.row NOT NULL;
END;
"""


def connect(folder: Path) -> sqlite3.Connection:
    address = (folder / FILE).as_uri() + "?mode=rw"
    return sqlite3.connect(
        address, uri=True, timeout=120, isolation_level="IMMEDIATE", check_same_thread=False
    )


def create(folder: Path) -> None:
    """Start an empty catalogue, in place of any that is there."""
    (folder / f"{FILE}-journal").unlink(missing_ok=True)
    (folder / FILE).touch(0o600)
    os.truncate(folder / FILE, 0)  # Windows cannot replace a file that a reader has open
    with closing(connect(folder)) as db:
        db.executescript(
            f"PRAGMA auto_vacuum = FULL; BEGIN; {_SCHEMA} PRAGMA user_version = {VERSION};"
            f"INSERT INTO state VALUES ('{secrets.token_hex(8)}', 0, 0, 0);"
        )
        seal(db)
        db.commit()
    trust(folder)


def seal(db: sqlite3.Connection) -> None:
    """Record a digest of the small tables. The large ones have theirs in `pages`."""
    db.execute("UPDATE state SET digest = ?", (_digest(db),))


def is_sound(db: sqlite3.Connection) -> bool:
    for table in ("folders", "unread"):  # a scan would mend any values that can still be read
        deque(db.execute(f"SELECT * FROM {table}"), maxlen=0)
    return (
        db.execute("PRAGMA user_version").fetchone() == (VERSION,)
        and db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        and db.execute("SELECT digest FROM state").fetchall() == [(_digest(db),)]
    )


def _digest(db: sqlite3.Connection) -> int:
    tables = ("formats", "segments", "matrices", "sqlite_sequence", "sqlite_master")
    queries = ["SELECT epoch, generation, rows FROM state"]
    queries += [f"SELECT * FROM {table}" for table in tables]
    return crc32(repr([db.execute(query).fetchall() for query in queries]).encode())


def refuse_newer(folder: Path) -> None:
    with suppress(sqlite3.DatabaseError), closing(connect(folder)) as db:
        if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            db.execute("SELECT count(*) FROM sqlite_master")  # noise in the header is no version
            raise NewerIndex(folder)


def is_trusted(folder: Path) -> bool:
    """Whether the file is as our last commit left it."""
    with suppress(FileNotFoundError):
        return (folder / _STAMP_FILE).read_bytes() == stamp(folder / FILE).encode()
    return False


def trust(folder: Path) -> None:
    with suppress(OSError):  # without the stamp, the only cost is a verification
        (folder / _STAMP_FILE).touch(0o600)
        (folder / _STAMP_FILE).write_bytes(stamp(folder / FILE).encode())


def distrust(folder: Path) -> None:
    with suppress(OSError):
        (folder / _STAMP_FILE).unlink()


def is_damage(error: sqlite3.Error) -> bool:
    # An error with no code is Python's own, such as text that is not UTF-8.
    code = getattr(error, "sqlite_errorcode", None)
    return code & 0xFF in _DAMAGE if code else isinstance(error, sqlite3.OperationalError)


@contextmanager
def reading_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        distrust(folder)
        raise Damaged("catalogue") from error


@contextmanager
def writing_errors(folder: Path) -> Iterator[None]:
    """Turn faults of the environment into messages, and leave our bugs as they are."""
    try:
        with reading_errors(folder):
            yield
    except (OSError, sqlite3.OperationalError) as error:
        raise CannotWrite(folder, error) from error


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent read. A connection costs 0.2 ms, and no thread waits for another's."""
    with reading_errors(folder), closing(connect(folder)) as db:
        db.execute("BEGIN DEFERRED")
        yield db
