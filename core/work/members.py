"""Photos to rows of the table `album_photos`, and back. No thumbnail is kept for them."""

import json
import sqlite3
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ..library.reading.index_view import IndexView
from ..photos import PhotoRef
from .refs import decode_ref, encode_ref

_AMONG = "IN (SELECT value FROM json_each(?))"
_INTO = "album_photos (album, belongs, catalogue, file, content, photo) VALUES (?, ?, ?, ?, ?, ?)"


def put(db: sqlite3.Connection, album: str, refs: Iterable[PhotoRef], belongs: bool) -> None:
    rows = ((album, belongs, *_columns(ref)) for ref in refs)
    db.executemany(f"INSERT OR REPLACE INTO {_INTO}", rows)


def read(
    db: sqlite3.Connection, view: IndexView, condition: str = "1", *values: object
) -> tuple[NDArray[np.int64], list[PhotoRef]]:
    """The ids of the rows' photos that are as they were noted, and references to the others."""
    rows = f"FROM album_photos WHERE {condition} AND catalogue"
    query = f"SELECT group_concat(file || ',' || content) {rows} = ?"
    (text,) = db.execute(query, (*values, view.epoch)).fetchone()
    ids, contents = np.fromstring(text or "", np.int64, sep=",").reshape(-1, 2).T
    same = ids < len(view.files.live)
    same[same] = view.files.live[ids[same]] & (view.files.key[ids[same]] >> 1 == contents[same])
    query = f"SELECT photo {rows} != ? UNION SELECT photo {rows} = ? AND file {_AMONG}"
    changed = json.dumps(ids[~same].tolist())
    others = db.execute(query, (*values, view.epoch, *values, view.epoch, changed))
    return ids[same], [decode_ref(text) for (text,) in others.fetchall()]


def refs_of(db: sqlite3.Connection, catalogue: str, ids: list[int]) -> list[PhotoRef]:
    query = f"SELECT photo FROM album_photos WHERE catalogue = ? AND file {_AMONG}"
    rows = db.execute(query, (catalogue, json.dumps(ids))).fetchall()
    return [decode_ref(text) for (text,) in rows]


def holding(db: sqlite3.Connection, refs: set[PhotoRef]) -> dict[str, int]:
    """How many of these each album has."""
    query = f"SELECT album, count(*) FROM album_photos WHERE belongs AND photo {_AMONG} GROUP BY 1"
    return dict(db.execute(query, (json.dumps(list(map(encode_ref, refs))),)).fetchall())


def change(db: sqlite3.Connection, changes: Mapping[PhotoRef, PhotoRef | None]) -> None:
    """Name other photos in every album. None deletes the row."""
    new = {encode_ref(old): ref for old, ref in changes.items()}
    query = f"DELETE FROM album_photos WHERE photo {_AMONG} RETURNING album, belongs, photo"
    rows = db.execute(query, (json.dumps(list(new)),)).fetchall()
    # Where two rows become one, the photo stays in the album.
    db.executemany(
        f"INSERT INTO {_INTO} ON CONFLICT DO UPDATE SET belongs = belongs OR excluded.belongs",
        ((album, belongs, *_columns(ref)) for album, belongs, old in rows if (ref := new[old])),
    )


def _columns(ref: PhotoRef) -> tuple[str, int, int, str]:
    return ref.catalogue, ref.id, int(ref.fingerprint[:16] or "0", 16) >> 1, encode_ref(ref)
