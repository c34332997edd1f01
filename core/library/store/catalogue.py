"""Connections to the SQLite catalogue, and telling its damage from other faults.

It uses a rollback journal, not WAL: that works on network shares, can be read on a full disk,
and leaves no erased path behind in a log.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from os import fsencode
from pathlib import Path, PurePath
from urllib.parse import quote
from zlib import crc32

from ...disk import draft_beside, stamp
from ...migrations import version_of
from ..errors import CannotRead, CannotWrite, Damaged, Merged, NewerIndex
from ..manifest import merged_into
from .schema import STEPS

FILE = "catalogue.sqlite"
_STAMP_FILE = "catalogue.stamp"
_CORRUPTION = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


def sqlite_uri(path: PurePath) -> str:
    """Unlike `as_uri`, this leaves the host empty for a Windows share, as SQLite requires."""
    text = path.as_posix()
    return "file://" + quote(fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")


def connect(folder: Path) -> sqlite3.Connection:
    address = sqlite_uri(folder / FILE) + "?mode=rw"
    return sqlite3.connect(
        address, uri=True, timeout=120, isolation_level="IMMEDIATE", check_same_thread=False
    )


def seal(db: sqlite3.Connection) -> None:
    """Record a digest of the schema and the small tables. The large ones have theirs in `pages`."""
    db.execute("UPDATE state SET digest = ?", (_digest(db, len(STEPS)),))


def is_sealed(db: sqlite3.Connection) -> bool:
    """Whether the recorded digest still holds. This works on a catalogue of any version."""
    try:
        return db.execute("SELECT digest FROM state").fetchall() == [(_digest(db, version_of(db)),)]
    except sqlite3.Error as error:
        # Every commit has run these queries, so here "no such table" is no bug of ours.
        if _code(error) == sqlite3.SQLITE_ERROR or _is_corruption(error):
            return False
        raise
    except UnicodeDecodeError:  # SQLite's message quotes a garbled schema
        return False


def _digest(db: sqlite3.Connection, version: int) -> int:
    tables = ("formats", "segments", "matrices", "sqlite_sequence", "sqlite_master")
    queries = ["SELECT epoch, generation, rows FROM state"]
    queries += [f"SELECT * FROM {table}" for table in tables]
    return crc32(repr([db.execute(query).fetchall() for query in queries]).encode(), version - 1)


def rewrite(folder: Path, db: sqlite3.Connection) -> None:
    """Drop the stale copies of deleted rows, which `secure_delete` misses after a page is split.

    A plain VACUUM would break the seal until the next commit, so a sealed copy is written back.
    """
    draft, trusted = draft_beside(folder / FILE), is_trusted(folder)
    try:
        with suppress(OSError, sqlite3.OperationalError):  # erasing must work on a full disk
            draft.touch(0o600)
            db.execute("VACUUM INTO CAST(? AS TEXT)", (fsencode(draft),))
            with closing(sqlite3.connect(draft)) as copy:
                with copy:
                    seal(copy)
                copy.backup(db)
            if trusted:
                trust(folder)
    finally:
        draft.unlink(missing_ok=True)


def is_older(folder: Path) -> bool:
    """Whether it needs migrating."""
    with reading(folder) as db:
        return version_of(db) < len(STEPS)


def refuse_newer(folder: Path) -> None:
    with suppress(Damaged), reading(folder) as db:
        if version_of(db) > len(STEPS):
            db.execute("SELECT count(*) FROM sqlite_master")  # fails if the header is just noise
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


def _code(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error that Python raised."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_corruption(error: Exception) -> bool:
    not_utf8 = isinstance(error, sqlite3.OperationalError) and not _code(error)
    return not_utf8 or _code(error) in _CORRUPTION


def _is_damage(folder: Path, error: Exception) -> bool:
    if _code(error) == sqlite3.SQLITE_CANTOPEN:  # also what running out of descriptors gives
        return stamp(folder / FILE) == "missing"
    if _code(error) == sqlite3.SQLITE_ERROR or isinstance(error, UnicodeDecodeError):
        with closing(connect(folder)) as db:  # a garbled schema, or else a bug of ours
            return not is_sealed(db)
    return _is_corruption(error)


@contextmanager
def _translating_errors(folder: Path, failure: type[CannotRead | CannotWrite]) -> Iterator[None]:
    """Turn damage and faults of the environment into messages, and leave our bugs as they are."""
    try:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if not _is_damage(folder, error):
                raise
            if merged_into(folder):
                raise Merged from error
            distrust(folder)
            raise Damaged("catalogue") from error
    except (OSError, sqlite3.OperationalError) as error:
        if _code(error) == sqlite3.SQLITE_ERROR:
            raise
        raise failure(folder, error) from error


@contextmanager
def writing_errors(folder: Path) -> Iterator[None]:
    with _translating_errors(folder, CannotWrite):
        yield


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent read. A connection costs 0.2 ms, and no thread waits for another's."""
    with _translating_errors(folder, CannotRead), closing(connect(folder)) as db:
        db.execute("BEGIN DEFERRED")
        yield db
