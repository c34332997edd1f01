"""Examples to rows of the table `examples`, and back. Each is stored once, with its thumbnail."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Self

from xxhash import xxh3_128_hexdigest

from ...features.errors import MorelikeError
from ..photos import Box, Photo, PhotoRef, Picture
from .database import WorkFile
from .erased import EXAMPLE_ROWS, Erased
from .photo_source import PhotoSource
from .schema import USED_EXAMPLES

PhotoOrPicture = Photo | Picture


@dataclass(frozen=True)
class Identity:
    """What tells one example from another. A new field of `Picture` needs one here."""

    source: PhotoRef | Path | None  # the photo itself, or what the picture was made from
    name: str = ""  # of a picture
    digest: str = ""  # of a picture's thumbnail
    box: Box | None = None

    @property
    def is_photo(self) -> bool:
        return not self.digest

    @property
    def ref(self) -> PhotoRef | None:
        return self.source if isinstance(self.source, PhotoRef) else None

    @classmethod
    def of(cls, example: PhotoOrPicture) -> Self:
        if isinstance(example, Photo):
            return cls(example.ref)
        return cls(
            example.source,
            example.name,
            xxh3_128_hexdigest(example.thumbnail + example.whole),
            example.box,
        )

    def picture(self, thumbnail: bytes, whole: bytes) -> Picture:
        name = self.ref.relative.rpartition("/")[2] if self.is_photo and self.ref else self.name
        return Picture(thumbnail, name, self.source, self.box, whole)

    @classmethod
    def read(cls, text: str) -> Self:
        fields = json.loads(text)
        ref, file = fields.get("photo") or fields.get("source"), fields.get("file")
        source = PhotoRef(*ref) if ref else Path(file) if file else None
        box = tuple(fields["box"]) if "box" in fields else None
        return cls(source, fields.get("name", ""), fields.get("hash", ""), box)

    @property
    def text(self) -> str:
        fields: dict[str, object] = {}
        if not self.is_photo:
            fields |= {"name": self.name, "hash": self.digest}
        if self.box:
            fields["box"] = self.box
        if self.ref:
            fields["photo" if self.is_photo else "source"] = astuple(self.ref)
        elif self.source:
            fields["file"] = str(self.source)
        return json.dumps(fields)


class ExampleRows:
    def __init__(self, collection: PhotoSource, file: WorkFile) -> None:
        self._collection, self._file = collection, file
        self._ids: dict[object, int] = {}  # these hold for one epoch of the file
        self._epoch = file.epoch
        self._pictures: dict[tuple[Path, Identity], int] = {}  # each one's last row, by file
        # A photo that is missing today may be back tomorrow, so its stand-in is saved as the photo.
        self._stand_ins: set[Picture] = set()

    def ids(self, examples: Iterable[PhotoOrPicture]) -> list[int]:
        """Rows are added as needed. An example whose photo was erased gets none."""
        with self._file.transaction() as connection:
            if self._epoch != self._file.epoch:
                self._ids, self._epoch = {}, self._file.epoch
            ids, erased = [], None
            for each in examples:
                is_photo = isinstance(each, Photo)
                key = (each, each.fingerprint, each.relative) if is_photo else (each, each.source)
                if not (id := self._ids.get(key)):
                    erased = erased or Erased(connection)
                    if not (id := self._row(connection, each, erased)):
                        continue
                    self._ids[key] = id
                ids.append(id)
            return ids

    def identities(self, ids: Iterable[int]) -> dict[int, Identity]:
        query = "SELECT id, identity FROM examples WHERE id IN (SELECT value FROM json_each(?))"
        with self._file.reading() as connection:
            rows = connection.execute(query, (json.dumps(list(ids)),)).fetchall()
        return {id: Identity.read(text) for id, text in rows}

    def resolve(self, identities: Mapping[int, Identity]) -> dict[int, PhotoOrPicture]:
        """Photos are looked up afresh. One that is gone comes back as a picture."""
        photos = self._find(each for each in identities.values() if each.is_photo)
        resolved: dict[int, PhotoOrPicture] = {}
        for id, identity in identities.items():
            if identity.is_photo and (photo := photos[identity.source]):
                resolved[id] = photo
            elif pixels := self._stored_pixels("id", id):
                resolved[id] = self._picture(identity, *pixels)
                self._pictures[self._file.path, identity] = id
        return resolved

    def now(self, examples: Iterable[PhotoOrPicture]) -> list[PhotoOrPicture | None]:
        """Each example as it is now, or None if it was erased. Nothing is written."""
        pairs = [(each, self._identity(each)) for each in examples]
        photos = self._find(identity for _, identity in pairs)
        with self._file.reading() as connection:
            erased = Erased(connection)

        def now(example: PhotoOrPicture, identity: Identity) -> PhotoOrPicture | None:
            if photo := photos.get(identity.source):
                if identity.is_photo or isinstance(example, Photo):
                    return photo
                return replace(example, source=photo.ref)
            if self._was_erased(identity, erased):
                return None
            if isinstance(example, Picture):
                return example
            pixels = self._stored_pixels("identity", identity.text)
            thumbnail = pixels[0] if pixels else self.thumbnail(example)
            return self._picture(identity, thumbnail) if thumbnail else example

        return [now(*pair) for pair in pairs]

    def drop_unused(self) -> None:
        with self._file.transaction() as connection:
            before = connection.total_changes
            connection.execute(f"DELETE FROM examples WHERE id NOT IN ({USED_EXAMPLES})")
            self._file.epoch += connection.total_changes != before

    def thumbnail(self, example: PhotoOrPicture) -> bytes | None:
        if isinstance(example, Picture):
            return example.thumbnail
        with suppress(MorelikeError):  # a damaged thumbnail store must not cost the mark
            return self._collection.thumbnail_bytes(example)
        return None

    def _row(
        self, connection: sqlite3.Connection, example: PhotoOrPicture, erased: Erased
    ) -> int | None:
        select = "SELECT id FROM examples WHERE identity = ?"
        identity = given = self._identity(example)
        if not (row := connection.execute(select, (given.text,)).fetchone()):
            with suppress(MorelikeError):  # an index that cannot be read must not cost the mark
                if photo := self._source_photo(given):  # the caller's path may be an old one
                    identity = replace(given, source=photo.ref)
                    example = photo if given.is_photo else example
            if identity is given and self._was_erased(given, erased):
                return None
            if identity is not given:
                row = connection.execute(select, (identity.text,)).fetchone()
            row = row or connection.execute(
                "INSERT INTO examples (identity, thumbnail, whole) VALUES (?, ?, ?) RETURNING id",
                (identity.text, self.thumbnail(example), getattr(example, "whole", None)),
            ).fetchone()  # fmt: skip
        if not given.is_photo:
            self._pictures[self._file.path, given] = row[0]
        return row[0]

    def _identity(self, example: PhotoOrPicture) -> Identity:
        is_from_photo = isinstance(example, Picture) and isinstance(example.source, PhotoRef)
        if is_from_photo and example in self._stand_ins:
            return Identity(example.source)
        return Identity.of(example)

    def _picture(self, identity: Identity, thumbnail: bytes, whole: bytes | None = None) -> Picture:
        picture = identity.picture(thumbnail, whole or b"")
        if identity.is_photo:
            self._stand_ins.add(picture)
        return picture

    def _find(self, identities: Iterable[Identity]) -> Mapping[object, Photo | None]:
        refs = [identity.ref for identity in identities if identity.ref]
        return {**self._collection.whereabouts().find_all(refs)} if refs else {}

    def _source_photo(self, identity: Identity) -> Photo | None:
        if isinstance(identity.source, Path):
            return self._collection.photo(identity.source)
        return self._find([identity]).get(identity.source)

    def _was_erased(self, identity: Identity, erased: Erased) -> bool:
        if (ref := identity.ref) and erased.has(ref.catalogue, ref.id):
            return True
        return erased.has(EXAMPLE_ROWS, self._pictures.get((self._file.path, identity), 0))

    def _stored_pixels(self, column: str, value: int | str) -> tuple[bytes, bytes | None] | None:
        with self._file.reading() as connection:
            query = (
                f"SELECT thumbnail, whole FROM examples WHERE {column} = ? AND thumbnail NOT NULL"
            )
            return connection.execute(query, (value,)).fetchone()
