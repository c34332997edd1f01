"""Searches to rows and back. An example is stored once, however many searches hold it."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from ...features.errors import MorelikeError
from ..photos import Photo, PhotoRef, Picture
from .database import WorkFile
from .photo_source import PhotoSource
from .schema import USED_EXAMPLES
from .search import Search
from .settings import from_settings, to_settings

Resolved = dict[int, Photo | Picture | None]


class SearchCodec:
    """The stored form is JSON that names rows of the table `examples`."""

    def __init__(self, collection: PhotoSource, file: WorkFile) -> None:
        self._collection = collection
        self._file = file
        self._ids: dict[object, int] = {}
        self._epoch = file.epoch
        # A photo that is missing today may be back tomorrow, so its stand-in is saved as the photo.
        self._stands_for: dict[Picture, str] = {}

    def encode(self, search: Search) -> str:
        with self._file.transaction() as connection:
            if self._epoch != self._file.epoch:
                self._ids, self._epoch = {}, self._file.epoch
            stored = to_settings(search) | {
                "like": [self._id(connection, example) for example in search.like],
                "unlike": [self._id(connection, example) for example in search.unlike],
                "subfolder": self._subfolder(search),
            }
        return json.dumps(stored, separators=(",", ":"))

    def decode(self, text: str, resolved: Resolved) -> Search:
        """`resolved` keeps the examples looked up, for the next search of the same batch."""
        stored = json.loads(text)
        with self._file.transaction() as connection:
            for id in {*stored["like"], *stored["unlike"]} - resolved.keys():
                resolved[id] = self._example(connection, id)
        like, unlike = (
            dict.fromkeys(example for id in stored[side] if (example := resolved[id]))
            for side in ("like", "unlike")
        )
        return self._relocated(from_settings(stored, like, unlike), stored["subfolder"])

    def drop_unused(self) -> None:
        with self._file.transaction() as connection:
            before = connection.total_changes
            connection.execute(f"DELETE FROM examples WHERE id NOT IN ({USED_EXAMPLES})")
            self._file.epoch += connection.total_changes != before

    def _id(self, connection: sqlite3.Connection, example: Photo | Picture) -> int:
        is_photo = isinstance(example, Photo)
        key = (example, example.fingerprint, example.relative) if is_photo else example
        if key not in self._ids:
            identity = self._identity(example)
            row = connection.execute(
                "SELECT id FROM examples WHERE identity = ?", (identity,)
            ).fetchone()
            row = row or connection.execute(
                "INSERT INTO examples (identity, thumbnail) VALUES (?, ?) RETURNING id",
                (identity, self._thumbnail(example)),
            ).fetchone()  # fmt: skip
            self._ids[key] = row[0]
        return self._ids[key]

    def _identity(self, example: Photo | Picture) -> str:
        if isinstance(example, Photo):
            return json.dumps({"photo": astuple(example.ref)})
        digest = xxh3_128_hexdigest(example.thumbnail)
        return self._stands_for.get(example) or json.dumps({"name": example.name, "hash": digest})

    def _thumbnail(self, example: Photo | Picture) -> bytes | None:
        if isinstance(example, Picture):
            return example.thumbnail
        with suppress(MorelikeError):  # a damaged thumbnail store must not cost the mark
            return self._collection.thumbnail_bytes(example)
        return None

    def _example(self, connection: sqlite3.Connection, id: int) -> Photo | Picture | None:
        row = connection.execute("SELECT identity FROM examples WHERE id = ?", (id,)).fetchone()
        if row is None:
            return None
        identity = json.loads(row[0])
        ref = PhotoRef(*identity["photo"]) if "photo" in identity else None
        if ref and (photo := self._collection.find(ref)):
            return photo
        query = "SELECT thumbnail FROM examples WHERE id = ?"
        (thumbnail,) = connection.execute(query, (id,)).fetchone()
        if thumbnail is None:
            return None
        picture = Picture(thumbnail, ref.relative.rpartition("/")[2] if ref else identity["name"])
        if ref:
            self._stands_for[picture] = row[0]
        return picture

    def _subfolder(self, search: Search) -> str | None:
        """The filter's folder within its root, so that it survives moving the collection."""
        folder = search.where.folder if search.where else None
        root = self._root_of(folder) if folder else None
        return folder.relative_to(root).as_posix() if folder and root else None

    def _relocated(self, search: Search, subfolder: str | None) -> Search:
        where = search.where
        if subfolder and where and where.folder and not self._root_of(where.folder):
            places = [root / subfolder for root in self._collection.roots]
            if len(present := [place for place in places if place.is_dir()]) == 1:
                return replace(search, where=replace(where, folder=present[0]))
        return search

    def _root_of(self, folder: Path) -> Path | None:
        return next((root for root in self._collection.roots if folder.is_relative_to(root)), None)
