"""Erases photos from an index and gives the space back. Each step survives a kill."""

import time
from zlib import crc32

import numpy as np

from ...disk import read_at, size_of
from . import catalogue, findings
from .thumbnail_packs import LOCATION_COLUMNS, PackLocation, segment_path
from .upgrade import delete_old_catalogues
from .writer import Writer

KEEP_GONE_SECONDS = 30 * 86_400
_COMPACT_AT = 0.25  # the share of erased rows at which the matrices are rewritten


def erase_unused(writer: Writer) -> None:
    """Erase files that are long gone, and every content that no file has any more."""
    writer.db.execute(
        "DELETE FROM files WHERE gone < ? AND folder IN (SELECT id FROM folders WHERE NOT offline)",
        (time.time() - KEEP_GONE_SECONDS,),
    )
    writer.db.execute(
        "DELETE FROM folders WHERE digest IS NULL AND volume IS NULL AND problem IS NULL "
        "AND NOT EXISTS (SELECT 1 FROM files WHERE folder = folders.id) "
        "AND NOT EXISTS (SELECT 1 FROM unread WHERE folder = folders.id)"
    )
    erase_released(writer)


def erase_folders(writer: Writer, folders: list[int], only_missing: bool = False) -> None:
    """Erase what is known of these folders, or with `only_missing` just what is gone or offline.

    Repair the index first, or zeroing rows would give damaged neighbours a valid checksum.
    """
    db = writer.db
    delete_old_catalogues(writer.folder)  # they hold the same paths
    for folder in folders:
        (offline,) = db.execute("SELECT offline FROM folders WHERE id = ?", (folder,)).fetchone()
        if offline or not only_missing:
            db.execute("DELETE FROM files WHERE folder = ?", (folder,))
            db.execute("DELETE FROM unread WHERE folder = ?", (folder,))
            db.execute("DELETE FROM folders WHERE id = ?", (folder,))
        else:
            db.execute("DELETE FROM files WHERE folder = ? AND gone IS NOT NULL", (folder,))
    erase_unused(writer)
    findings.erase_orphans(writer.folder, db)  # also those from before a rebuild
    writer.commit()
    catalogue.rewrite(writer.folder, db)


def reread_files_of(writer: Writer, rows: list[tuple[int]]) -> None:
    """Have the next scan read these rows' files again. They keep their ids."""
    writer.db.executemany(
        "UPDATE folders SET digest = NULL WHERE id IN (SELECT folder FROM files WHERE row = ?)",
        rows,
    )
    writer.db.executemany("UPDATE files SET row = NULL WHERE row = ?", rows)


def erased_rows(writer: Writer) -> list[int]:
    query = "SELECT row FROM released WHERE row NOT IN (SELECT row FROM contents)"
    return [row for (row,) in writer.db.execute(query).fetchall()]


def erase_released(writer: Writer) -> None:
    db = writer.db
    while db.execute(
        "SELECT 1 FROM released UNION ALL SELECT 1 FROM segments WHERE stale"
    ).fetchone():
        db.execute(
            "DELETE FROM released WHERE EXISTS (SELECT 1 FROM files WHERE row = released.row)"
        )
        db.execute(
            "UPDATE segments SET stale = 1 "
            "WHERE id IN (SELECT segment FROM contents WHERE row IN released)"
        )
        db.execute("DELETE FROM contents WHERE row IN released")
        writer.commit()  # from here on no reader uses these rows, and a kill leaves them listed
        if erased := erased_rows(writer):
            for matrix in writer.matrices.values():
                matrix.overwrite(np.array(erased), 0)
            findings.erase_orphans(writer.folder, db)
            db.execute("DELETE FROM released")
            writer.commit()
            _compact(writer)
        for (segment,) in db.execute("SELECT id FROM segments WHERE stale").fetchall():
            _rewrite_segment(writer, segment)
    writer.sweep()


def _compact(writer: Writer) -> None:
    db = writer.db
    if db.execute("SELECT count(*) FROM contents").fetchone()[0] > (1 - _COMPACT_AT) * writer.rows:
        return
    kept = np.fromiter((row for (row,) in db.execute("SELECT row FROM contents ORDER BY 1")), int)
    for key, matrix in writer.matrices.items():
        writer.matrices[key] = matrix.copy_of(kept)
    for table in ("contents", "files"):
        moves = ((new, int(old)) for new, old in enumerate(kept) if new != old)
        db.executemany(f"UPDATE {table} SET row = ? WHERE row = ?", moves)
    db.execute("DELETE FROM released")
    db.execute("UPDATE state SET rows = ?", (len(kept),))
    writer.rows = len(kept)
    writer.sweep()


def thumbnails_in(writer: Writer, segment: int) -> list[tuple[int, bytes | None]]:
    """Each row with its thumbnail, or None where that is damaged."""
    path = segment_path(writer.folder, segment)
    packed = read_at(path, 0, size_of(path))
    query = f"SELECT row, {LOCATION_COLUMNS} FROM contents WHERE segment = ? ORDER BY start"
    found = []
    for row, *columns in writer.db.execute(query, (segment,)).fetchall():
        place = PackLocation(*columns)
        data = packed[place.start : place.start + place.length]
        found.append((row, data if crc32(data) == place.checksum else None))
    return found


def _rewrite_segment(writer: Writer, segment: int) -> None:
    """Move a segment's surviving thumbnails to the end of the store, and delete it."""
    writer.thumbnails.close_segment(segment)
    survivors = thumbnails_in(writer, segment)
    if lost := [(row,) for row, data in survivors if data is None]:
        reread_files_of(writer, lost)  # the caller's next pass erases these, then comes back here
        return
    writer.db.executemany(
        f"UPDATE contents SET ({LOCATION_COLUMNS}) = (?, ?, ?, ?) WHERE row = ?",
        [(*writer.thumbnails.add(data), row) for row, data in survivors if data],
    )
    writer.db.execute("DELETE FROM segments WHERE id = ?", (segment,))
    writer.commit()
    segment_path(writer.folder, segment).unlink(missing_ok=True)
