"""Searches to their stored form and back: JSON that names rows of the table `examples`."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..migrations import Fields
from .database import WorkFile
from .examples import ExampleRows
from .filter_folders import FilterFolders, place_of, with_place
from .photo_source import PhotoSource
from .schema import SEARCH_TABLES
from .search import Search
from .settings import from_settings, to_settings

SIDES = ("like", "unlike")
MARK_FIELDS = (*SIDES, "text", "unlike_text")
StoredMarks = frozenset[tuple[str, int | str]]


class SearchCodec:
    def __init__(self, collection: PhotoSource, file: WorkFile) -> None:
        self.examples = ExampleRows(collection, file)
        self.folders = FilterFolders(collection, file)

    def encode(self, search: Search) -> str:
        stored = to_settings(search) | {
            "like": self.examples.ids(search.like),
            "unlike": self.examples.ids(search.unlike),
            "subfolder": None,
        }
        if search.where and search.where.folder:
            stored = with_place(stored, self.folders.place(search.where.folder))
        return as_text(stored)

    def decoder(self, texts: Sequence[str]) -> Callable[[], list[Search]]:
        """Call this while reading the rows, and its result after: that asks the slower index."""
        batch = [json.loads(text) for text in texts]
        ids = {id for stored in batch for side in SIDES for id in stored[side]}
        identities = self.examples.identities(ids)

        @cache
        def folder_now(place: str) -> Path | None:
            fields = json.loads(place)
            return self.folders.now(Path(fields["folder"]), fields)

        def decode() -> list[Search]:
            found, searches = self.examples.resolve(identities), []
            for stored in batch:
                like, unlike = (
                    dict.fromkeys(found[id] for id in stored[side] if id in found) for side in SIDES
                )
                search = from_settings(stored, like, unlike)
                if search.where and search.where.folder:
                    folder = folder_now(as_text(place_of(stored)))
                    search = replace(search, where=replace(search.where, folder=folder) or None)
                searches.append(search)
            return searches

        return decode


def as_text(stored: Fields) -> str:
    return json.dumps(stored, separators=(",", ":"))


def stored_searches(connection: sqlite3.Connection) -> Iterator[tuple[str, int, Fields]]:
    """Every stored search, after its table and its rowid."""
    for table in SEARCH_TABLES:
        for row, text in connection.execute(f"SELECT rowid, search FROM {table}").fetchall():
            yield table, row, json.loads(text)


def rewrite_search(connection: sqlite3.Connection, table: str, row: int, stored: Fields) -> None:
    connection.execute(f"UPDATE {table} SET search = ? WHERE rowid = ?", (as_text(stored), row))


def stored_marks(text: str) -> StoredMarks:
    """The marks of a stored search, as a set that compares with another's."""
    stored = json.loads(text)
    return frozenset((name, each) for name in MARK_FIELDS for each in stored.get(name) or ())
