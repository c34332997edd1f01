"""Keeping a view of an index current, whichever process writes to it."""

import sqlite3
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ....features.sets import SETS
from ...disk import stamp
from .. import manifest
from ..errors import Busy, CannotWrite, Damaged
from ..snapshot import Snapshot
from ..store import catalogue
from ..store.file_columns import FileColumns
from ..store.matrix import Matrix
from ..store.repair import repair_matrices
from ..store.writer import writing
from .index_view import IndexView

# File times can be this coarse, so for this long an unchanged stamp may hide a commit.
_RECHECK_SECONDS = 3.0


class Reader:
    def __init__(self, folder: Path, write_mutex: "threading.RLock") -> None:
        self._folder = folder
        self._write_mutex = write_mutex  # held by whichever thread of this collection is writing
        self._lock = threading.Lock()
        self._view: IndexView | None = None
        self._stamps: dict[str, str] = {}
        self._recheck_until: float | None = None

    def view(self) -> IndexView:
        with self._lock:
            if self._view is None or not self._is_current(self._view):
                try:
                    self.check()
                    self._view = self._load()
                except Damaged:
                    catalogue.distrust(self._folder)
                    self.check(wait=5)
                    self._view = self._load()
            return self._view

    def version(self) -> str:
        """A text that changes with each commit. Getting it loads no view."""
        try:
            epoch, generation = self._state()
        except Damaged:
            epoch, generation = self.view().epoch, self.view().generation
        return f"{epoch} {generation} {stamp(self._folder / manifest.FILE)}"

    def release(self) -> None:
        with self._lock:
            self._view = None

    def check(self, wait: float = 0) -> None:
        """Migrate an older index, and verify files whose stamps changed, if we can write now."""
        with suppress(Damaged):
            if catalogue.is_trusted(self._folder) and not catalogue.is_older(self._folder):
                with catalogue.reading(self._folder) as db:
                    matrices = Matrix.load_all(self._folder, db).values()
                if all(each.stamp == each.current_stamp() for each in matrices):
                    return
        if self._write_mutex.acquire(blocking=False):
            try:
                with suppress(Busy, CannotWrite), writing(self._folder, wait) as writer:
                    try:
                        repair_matrices(writer)
                    except (OSError, sqlite3.OperationalError) as error:  # it writes only to mend
                        raise Damaged("feature matrix") from error
                    writer.commit()
            finally:
                self._write_mutex.release()

    def _require_migrated(self) -> None:
        """Raise the reason, if `check` had to leave an older catalogue as it was."""
        if not catalogue.is_older(self._folder):
            return
        try:
            with writing(self._folder):
                return
        except Busy:
            if catalogue.is_older(self._folder):  # or else the lock's holder has migrated it
                raise Busy(
                    "This collection's index needs upgrading, and another Morelike is writing to "
                    "it. Try again when that has finished, or close it"
                ) from None

    def _state(self) -> tuple[str, int]:
        with catalogue.reading(self._folder) as db:
            return db.execute("SELECT epoch, generation FROM state").fetchone()

    def _is_current(self, view: IndexView) -> bool:
        if any(stamp(path) != seen for path, seen in self._stamps.items()):
            return False
        if self._recheck_until is None:
            return True
        if time.monotonic() > self._recheck_until:
            self._recheck_until = None
        return self._state() == (view.epoch, view.generation)

    def _load(self) -> IndexView:
        folder, view = self._folder, self._view
        manifest.load(folder)  # raises if the collection has been forgotten
        catalogue.refuse_newer(folder)
        self._require_migrated()
        watched = [folder / catalogue.FILE, folder / manifest.FILE]
        stamps = {str(path): stamp(path) for path in watched}
        known = manifest.load(folder)
        with catalogue.reading(folder) as db:  # no commit, and so no deletion, until it ends
            query = "SELECT epoch, generation, rows FROM state"
            epoch, generation, rows = db.execute(query).fetchone()
            matrices = Matrix.load_all(folder, db).values()
            stamps |= {str(path): stamp(path) for each in matrices for path in each.paths}
            usable = _searchable(matrices)
            if view and (view.epoch != epoch or view.generation > generation):
                view = None
            state = (generation, known, {name: each.feature_set for name, each in usable.items()})
            if not view or (view.generation, view.manifest, view.snapshot.sets) != state:
                files = FileColumns.load(db, view and view.files, view.generation if view else -1)
                keys, live = _by_row(files, rows, view)
                mapped = {name: each.view(live) for name, each in usable.items()}
                snapshot = Snapshot(keys, live, mapped)
                formats = dict(db.execute("SELECT name, id FROM formats").fetchall())
                offline = [id for (id,) in db.execute("SELECT id FROM folders WHERE offline")]
                earlier, view = (
                    view,
                    IndexView(folder, known, epoch, generation, files, snapshot, formats, offline),
                )
                if (
                    earlier
                    and (earlier.manifest, earlier.offline_folders) == (known, offline)
                    and earlier.snapshot.live is snapshot.live
                ):
                    # Names, ratings and keywords are not in the arrays, and may have changed.
                    view.subsets = {
                        (where, stacked): subset
                        for (where, stacked), subset in earlier.subsets.copy().items()
                        if not (where and (where.name or where.rating or where.keyword))
                    }
        self._stamps, self._recheck_until = stamps, time.monotonic() + _RECHECK_SECONDS
        return view


def _searchable(matrices: Iterable[Matrix]) -> dict[str, Matrix]:
    """For each set, the recipe that covers most rows; on a tie this version's, or the highest."""
    ranked = sorted(matrices, key=lambda each: (each.count, each.is_current, each.recipe))
    best = {each.name: each for each in ranked if each.is_mappable}
    chosen, families = {}, set()
    for name in dict.fromkeys(name for name in [*SETS, *sorted(best)] if name in best):
        its_families = {family.name for family in best[name].feature_set.families}
        if families.isdisjoint(its_families):  # another version may put a family in another set
            chosen[name] = best[name]
            families |= its_families
    return chosen


def _by_row(
    files: FileColumns, rows: int, earlier: IndexView | None
) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """A snapshot's keys and live rows. If files were only added, only those are looked at."""
    keys, live, first = np.zeros(rows, np.uint64), np.zeros(rows, bool), 0
    if earlier and len(old := earlier.snapshot.live) <= rows:
        if files is earlier.files and len(old) == rows:
            return earlier.snapshot.keys, old
        if files is not earlier.files and (first := files.unchanged):
            keys[: len(old)], live[: len(old)] = earlier.snapshot.keys, old
    searchable = files.live[first:]
    their_rows = files.row[first:][searchable]
    keys[their_rows], live[their_rows] = files.key[first:][searchable], True
    keys.flags.writeable = live.flags.writeable = False
    return keys, live
