"""Verifies the matrices and the thumbnail packs, and drops what is damaged."""

import logging

import numpy as np

from ...disk import size_of, stamp
from .erase import erase_released, erased_rows, reread_files_of, thumbnails_in
from .thumbnail_packs import segment_path
from .writer import Writer

log = logging.getLogger(__name__)


def repair_matrices(writer: Writer, verify: bool = False) -> None:
    """Cut each matrix back to its intact rows. Indexing recomputes the rest from thumbnails."""
    for key, matrix in list(writer.matrices.items()):
        if matrix.stamp == matrix.current_stamp() and not verify:
            continue
        intact = matrix.verify(erased_rows(writer))
        if intact == matrix.count:
            matrix.drop_uncommitted()
            matrix.stamp = matrix.current_stamp()
        else:
            log.warning("The '%s' features were damaged, and need computing again.", matrix.name)
            writer.matrices[key] = matrix.copy_of(np.arange(intact))
            writer.sweep()


def repair(writer: Writer, verify: bool = False) -> None:
    """Verify every file whose stamp has changed, or with `verify` all of them."""
    db = writer.db
    repair_matrices(writer, verify)
    writer.drop_replaced_matrices()
    lost: list[tuple[int]] = []
    for segment, size, recorded in db.execute("SELECT id, size, stamp FROM segments").fetchall():
        path = segment_path(writer.folder, segment)
        current = stamp(path)
        if verify or current != recorded:
            bad = [(row,) for row, data in thumbnails_in(writer, segment) if data is None]
            stale = bool(bad) or size_of(path) != size
            update = "UPDATE segments SET stamp = ?, stale = stale OR ? WHERE id = ?"
            db.execute(update, (current, stale, segment))
            lost += bad
    if lost:
        log.warning("%d thumbnails were damaged, so their photos need reading again.", len(lost))
        reread_files_of(writer, lost)
    erase_released(writer)
