"""One committed state of an index: its arrays, and looking up the photos behind them."""

import json
import os
import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ....features.errors import MorelikeError
from ....features.sets import SETS
from ...photos import Photo, PhotoRef
from ..errors import Damaged
from ..manifest import Manifest
from ..shot_names import version_of
from ..snapshot import Snapshot
from ..store import catalogue
from ..store.file_columns import FileColumns
from ..store.records import from_columns, from_seconds
from ..store.thumbnail_packs import LOCATION_COLUMNS, PackLocation, read_thumbnail

_CACHED_PHOTOS = 30_000
_PHOTOS = """
SELECT files.id, root, path, files.name, fingerprint, width, height, formats.name,
       coalesce(dated, taken), camera, size, offline OR evicted, iif(is_original, taken, NULL),
       rated, tagged
FROM files JOIN folders ON folder = folders.id JOIN contents USING (row)
           JOIN formats ON format = formats.id WHERE """


def _has_date(photo: Photo, text: str) -> bool:
    """A sidecar may have dated the photo since the reference was made."""
    return text in (photo.ref.taken, photo.camera_time.isoformat() if photo.camera_time else "")


def composed(path: str | Path) -> str:
    """An accent is one character on Windows and in most typing, and two as a Mac writes it."""
    return unicodedata.normalize("NFC", os.fspath(path))


