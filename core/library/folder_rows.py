"""Moves folders from one root to another within a catalogue. Their files keep their ids."""

import os
import sqlite3
import time
from pathlib import Path
from typing import NamedTuple

from .indexing.walk import Walk
from .store.writer import Writer


class Subtree(NamedTuple):
    """A folder and those below it."""

    root: int
    path: Path = Path()

    def rows(self, db: sqlite3.Connection) -> list[tuple[int, Path]]:
        """The id of each that the catalogue has, and its path from the top one."""
        top = _stored(self.path)
        query = "SELECT id, path FROM folders WHERE root = ?"
        if top:
            query += " AND (path = ? OR path >= ? AND path < ?)"
        values = (self.root, top, top + b"/", top + b"0") if top else (self.root,)
        found = db.execute(query, values).fetchall()
        return [(id, Path(os.fsdecode(path)).relative_to(self.path)) for id, path in found]


def move_rows(writer: Writer, source: Subtree, target: Subtree, root: Path) -> dict[int, int]:
    """Return, for each file that both had, the id that is dropped and the one that stays.

    `root` is where the target's root is on disk. Nothing is committed.
    """
    db, replaced = writer.db, {}
    for folder, below in source.rows(db):
        place = (target.root, _stored(target.path / below))
        twin = db.execute("SELECT id FROM folders WHERE (root, path) = (?, ?)", place).fetchone()
        # Files are stacked by their root and folder, so the next update must look at these again.
        db.execute(
            "INSERT OR IGNORE INTO unsettled SELECT id FROM files WHERE folder = ?", (folder,)
        )
        if twin:
            replaced |= _join(db, folder, twin[0], root / target.path / below)
        else:
            db.execute("UPDATE folders SET (root, path) = (?, ?) WHERE id = ?", (*place, folder))
    return replaced


def carry_volume(writer: Writer, inner: tuple[int, Path], outer: tuple[int, Path]) -> None:
    """Before a root is folded into another on the same drive, note that drive at the outer one.

    Otherwise, if its photos have all changed since, a scan would take it for another drive.
    """
    here, above = (next(iter(Walk(dict([root]), []))) for root in (inner, outer))
    if here.volume and above.volume and here.device == above.device:
        known = "UPDATE folders SET volume = NULL WHERE (root, path, volume) = (?, x'', ?)"
        if writer.db.execute(known, (inner[0], here.volume)).rowcount:
            update = "UPDATE folders SET volume = ? WHERE id = ? AND volume IS NULL"
            writer.db.execute(update, (above.volume, writer.folder_id(outer[0], "")))


def tables_by_folder(db: sqlite3.Connection) -> list[str]:
    """The tables, besides `files`, that keep something for each folder."""
    query = """
        SELECT t.name FROM sqlite_master t JOIN pragma_table_info(t.name) c
        WHERE t.type = 'table' AND t.name != 'files' AND c.name = 'folder'"""
    return [name for (name,) in db.execute(query).fetchall()]


def _join(db: sqlite3.Connection, folder: int, twin: int, on_disk: Path) -> dict[int, int]:
    """Make one folder of two records of it. Of two files of one name, the earlier id stays."""
    query = "SELECT name, id FROM files WHERE folder = ? AND gone IS NULL"
    moving, staying = (dict(db.execute(query, (id,)).fetchall()) for id in (folder, twin))
    pairs = (sorted((moving[name], staying[name])) for name in moving.keys() & staying.keys())
    replaced = {later: earlier for earlier, later in pairs}
    db.executemany("DELETE FROM files WHERE id = ?", [(id,) for id in replaced])
    db.executemany("UPDATE files SET shot = ?2 WHERE shot = ?1", replaced.items())
    # A file that only one record has is new to the other, or else the other saw it go.
    query = "SELECT name FROM files WHERE folder IN (?, ?) AND gone IS NOT NULL"
    seen_going = {name for (name,) in db.execute(query, (folder, twin))}
    in_reach = has_entries(on_disk)
    for name in moving.keys() ^ staying.keys():
        if (in_reach or name in seen_going) and not os.path.lexists(on_disk / os.fsdecode(name)):
            file = moving.get(name) or staying[name]
            db.execute("UPDATE files SET gone = ? WHERE id = ?", (time.time(), file))
    db.execute("UPDATE files SET folder = ? WHERE folder = ?", (twin, folder))
    for table in tables_by_folder(db):
        db.execute(f"UPDATE OR IGNORE {table} SET folder = ? WHERE folder = ?", (twin, folder))
        db.execute(f"DELETE FROM {table} WHERE folder = ?", (folder,))
    db.execute("DELETE FROM folders WHERE id = ?", (folder,))
    db.execute("UPDATE folders SET digest = NULL WHERE id = ?", (twin,))  # so a scan looks again
    return replaced


def has_entries(folder: Path) -> bool:
    """False for a missing folder, and for the mount point of an unplugged drive."""
    try:
        with os.scandir(folder) as entries:
            return any(entries)
    except OSError:
        return False


def _stored(path: Path) -> bytes:
    return os.fsencode("/".join(path.parts))
