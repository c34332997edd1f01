"""Comparing the folders with the catalogue: what is new or changed, gone, or offline."""

import marshal
import os
import threading
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_128_digest

from ....features.decoding import Undecodable, online_only
from ..reports import Meter
from ..store.records import file_stamp, local_seconds
from ..store.writer import Writer
from .fingerprint import fingerprint
from .neighbours import record_neighbours
from .walk import BROKEN_LINK, ONLINE_ONLY, Entry, Folder, Walk

FolderKey = tuple[int, str]  # a root's number, and a path within it
_PROBES = 50  # files read, at most, to tell whether a volume is the one we know


class KnownFolder(NamedTuple):
    id: int
    digest: bytes | None
    volume: str | None
    offline: int
    problem: str | None


def _digest(entries: list[Entry], others: list[Entry]) -> bytes | None:
    return xxh3_128_digest(marshal.dumps((entries, others), 2)) if entries or others else None


def _with_ancestors(key: FolderKey) -> list[FolderKey]:
    """A folder's ancestors and the folder itself, from the root down."""
    root, path = key
    parts = path.split("/") if path else []
    return [(root, "/".join(parts[:depth])) for depth in range(len(parts) + 1)]


class Scan:
    """Lists in `unread` the files that need reading. It opens none, unless a volume is in doubt."""

    def __init__(self, writer: Writer, roots: dict[int, Path], excluded: list[Path]) -> None:
        self.started = time.time()  # marks the files that this run found gone
        self._writer, self._db = writer, writer.db
        self._roots, self._excluded = roots, excluded
        self._own_device = writer.folder.stat().st_dev
        folders = self._db.execute(
            f"SELECT root, path, {', '.join(KnownFolder._fields)} FROM folders"
        )
        self._known = {(row[0], os.fsdecode(row[1])): KnownFolder._make(row[2:]) for row in folders}

    def run(self, meter: Meter, cancel: threading.Event) -> None:
        with_photos: set[FolderKey] = set()
        # Judged last, because the drive under one may turn out to be absent.
        empty: dict[FolderKey, Folder] = {}
        absent: dict[FolderKey, str] = {}
        count = 0
        for folder in Walk(self._roots, self._excluded):
            if cancel.is_set():
                return
            key = (folder.root, folder.path)
            known = self._known.get(key)
            known_volume = known.volume if known else None
            if folder.error:
                vanished = isinstance(folder.error, FileNotFoundError | NotADirectoryError)
                absent[key] = (
                    "" if vanished else f"a folder that cannot be listed ({folder.error.strerror})"
                )
            elif (folder.volume or known_volume) and not self._is_same_volume(folder, known_volume):
                absent[key], folder.descend = "", False
            elif any(entry[1] != BROKEN_LINK for entry in folder.entries):
                with_photos.add(key)
                self._reconcile(key, folder.entries, folder.others, folder.volume)
                count += len(folder.entries)
                meter(count, 0)
            elif known or folder.volume or folder.entries or folder.others:
                empty[key] = folder
        absent = self._empty_drives(with_photos) | absent
        self._reconcile_photoless(with_photos, empty, absent)
        meter(count, count)

    def _empty_drives(self, with_photos: set[FolderKey]) -> dict[FolderKey, str]:
        """Roots, mount points and links that had photos, and now show none at all."""
        drives = {key for key, known in self._known.items() if known.volume} - with_photos
        for key in with_photos:
            if not drives:
                break
            drives.difference_update(_with_ancestors(key))
        return {key: "" for key in drives if not self._is_removed_link(key)}

    def _is_removed_link(self, key: FolderKey) -> bool:
        was_link = (self._known[key].volume or "").startswith("link")
        return was_link and not os.path.islink(self._roots[key[0]] / key[1])

    def _reconcile_photoless(
        self,
        with_photos: set[FolderKey],
        empty: dict[FolderKey, Folder],
        absent: dict[FolderKey, str],
    ) -> None:
        """Mark each folder where the walk found no photo as offline, unreadable or emptied."""
        offline = {key for key in absent if self._holds_photos(key)}
        for key in (self._known.keys() | empty.keys() | absent.keys()) - with_photos:
            top = next((above for above in _with_ancestors(key) if above in offline), None)
            if top:
                self._set_offline(key, True, absent[key] if key == top else None)
            elif absent.get(key):
                self._set_offline(key, False, absent[key])
            elif folder := empty.get(key):
                self._reconcile(key, folder.entries, folder.others, folder.volume)
            elif key in self._known:
                self._reconcile(key, [], [], None)

    def _set_offline(self, key: FolderKey, offline: bool, problem: str | None) -> None:
        known = self._known.get(key)
        if not known or (known.offline, known.problem) != (offline, problem):
            update = "UPDATE folders SET offline = ?, problem = ? WHERE id = ?"
            self._db.execute(update, (offline, problem, self._writer.folder_id(*key)))

    def _searchable_query(self, key: FolderKey, column: str) -> tuple[str, tuple[int | bytes, ...]]:
        """A query for the searchable files in a folder and below it."""
        path = os.fsencode(key[1])
        below = (path + b"/", path + b"0") if path else (b"", b"\xff" * 300)
        query = (
            f"SELECT {column} FROM folders CROSS JOIN files ON folder = folders.id "
            "WHERE root = ? AND (path = ? OR path >= ? AND path < ?) "
            "AND gone IS NULL AND row IS NOT NULL"
        )
        return query, (key[0], path, *below)

    def _holds_photos(self, key: FolderKey) -> bool:
        return self._db.execute(*self._searchable_query(key, "1")).fetchone() is not None

    def _is_same_volume(self, folder: Folder, known_volume: str | None) -> bool:
        """Whether what is at a root, mount point or link is the volume that was indexed there.

        Device numbers are reused between drives and change on replugging, so except on the
        index's own disk only the photos can tell.
        """
        key = (folder.root, folder.path)
        if folder.volume == known_volume and folder.device == self._own_device:
            return True
        if not self._holds_photos(key):
            return True
        sizes, probes = None, _PROBES
        for inner in Walk({folder.root: Path(folder.real)}, self._excluded):
            if not inner.entries:
                continue
            same = self._known.get((folder.root, "/".join(filter(None, (folder.path, inner.path)))))
            if same and same.digest == _digest(inner.entries, inner.others):
                return True
            if same and self._knows_online_only(same, inner.entries):
                return True
            if sizes is None:
                found = self._db.execute(*self._searchable_query(key, "size"))
                sizes = np.sort(np.fromiter((size for (size,) in found), np.int64))
            wanted = np.array([entry[1] for entry in inner.entries])
            matches = sizes[np.searchsorted(sizes, wanted) % len(sizes)] == wanted
            for place in islice(np.flatnonzero(matches), probes):
                probes -= 1
                with suppress(OSError, Undecodable):
                    content, _ = fingerprint(os.path.join(inner.real, inner.entries[place][0]))
                    if self._writer.row_of(content) is not None:
                        return True
        return False

    def _knows_online_only(self, known: KnownFolder, entries: list[Entry]) -> bool:
        """Such files cannot be read to recognise them, so their names must do."""
        query = "SELECT 1 FROM files WHERE (folder, name) = (?, ?)"
        names = (os.fsencode(name) for name, size, *_ in entries if size == ONLINE_ONLY)
        return any(self._db.execute(query, (known.id, name)).fetchone() for name in names)

    def _reconcile(
        self, key: FolderKey, entries: list[Entry], others: list[Entry], volume: str | None
    ) -> None:
        known, digest = self._known.get(key), _digest(entries, others)
        if (
            known
            and known[1:] == (digest, volume, False, None)
            and (entries or not self._has_files(known))
        ):
            return
        folder = known.id if known else self._writer.folder_id(*key)
        if not (known and entries and known.digest == digest):
            self._compare(folder, entries)
            record_neighbours(self._db, folder, entries, others)
        self._db.execute(
            "UPDATE folders SET digest = ?, volume = ?, offline = 0, problem = NULL WHERE id = ?",
            (digest, volume, folder),
        )
        self._writer.commit_if_due()

    def _has_files(self, known: KnownFolder) -> bool:
        query = "SELECT 1 FROM files WHERE folder = ? AND gone IS NULL"
        return self._db.execute(query, (known.id,)).fetchone() is not None

    def _compare(self, folder: int, entries: list[Entry]) -> None:
        db = self._db
        present, returning = {}, {}
        query = "SELECT id, name, stamp, row IS NOT NULL, gone FROM files WHERE folder = ?"
        for file, name, stamp, readable, gone in db.execute(query, (folder,)).fetchall():
            if gone is None:
                present[name] = (file, stamp if readable else None)
            elif readable:
                returning[name, stamp] = file
        query = "SELECT name, stamp FROM unread WHERE folder = ?"
        unread = dict(db.execute(query, (folder,)).fetchall())
        listed, unchanged = [], []
        for text, size, *times in entries:
            name, stamp = os.fsencode(text), file_stamp(size, *times)
            file, indexed = (None, None) if size == BROKEN_LINK else present.pop(name, (None, None))
            if indexed == stamp:
                unchanged.append((local_seconds(times[0]), file))
            elif size == ONLINE_ONLY and indexed is not None:
                db.execute("UPDATE files SET evicted = 1 WHERE id = ? AND NOT evicted", (file,))
            elif file is None and (name, stamp) in returning:
                update = "UPDATE files SET gone = NULL, evicted = 0 WHERE id = ?"
                db.execute(update, (returning[name, stamp],))
            elif unread.pop(name, None) != stamp:
                reason = online_only.REASON if size == ONLINE_ONLY else None
                listed.append((folder, name, stamp, not reason, reason))
                if file is not None:
                    db.execute("UPDATE files SET stamp = 0 WHERE id = ?", (file,))
        db.executemany(
            "UPDATE files SET modified = ?1, evicted = 0 "
            "WHERE id = ?2 AND (modified != ?1 OR evicted)",
            unchanged,
        )
        db.executemany(
            "INSERT OR REPLACE INTO unread (folder, name, stamp, due, reason) "
            "VALUES (?, ?, ?, ?, ?)",
            listed,
        )
        dropped = [(folder, name) for name in unread]
        db.executemany("DELETE FROM unread WHERE (folder, name) = (?, ?)", dropped)
        missed = [(self.started, file) for file, _ in present.values()]
        db.executemany("UPDATE files SET gone = ? WHERE id = ?", missed)