@dataclass(eq=False)
class IndexView:
    """The arrays are fixed. Names and dates are fetched when asked for, so they may be newer."""

    folder: Path
    manifest: Manifest
    epoch: str
    generation: int
    files: FileColumns
    snapshot: Snapshot
    format_ids: dict[str, int]
    offline_folders: list[int]
    subsets: dict[Any, Any] = field(default_factory=dict)  # the cache of `subset_of`
    _by_id: dict[int, Photo] = field(default_factory=dict)
    _by_path: dict[Any, Photo] = field(default_factory=dict)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.files.live))

    def covered(self, name: str) -> int:
        """How many photos have a set's features, in the recipe that is searched."""
        matrix = self.snapshot.matrices.get(name)
        if matrix is None:
            return 0
        if matrix.count == len(self.snapshot.live):
            return self.count - self.failed(name)
        reached = self.files.live & (self.files.row < matrix.count)
        return int(np.count_nonzero(reached)) - self.failed(name)

    def failed(self, name: str) -> int:
        """For how many photos a set's features could not be computed."""
        matrix = self.snapshot.matrices.get(name)
        if matrix is None or not len(matrix.failed):
            return 0
        return int(np.count_nonzero(self.files.live & np.isin(self.files.row, matrix.failed)))

    def is_outdated(self, name: str) -> bool:
        """Whether a set of ours is searched in another version's recipe, until it is recomputed."""
        stored = self.snapshot.sets.get(name)
        return stored is not None and name in SETS and stored.recipe != SETS[name].recipe

    def with_exact_codes(self, name: str) -> "IndexView":
        """For code that reads a set by column: this version's recipe, and no failed row live."""
        if self.is_outdated(name):
            raise MorelikeError(
                f"This needs the '{name}' features computed again: update the collection first"
            )
        if not self.failed(name):
            return self
        live = self.snapshot.live.copy()
        live[self.snapshot.matrices[name].failed] = False
        return replace(self, snapshot=replace(self.snapshot, live=live))

    def holds(self, file: int) -> bool:
        return 0 <= file < len(self.files.live) and bool(self.files.live[file])

    def query(self, sql: str, *values: object) -> list[Any]:
        with catalogue.reading(self.folder) as db:
            return db.execute(sql, values).fetchall()

    def photos(self, ids: Sequence[int]) -> list[Photo]:
        """The photos with these ids, in one lookup."""
        if len(self._by_id) > _CACHED_PHOTOS:
            self._by_id = {}
        known = self._by_id
        if missing := [file for file in ids if file not in known]:
            with catalogue.reading(self.folder) as db:
                chosen = "files.id IN (SELECT value FROM json_each(?))"
                found = self._select(db, chosen, json.dumps(missing))
            known.update((photo.id, photo) for photo in found)
        return [known.get(file) or self._placeholder(file) for file in ids]

    def photos_at(self, paths: Iterable[str | os.PathLike[str]]) -> list[Photo | None]:
        """The searchable photo at each path, however that is spelled."""
        if len(self._by_path) > _CACHED_PHOTOS:
            self._by_path = {}
        known = self._by_path
        keys = [os.fspath(path) for path in paths]
        found = [known.get(key) for key in keys]
        if not all(found):
            with catalogue.reading(self.folder) as db:
                for place, key in enumerate(keys):
                    photo = found[place] = found[place] or self._at_any_spelling(db, key)
                    if photo and os.path.isabs(key):
                        known[key] = photo
        return found

    def find(self, ref: PhotoRef) -> Photo | None:
        """Try the same path and content, the id, any copy, and after a rebuild the same path."""
        ours = ref.collection == self.manifest.id
        with catalogue.reading(self.folder) as db:
            in_place = [self._at(db, path) for path in self._candidate_paths(ref.relative)]
            for photo in in_place:
                if photo and photo.fingerprint == ref.fingerprint:
                    return photo
            if ours and ref.catalogue == self.epoch:
                for photo in self._select(db, "files.id = ? AND gone IS NULL", ref.id):
                    return photo
            content = "fingerprint = ? AND gone IS NULL ORDER BY offline, root, path, files.name"
            for photo in self._select(db, f"{content} LIMIT 1", bytes.fromhex(ref.fingerprint)):
                return photo
        if ours and ref.catalogue != self.epoch:
            return next((each for each in in_place if each and _has_date(each, ref.taken)), None)
        return None

    def shot(self, photo: Photo) -> list[Photo]:
        """The other versions of a photo's shot. Of a version's copies, the nearest to the photo."""
        if photo.catalogue != self.epoch or not self.holds(photo.id):
            return []
        if not (shot := self.files.shot.item(photo.id)):
            return []
        with catalogue.reading(self.folder) as db:
            members = self._select(db, "shot = ? AND gone IS NULL", shot)

        def distance(other: Photo) -> tuple[bool, int, str]:
            shared = set(photo.path.parents) & set(other.path.parents)
            return other.offline, -len(shared), other.relative

        own, versions = version_of(photo.path.name, photo.format), {}
        for other in sorted(members, key=distance):
            is_copy = version_of(other.path.name, other.format) == own
            if not is_copy and other.fingerprint != photo.fingerprint:
                versions.setdefault(other.fingerprint, other)
        return list(versions.values())

    def thumbnail(self, photo: Photo) -> bytes:
        (data,) = self.thumbnails([photo])
        if data is None:
            raise MorelikeError(f"{photo.path} is no longer in the collection")
        return data

    def thumbnails(self, photos: Sequence[Photo]) -> list[bytes | None]:
        """An edited photo gives its present one, and a photo that is gone gives None."""
        found = self._stored_thumbnails(photos)
        for place, photo in enumerate(photos):
            if found[place] is None and (edited := self.find(photo.ref)):
                (found[place],) = self._stored_thumbnails([edited])
        return found

    def may_show(self, photos: Sequence[Photo], thumbnails: Iterable[bytes]) -> list[Photo]:
        """Leaves out the photos whose thumbnail is, by its checksum, none of these."""
        checksums = set(map(crc32, thumbnails))
        query = "SELECT checksum FROM contents WHERE fingerprint = ?"
        with catalogue.reading(self.folder) as db:
            found = [db.execute(query, (bytes.fromhex(p.fingerprint),)).fetchone() for p in photos]
        return [p for p, row in zip(photos, found, strict=True) if not row or row[0] in checksums]

    def _stored_thumbnails(self, photos: Sequence[Photo]) -> list[bytes | None]:
        query = f"SELECT {LOCATION_COLUMNS} FROM contents WHERE fingerprint = ?"
        # The read lock stays on, so that the writer cannot move a thumbnail meanwhile.
        with catalogue.reading(self.folder) as db:
            places = [db.execute(query, (bytes.fromhex(p.fingerprint),)).fetchone() for p in photos]
            return [each and read_thumbnail(self.folder, PackLocation(*each)) for each in places]

    @cached_property
    def folder_paths(self) -> dict[int, Path]:
        roots = self.manifest.roots
        folders = self.query("SELECT id, root, path FROM folders ORDER BY root, path")
        return {id: roots[root] / os.fsdecode(path) for id, root, path in folders if root in roots}

    @cached_property
    def folders_by_spelling(self) -> dict[str, list[int]]:
        """The folders' ids by their `composed` paths."""
        ids: dict[str, list[int]] = {}
        for id, path in self.folder_paths.items():
            ids.setdefault(composed(path), []).append(id)
        return ids

    @cached_property
    def ids_by_keyword(self) -> dict[str, NDArray[np.int64]]:
        """The searchable files that have each keyword. Its commonest letter case stands for all."""
        query = (
            "SELECT tagged, group_concat(id) FROM files INDEXED BY files_by_keywords "
            "WHERE tagged NOT NULL GROUP BY tagged ORDER BY count(*) DESC"
        )
        spellings: dict[str, str] = {}
        lists: dict[str, list[str]] = {}
        for keywords, ids in self.query(query):
            for word in json.loads(keywords):
                lists.setdefault(spellings.setdefault(word.casefold(), word), []).append(ids)
        found = ((word, self.live_ids(",".join(texts))) for word, texts in lists.items())
        return {word: np.unique(ids) for word, ids in found if len(ids)}

    def live_ids(self, text: str | None) -> NDArray[np.int64]:
        """The searchable files among ids that SQLite has joined with commas."""
        ids = np.fromstring(text or "", np.int64, sep=",")
        ids = ids[ids < len(self.files.live)]
        return ids[self.files.live[ids]]

    @cached_property
    def ids_by_path(self) -> NDArray[np.int64]:
        """Every searchable file's id, by folder and then by name."""
        ordered = (
            "SELECT files.id FROM folders CROSS JOIN files ON folder = folders.id "
            "ORDER BY root, path, name"
        )
        parts = [np.zeros(0, np.int64)]
        with catalogue.reading(self.folder) as db:
            (text,) = db.execute(f"SELECT group_concat(id) || ',' FROM ({ordered})").fetchone()
        start = 0
        while text and start < len(text):  # in pieces, because parsing holds the GIL
            stop = text.rfind(",", start, start + 500_000)
            parts.append(self.live_ids(text[start:stop]))
            start = stop + 1
        return np.concatenate(parts)

    def _candidate_paths(self, relative: str) -> list[Path]:
        """What a relative path may stand for, given that roots were added or removed since."""
        roots = self.manifest.roots.values()
        label, _, rest = relative.partition("/")
        return [
            *filter(None, [self.manifest.absolute(relative)]),
            *(root / relative for root in roots if len(roots) > 1),
            *(root / rest for root in roots if root.name == label),
        ]

    def _at_any_spelling(self, db: sqlite3.Connection, text: str) -> Photo | None:
        path = Path(os.path.abspath(os.path.expanduser(text)))
        return (
            self._at(db, path)
            or self._at(db, Path(os.path.realpath(path.parent), path.name))
            or self._at(db, Path(os.path.realpath(path)))
            or self._at_other_accents(db, path)
        )

    def _at_other_accents(self, db: sqlite3.Connection, path: Path) -> Photo | None:
        if str(path).isascii():
            return None
        for folder in self.folders_by_spelling.get(composed(path.parent), ()):
            for form in ("NFC", "NFD"):
                name = unicodedata.normalize(form, path.name)
                if photo := self._at(db, self.folder_paths[folder] / name):
                    return photo
        return None

    def _at(self, db: sqlite3.Connection, path: Path) -> Photo | None:
        for root, within in self.manifest.places(path):
            folder, _, name = os.fsencode(within).rpartition(b"/")
            here = "root = ? AND path = ? AND files.name = ? AND gone IS NULL"
            for photo in self._select(db, here, root, folder, name):
                return photo
        return None

    def _select(self, db: sqlite3.Connection, condition: str, *values: object) -> list[Photo]:
        if db.execute("SELECT epoch FROM state").fetchone() != (self.epoch,):
            return []  # rebuilt since, and the ids mean other photos
        roots, identity = self.manifest.roots, (self.manifest.id, self.epoch)
        folders: dict[tuple[int, bytes], tuple[Path, str]] = {}
        photos = []
        for record in db.execute(_PHOTOS + condition, values).fetchall():
            id, root, path, name, fingerprint, width, height, format, taken, *rest = record
            if root not in roots:
                continue
            if not (isinstance(path, bytes) and isinstance(name, bytes)):
                catalogue.distrust(self.folder)
                raise Damaged("catalogue")
            if (root, path) not in folders:
                prefix = os.fsdecode(path + b"/" if path else b"")
                folders[root, path] = roots[root] / prefix, self.manifest.relative(root, prefix)
            folder, prefix = folders[root, path]
            name = os.fsdecode(name)
            row = self.files.row.item(id) if self.holds(id) else -1
            taken, camera_time = (None if t is None else from_seconds(t) for t in (taken, rest[3]))
            facts = (row, width, height, format, taken, rest[0], rest[1], bool(rest[2]))
            place = (folder / name, prefix + name)
            rating, keywords = from_columns(*rest[4:])
            later = camera_time, rating, keywords
            photos.append(Photo(id, *place, fingerprint.hex(), *facts, *identity, *later))
        return photos

    def _placeholder(self, file: int) -> Photo:
        """A placeholder for a photo erased after a listing was made, so that its length holds."""
        path = next(iter(self.manifest.roots.values())) / "(deleted)"
        facts = (1, 1, "", None, None, 0, True)
        return Photo(file, path, path.name, "", -1, *facts, self.manifest.id, self.epoch)
