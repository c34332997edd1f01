"""The search under way, the albums and the history of one collection."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from ...features.errors import MorelikeError
from ..library.reading.removal import Removal
from ..text import counted
from . import history
from .albums import Albums, NoSuchAlbum
from .codec import MARK_FIELDS, SearchCodec, as_text, stored_marks
from .database import checked_name, work_file
from .examples import PhotoOrPicture
from .follow import Changes
from .photo_source import PhotoSource
from .schema import SEARCH_TABLES
from .search import Mark, Search
from .under_way import SearchWriter, UnderWay, read_under_way

Key = TypeVar("Key", str, int)

_AT_STAKE = (
    ("SELECT count(*) FROM saved", "album", "albums"),
    (
        """SELECT json_array_length(search, '$.like') + json_array_length(search, '$.unlike')
        FROM rounds WHERE position > (SELECT max(position) - 2 FROM rounds)
        ORDER BY 1 DESC LIMIT 1""",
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
        self._collection = collection
        self._file = work_file(collection.index_folder)
        self._codec = SearchCodec(collection, self._file)
        self._writer = self.writer(UnderWay())
        self.albums = Albums(self, collection)

    @property
    def repair_notice(self) -> str:
        """What to tell the user if the file was found damaged; otherwise empty."""
        return self._file.repair_notice

    @property
    def origin(self) -> str:
        """The collection in whose file the last read or write was. A merge changes it."""
        return self._file.path.parent.name

    def version(self) -> tuple[int, int]:
        """Changes whenever the saved work does, by any process."""
        with self.reading() as connection:
            return self._file.epoch, connection.total_changes

    def after_merge(self, origin: str, kind: Literal["saved", "query"], old: Key) -> Key | None:
        """The name of a saved search, or id of a study's query, that was read from `origin`."""
        with self.reading() as connection:
            if origin == self.origin:
                return old
            query = "SELECT new FROM merged WHERE (origin, kind, old) = (?, ?, ?)"
            row = connection.execute(query, (origin, kind, old)).fetchone()
        return row and row[0]

    def close(self) -> None:
        self._file.close()

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._file.transaction()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._file.reading()

    @contextmanager
    def deleting(self) -> Iterator[sqlite3.Connection]:
        """A transaction whose deleted rows leave nothing behind, in the file or in a backup."""
        with self.transaction() as connection:
            yield connection
            self.drop_unused()
            connection.execute(
                "DELETE FROM merged WHERE kind = 'saved' AND new NOT IN (SELECT name FROM saved) "
                "OR kind = 'query' AND new NOT IN (SELECT id FROM study_queries)"
            )
            self._file.delete_copies()  # before the commit, so that a kill cannot skip it
        self._file.vacuum()

    def encode(self, search: Search) -> str:
        """The stored form. Put it in its table within the same transaction."""
        return self._codec.encode(search)

    def decode(self, text: str) -> Search:
        """Photos are looked up afresh. One that is gone comes back as a Picture."""
        return self._codec.decoder([text])()[0]

    def drop_unused(self) -> None:
        """Erase our copies of the examples that no search holds any more."""
        self._codec.examples.drop_unused()

    def examples_now(self, examples: Iterable[PhotoOrPicture]) -> list[PhotoOrPicture | None]:
        """Each as it is now: moved, edited, a Picture if it is gone, or None if it was erased."""
        return self._codec.examples.now(examples)

    def folder_now(self, folder: Path) -> Path | None:
        """Where the folder of a search's filter is now, or None if it was erased."""
        return self._codec.folders.now(folder, renew=True)

    def follow(self) -> None:
        """Note where the photos are now, so that a rebuilt catalogue finds them too."""
        if self._file.exists():
            self._apply(self._changes(None))

    def erase(self, folder: Path, only_missing: bool = False) -> None:
        """Erase every trace of a folder's photos. The index must still have them."""
        self._apply(self._changes(folder, only_missing))

    def lost_with(self, folder: Path, only_missing: bool = False) -> list[str]:
        """What `remove_root` would erase or, with `only_missing`, what `confirm_deleted` would."""
        return self._changes(folder, only_missing).losses() if self._file.exists() else []

    def at_stake(self) -> list[str]:
        """What forgetting the collection would lose, as in "3 albums"."""
        if not self._file.exists():
            return []
        try:
            with self.reading() as connection:
                counts = [connection.execute(query).fetchone() for query, _, _ in _AT_STAKE]
        except MorelikeError:
            return ["saved work that cannot be read"]
        return [
            counted(row[0], one, many)
            for row, (_, one, many) in zip(counts, _AT_STAKE, strict=True)
            if row and row[0]
        ]

    def under_way(self) -> UnderWay:
        return read_under_way(self._file, self._codec)

    def writer(self, begun_with: UnderWay) -> SearchWriter:
        """For a window: each needs its own, so that none overwrites another's marks."""
        return SearchWriter(self._file, self._codec, begun_with.seen)

    def save_current(self, rounds: Sequence[Search]) -> None:
        """Keep the rounds so far, the last with the pending marks.

        Marks that another program has saved since `current` was read go into the history.
        """
        self._writer.save(UnderWay(rounds, len(rounds) - 2))

    def current(self) -> list[Search]:
        stored = self.under_way()
        self._writer.note_read(stored)
        return list(stored.searches)

    def save(self, name: str, search: Search, remember_replaced: bool = False) -> None:
        """Save under a name, in place of any search that has it. Photos that were added stay."""
        name, view = checked_name(name), self._collection.whereabouts().view
        with self.transaction() as connection:
            text, replaced = self.encode(search), self._saved_text(connection, name)
            if remember_replaced and replaced and not stored_marks(replaced) <= stored_marks(text):
                history.add(connection, replaced)
            connection.execute(
                "INSERT INTO saved VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET search = ?2",
                (name, text, view.epoch, len(view.files.live)),
            )
            self.drop_unused()

    def mark_saved(self, name: str, changes: Mapping[PhotoOrPicture | str, Mark]) -> None:
        """Change these marks of a saved search, if it is still there. A string is a phrase."""
        with self.transaction() as connection:
            if (text := self._saved_text(connection, name)) is None:
                return
            stored = json.loads(text)
            marks = {each: field for field in MARK_FIELDS for each in stored.get(field) or ()}
            for example, mark in changes.items():
                is_phrase = isinstance(example, str)
                for key in [example] if is_phrase else self._codec.examples.ids([example]):
                    marks.pop(key, None)
                    if mark is not None:
                        fields = ("unlike_text", "text") if is_phrase else ("unlike", "like")
                        marks[key] = fields[mark]
            stored |= {field: [k for k in marks if marks[k] == field] for field in MARK_FIELDS}
            update = "UPDATE saved SET search = ? WHERE name = ?"
            connection.execute(update, (as_text(stored), name))
            if None in changes.values():
                self.drop_unused()

    def saved(self) -> dict[str, Search]:
        return dict(self._load("SELECT name, search FROM saved ORDER BY name COLLATE NOCASE"))

    def saved_names(self) -> list[str]:
        with self.reading() as connection:
            return [name for (name,) in connection.execute("SELECT name FROM saved")]

    def saved_search(self, name: str) -> Search:
        if not (found := self._load("SELECT name, search FROM saved WHERE name = ?", name)):
            raise NoSuchAlbum(name)
        return found[0][1]

    def rename(self, name: str, new_name: str) -> None:
        names = checked_name(new_name), name
        with self.transaction() as connection:
            try:
                query = "UPDATE saved SET name = ? WHERE name = ?"
                renamed = connection.execute(query, names).rowcount
            except sqlite3.IntegrityError:
                raise MorelikeError(f'There is already an album called "{names[0]}"') from None
            if not renamed:
                raise NoSuchAlbum(name)
            connection.execute("UPDATE under_way SET saved = ? WHERE saved = ?", names)
            connection.execute("UPDATE merged SET new = ? WHERE kind = 'saved' AND new = ?", names)
            connection.execute("UPDATE album_photos SET album = ? WHERE album = ?", names)
            _rename_in_filters(connection, *names)

    def delete(self, name: str) -> None:
        with self.deleting() as connection:
            connection.execute("DELETE FROM saved WHERE name = ?", (name,))
            connection.execute("UPDATE under_way SET saved = NULL WHERE saved = ?", (name,))
            connection.execute("DELETE FROM album_photos WHERE album = ?", (name,))
            _rename_in_filters(connection, None, name)

    def remember(self, search: Search, unless_on_top: bool = False) -> None:
        """Put a search at the top of the history, or only if the entry there lacks a mark of it."""
        add = history.add_unless_on_top if unless_on_top else history.add
        with self.transaction() as connection:
            add(connection, self.encode(search))
            self.drop_unused()

    def history(self) -> list[tuple[datetime, Search]]:
        """Newest first."""
        rows = self._load("SELECT made, search FROM history ORDER BY id DESC")
        return [(datetime.fromisoformat(made), search) for made, search in rows]

    def clear_history(self) -> None:
        with self.deleting() as connection:
            connection.execute("DELETE FROM history")

    def _changes(self, removed: Path | None, only_missing: bool = False) -> Changes:
        removal = None
        if removed is not None:
            view = self._collection.whereabouts().view
            removal = Removal(view, Path(removed).expanduser().absolute(), only_missing)
        return Changes(self._collection, self._file, self._codec, removal)

    def _apply(self, changes: Changes) -> None:
        with self.deleting() if changes.erases else nullcontext():
            changes.apply()

    def _saved_text(self, connection: sqlite3.Connection, name: str) -> str | None:
        row = connection.execute("SELECT search FROM saved WHERE name = ?", (name,)).fetchone()
        return row and row[0]

    def _load(self, query: str, *values: str) -> list[tuple[str, Search]]:
        with self.reading() as connection:
            rows = connection.execute(query, values).fetchall()
            decode = self._codec.decoder([text for _, text in rows])
        return [(key, search) for (key, _), search in zip(rows, decode(), strict=True)]


def _rename_in_filters(db: sqlite3.Connection, new_name: str | None, name: str) -> None:
    for table in SEARCH_TABLES:
        for field in ("$.where.album", "$.where.not_album"):
            db.execute(
                f"UPDATE {table} SET search = json_set(search, ?1, ?2) "
                "WHERE json_extract(search, ?1) = ?3",
                (field, new_name, name),
            )
