"""Copies all that one index knows into another, so that no photo is decoded or computed again.

Rows are copied by their column names, whichever the catalogue has.
"""

import sqlite3

import numpy as np
from numpy.typing import NDArray

from ..rows import insert, select
from .folder_rows import tables_by_folder
from .snapshot import BLOCK_ROWS
from .store.erase import thumbnails_in
from .store.matrix import Matrix
from .store.writer import Writer


def copy_index(source: Writer, target: Writer, roots: dict[int, int]) -> dict[int, int]:
    """Return each file's new id. `roots` has each root's new number. Nothing is committed."""
    rows = _copy_contents(source, target)
    db, folders, files = target.db, {}, {}
    for folder in select(source.db, "folders"):
        if folder["root"] in roots:
            id = folder.pop("id")
            folders[id] = insert(db, "folders", folder | {"root": roots[folder["root"]]})
    for file in select(source.db, "files ORDER BY id"):
        if folder := folders.get(file["folder"]):
            id, row = file.pop("id"), rows.get(file["row"])
            files[id] = insert(db, "files", file | {"folder": folder, "row": row, "follows": None})
            if row is None and file["row"] is not None:  # its thumbnail was damaged
                db.execute("UPDATE folders SET digest = NULL WHERE id = ?", (folder,))
    shots = source.db.execute("SELECT shot, id FROM files WHERE shot IS NOT NULL")
    renumbered = ((files.get(shot), files.get(id)) for shot, id in shots)
    db.executemany("UPDATE files SET shot = ? WHERE id = ?", renumbered)
    for table in tables_by_folder(source.db):
        for record in select(source.db, table):
            if folder := folders.get(record["folder"]):
                insert(db, table, record | {"folder": folder})
    _copy_features(source, target, rows)
    return files


def _copy_contents(source: Writer, target: Writer) -> dict[int, int]:
    """Return each row's new number. A content that the target has already is shared."""
    formats = {}
    for id, name in source.db.execute("SELECT id, name FROM formats").fetchall():
        formats[id] = target.format_id(name)
    rows = {}
    for (segment,) in source.db.execute("SELECT id FROM segments ORDER BY id").fetchall():
        thumbnails = dict(thumbnails_in(source, segment))
        for content in select(source.db, "contents WHERE segment = ? ORDER BY row", segment):
            row = target.row_of(content["fingerprint"])
            if row is None and (thumbnail := thumbnails[content["row"]]):
                row, target.rows = target.rows, target.rows + 1
                place = target.thumbnails.add(thumbnail)._asdict()
                changed = {"row": row, "format": formats[content["format"]], **place}
                insert(target.db, "contents", content | changed)
            if row is not None:
                rows[content["row"]] = row
    return rows


def _copy_features(source: Writer, target: Writer, rows: dict[int, int]) -> None:
    """A matrix covers the rows from the first on, so the rows that have most sets go first."""
    in_source = np.full(target.rows, -1)
    in_source[list(rows.values())] = list(rows)
    has: dict[tuple[str, int], NDArray[np.bool_]] = {}
    for key in dict.fromkeys([*target.matrices, *source.matrices]):
        ours, theirs = target.matrices.get(key), source.matrices.get(key)
        has[key] = np.arange(target.rows) < (ours.count if ours else 0)
        if theirs and (not ours or ours.size == theirs.size):
            has[key] |= (in_source >= 0) & (in_source < theirs.count)
    if not has:
        return
    widest_last = sorted(has, key=lambda key: np.count_nonzero(has[key]))
    order = np.lexsort([~has[key] for key in widest_last])
    for key, available in has.items():
        ours, theirs = target.matrices.get(key), source.matrices.get(key)
        covered = order[np.logical_and.accumulate(available[order])]
        if ours and np.array_equal(covered[: ours.count], np.arange(ours.count)):
            matrix = ours
        else:
            model = ours or source.matrices[key]
            matrix = target.matrices[key] = Matrix.new(target.folder, model.feature_set)
            matrix.description = model.description
        _append(matrix, covered[matrix.count :], ours, theirs, in_source)
    _renumber(target.db, order)


def _append(
    matrix: Matrix,
    rows: NDArray[np.intp],
    ours: Matrix | None,
    theirs: Matrix | None,
    in_source: NDArray[np.int64],
) -> None:
    is_ours = rows < (ours.count if ours else 0)
    origins = [
        (origin.view(np.ones(origin.count, bool)), chosen, numbers)
        for origin, chosen, numbers in ((ours, is_ours, rows), (theirs, ~is_ours, in_source[rows]))
        if origin and chosen.any()
    ]
    for start in range(0, len(rows), BLOCK_ROWS):
        part = slice(start, start + BLOCK_ROWS)
        codes = np.zeros((len(rows[part]), matrix.size), np.uint8)
        for view, chosen, numbers in origins:
            failed = chosen[part] & np.isin(numbers[part], view.failed)
            good = chosen[part] & ~failed
            codes[good] = view.rows[numbers[part][good]]
            matrix.failed.update((matrix.count + np.flatnonzero(failed)).tolist())
        matrix.append(codes.tobytes())
        matrix.flush()


def _renumber(db: sqlite3.Connection, order: NDArray[np.intp]) -> None:
    """Make row `order[n]` row n. Negative numbers in between keep the rows distinct."""
    moved = np.flatnonzero(order != np.arange(len(order)))
    if not len(moved):
        return
    for table in ("contents", "files"):
        moves = zip((-1 - moved).tolist(), order[moved].tolist(), strict=True)
        db.executemany(f"UPDATE {table} SET row = ? WHERE row = ?", moves)
        db.execute(f"UPDATE {table} SET row = -1 - row WHERE row < 0")
    db.execute("DELETE FROM released")
