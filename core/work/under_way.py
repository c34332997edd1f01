"""The search under way. The file has one; a window that replaces another's keeps that one too."""

import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from . import history
from .codec import SearchCodec, StoredMarks, stored_marks
from .database import WorkFile
from .search import Search

T = TypeVar("T")


@dataclass(frozen=True)
class UnderWay:
    searches: Sequence[Search] = ()  # the rounds, and then the search with its pending marks
    shown: int = -1  # the position of the round shown
    saved: str | None = None  # the saved search that new marks go into
    seen: StoredMarks = frozenset()  # as read, so that marks added by others can be told apart


@dataclass(frozen=True)
class _Rows:
    texts: list[str]
    writer: str
    shown: int
    saved: str | None

    @classmethod
    def read(cls, connection: sqlite3.Connection) -> "_Rows":
        rows = connection.execute(
            "SELECT search, writer, shown, saved FROM (SELECT 1) "
            "LEFT JOIN under_way LEFT JOIN rounds ORDER BY position"
        ).fetchall()
        texts, (_, writer, shown, saved) = [text for text, *_ in rows if text], rows[0]
        last = len(texts) - 2
        return cls(texts, writer or "", last if shown is None else min(max(shown, 0), last), saved)

    @property
    def latest(self) -> list[str]:
        return latest_searches(self.texts, self.shown)

    @property
    def marks(self) -> StoredMarks:
        return _marks(self.latest)


def latest_searches(searches: Sequence[T], shown: int) -> list[T]:
    """The pending search, after the last round if an earlier one is shown."""
    return list(searches[-2:] if shown < len(searches) - 2 else searches[-1:])


def _marks(texts: Iterable[str]) -> StoredMarks:
    return frozenset().union(*map(stored_marks, texts))


def read_under_way(file: WorkFile, codec: SearchCodec) -> UnderWay:
    with file.reading() as connection:
        rows = _Rows.read(connection)
        decode = codec.decoder(rows.texts)
    return UnderWay(decode(), rows.shown, rows.saved, rows.marks)


class SearchWriter:
    """One window's means to save its search. `seen` is from the `UnderWay` that it began with."""

    def __init__(self, file: WorkFile, codec: SearchCodec, seen: StoredMarks) -> None:
        self._file, self._codec, self._seen = file, codec, seen
        self._seen_in = file.path  # a merge leads to another file, with other ids
        self._name = secrets.token_hex(8)
        self._written: list[Search] = []  # as last saved; the file has them for one epoch
        self._epoch = -1
        self._latest = 0  # how many of them, from the end, hold the latest marks

    def note_read(self, stored: UnderWay) -> None:
        self._seen, self._seen_in = stored.seen, self._file.path

    def save(self, state: UnderWay) -> None:
        """Only changes are written."""
        with self._file.transaction() as connection:
            if self._seen_in != self._file.path:
                self._seen, self._seen_in = frozenset(), self._file.path
            before = _Rows.read(connection)
            is_ours = before.writer == self._name
            if not is_ours and not self._take_place_of(connection, before, state):
                return
            written = self._written if is_ours and self._epoch == self._file.epoch else []
            texts = []
            for position, search in enumerate(state.searches):
                if position >= len(written) or written[position] is not search:
                    row = position, self._codec.encode(search)
                    connection.execute("INSERT OR REPLACE INTO rounds VALUES (?, ?)", row)
                    texts.append(row[1])
                else:
                    texts.append(before.texts[position])
            count = len(state.searches)
            if count < len(before.texts) or not is_ours:
                connection.execute("DELETE FROM rounds WHERE position >= ?", (count,))
            about = self._name, state.shown, state.saved
            if about != (before.writer, before.shown, before.saved):
                connection.execute("INSERT OR REPLACE INTO under_way VALUES (0, ?, ?, ?)", about)
            after = _Rows(texts, self._name, min(max(state.shown, 0), count - 2), state.saved)
            if count < len(before.texts) or not before.marks <= after.marks:
                self._codec.examples.drop_unused()
            epoch = self._file.epoch
        self._written, self._epoch = list(state.searches), epoch
        self._seen, self._latest = after.marks, len(after.latest)

    def _take_place_of(self, connection: sqlite3.Connection, other: _Rows, state: UnderWay) -> bool:
        """Move another's search to the history, unless only it has new marks: then it stays."""
        theirs_are_new = not other.marks <= self._seen
        if theirs_are_new:
            ours = map(self._codec.encode, latest_searches(state.searches, state.shown))
            if state.searches and _marks(ours) == self._seen:
                return False
        connection.execute("DELETE FROM history WHERE writer = ?", (self._name,))
        for text in other.latest if theirs_are_new else ():
            history.add(connection, text, other.writer or None)
        return True

    def is_dropped(self) -> bool:
        """Whether another window has taken the place of our marks, and the history lacks them."""
        if not (seen := self._seen) or not self._written:
            return False
        with self._file.reading() as connection:
            if connection.execute("SELECT writer FROM under_way").fetchone() == (self._name,):
                return False
            ours = "SELECT 1 FROM history WHERE writer = ?"
            if connection.execute(ours, (self._name,)).fetchone():
                return False
            return not seen <= _Rows.read(connection).marks

    def keep_in_history(self) -> None:
        """Put our last save there, without disturbing the other window's search."""
        with self._file.transaction() as connection:
            if not self.is_dropped():
                return
            texts = [self._codec.encode(search) for search in self._written[-self._latest :]]
            for text in texts:
                history.add(connection, text, self._name)
        self._seen = _marks(texts)
