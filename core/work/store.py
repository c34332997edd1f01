"""The search under way, the saved searches and the history of one collection."""

import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime

from ...features.errors import MorelikeError
from ..library.manifest import follow
from ..text import counted
from .codec import Resolved, SearchCodec
from .database import WorkFile
from .photo_source import PhotoSource
from .search import Search

HISTORY_LENGTH = 100

_AT_STAKE = (
    ("SELECT count(*) FROM saved", "saved search", "saved searches"),
    (
        """SELECT json_array_length(search, '$.like') + json_array_length(search, '$.unlike')
        FROM rounds ORDER BY position DESC LIMIT 1""",
        "mark in the search under way",
        "marks in the search under way",
    ),
    ("SELECT count(*) FROM history", "search in the history", "searches in the history"),
    ("SELECT count(*) FROM studies", "study", "studies"),
    ("SELECT count(*) FROM judgements", "judgement", "judgements"),
)


class Work:
    """Safe to use from several threads and processes. Each call is on disk when it returns."""

    def __init__(self, collection: PhotoSource) -> None:
        self._file = WorkFile(collection.index_folder / "work.sqlite")
        self._codec = SearchCodec(collection, self._file)
        self._written: list[Search] = []  # the rounds as last saved, which hold for one epoch
        self._written_epoch = -1

    @property
    def repair_notice(self) -> str:
        """What to tell the user if the file was found damaged; otherwise empty."""
        return self._file.repair_notice

    def close(self) -> None:
        self._file.close()

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._file.transaction()

    def encode(self, search: Search) -> str:
        """The stored form. Put it in its table within the same transaction."""
        return self._codec.encode(search)

    def decode(self, text: str) -> Search:
        """Photos are looked up afresh. One that is gone comes back as a Picture."""
        return self._codec.decode(text, {})

    def drop_unused(self) -> None:
        """Erase our copies of the examples that no search holds any more."""
        self._codec.drop_unused()

    def at_stake(self) -> list[str]:
        """What forgetting the collection would lose, as in "3 saved searches"."""
        if not (follow(self._file.path.parent) / self._file.path.name).exists():
            return []
        try:
            with self.transaction() as connection:
                counts = [connection.execute(query).fetchone() for query, _, _ in _AT_STAKE]
        except MorelikeError:
            return ["saved work that cannot be read"]
        return [
            counted(row[0], one, many)
            for row, (_, one, many) in zip(counts, _AT_STAKE, strict=True)
            if row and row[0]
        ]

    def save_current(self, rounds: Sequence[Search]) -> None:
        """Keep the rounds so far, the last with the pending marks. Only changes are written."""
        with self.transaction() as connection:
            written = self._written if self._written_epoch == self._file.epoch else []
            for position, search in enumerate(rounds):
                if position >= len(written) or written[position] is not search:
                    row = position, self.encode(search)
                    connection.execute("INSERT OR REPLACE INTO rounds VALUES (?, ?)", row)
            dropped = connection.execute("DELETE FROM rounds WHERE position >= ?", (len(rounds),))
            if dropped.rowcount:
                self.drop_unused()
            self._written, self._written_epoch = list(rounds), self._file.epoch

    def current(self) -> list[Search]:
        query = "SELECT position, search FROM rounds ORDER BY position"
        return [search for _, search in self._load(query)]

    def save(self, name: str, search: Search) -> None:
        """Save under a name, in place of any search that has it."""
        name = checked_name(name)
        with self.transaction() as connection:
            row = name, self.encode(search)
            connection.execute("INSERT OR REPLACE INTO saved VALUES (?, ?)", row)
            self.drop_unused()

    def saved(self) -> dict[str, Search]:
        return dict(self._load("SELECT name, search FROM saved ORDER BY name COLLATE NOCASE"))

    def rename(self, name: str, new_name: str) -> None:
        new_name = checked_name(new_name)
        with self.transaction() as connection:
            try:
                query = "UPDATE saved SET name = ? WHERE name = ?"
                renamed = connection.execute(query, (new_name, name)).rowcount
            except sqlite3.IntegrityError:
                raise MorelikeError(f'There is already a search called "{new_name}"') from None
            if not renamed:
                raise MorelikeError(f'There is no search called "{name}"')

    def delete(self, name: str) -> None:
        with self.transaction() as connection:
            connection.execute("DELETE FROM saved WHERE name = ?", (name,))
            self.drop_unused()

    def remember(self, search: Search) -> None:
        """Put a search at the top of the history."""
        if search.is_empty:
            return
        with self.transaction() as connection:
            text = self.encode(search)
            connection.execute("DELETE FROM history WHERE search = ?", (text,))
            row = datetime.now().isoformat(timespec="seconds"), text
            connection.execute("INSERT INTO history (made, search) VALUES (?, ?)", row)
            oldest = "SELECT id FROM history ORDER BY id DESC LIMIT -1 OFFSET ?"
            connection.execute(f"DELETE FROM history WHERE id IN ({oldest})", (HISTORY_LENGTH,))
            self.drop_unused()

    def history(self) -> list[tuple[datetime, Search]]:
        """Newest first."""
        rows = self._load("SELECT made, search FROM history ORDER BY id DESC")
        return [(datetime.fromisoformat(made), search) for made, search in rows]

    def clear_history(self) -> None:
        with self.transaction() as connection:
            connection.execute("DELETE FROM history")
            self.drop_unused()

    def _load(self, query: str) -> list[tuple[str, Search]]:
        resolved: Resolved = {}
        with self.transaction() as connection:
            rows = connection.execute(query).fetchall()
            return [(key, self._codec.decode(text, resolved)) for key, text in rows]


def checked_name(name: str) -> str:
    # A name made from a file's may hold bytes that are not UTF-8, which SQLite would refuse.
    name = name.encode(errors="replace").decode().strip()
    if not name:
        raise MorelikeError("This needs a name")
    return name
