"""One update, in order: repair, scan, read what is new, date and stack it, run the networks."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from ....features.cache import cache_folder
from ....features.errors import ModelUnavailable, MorelikeError
from ....features.networks import models
from ....features.sets import SETS
from .. import home, manifest
from ..errors import Damaged
from ..reading import summary
from ..reports import Meter, Progress, Report
from ..store import erase
from ..store.repair import repair
from ..store.writer import Writer, writing
from .backfill import Backfill
from .headers import HeaderReader
from .pool import Pool
from .read_files import FileReader
from .reconcile import Scan
from .settle import count_unsettled, list_unread_sidecars, settle

IDLE_BEFORE_NETWORKS = 1.0  # seconds of waiting for a slow disk, after which networks start
_TICK = 0.05

log = logging.getLogger(__name__)


class Cancel(threading.Event):
    """An event that also counts as set when the caller's is. It never sets the caller's."""

    def __init__(self, callers: threading.Event | None) -> None:
        super().__init__()
        self._callers = callers

    def is_set(self) -> bool:
        return super().is_set() or bool(self._callers and self._callers.is_set())


@dataclass
class Update:
    folder: Path
    features: Sequence[str] | None
    progress: Callable[[Progress], None] | None
    cancel: threading.Event
    download: bool
    verify: bool
    report: Report = field(default_factory=Report)
    changed: bool = False

    def run(self) -> Report:
        for name in self.features or ():
            if name not in SETS:
                raise MorelikeError(f"Unknown feature set {name!r}: choose from {', '.join(SETS)}")
        for name in filter(models.is_ready, self.features or ()):
            self._add_to_manifest(name)
        try:
            self._attempt()
        except Damaged:  # damage that did not change any file's size or times
            self.verify = True
            self._attempt()
        self.report.cancelled = self.cancel.is_set()
        return self.report

    def _attempt(self) -> None:
        with writing(self.folder, verify=self.verify) as writer, closing(Pool()) as pool:
            known, generation = manifest.load(self.folder), writer.generation
            wanted = known.features if self.features is None else self.features
            networks = [name for name in SETS if name in wanted and name != "look"]
            repair(writer, self.verify)
            own_data = [home.home_folder(), self.folder.parent, cache_folder()]
            scan = Scan(writer, known.roots, own_data)
            scan.run(Meter("scan", self.progress), self.cancel)
            list_unread_sidecars(writer)
            writer.commit()
            self._catch_up(writer, pool, "look", Backfill(writer, "look", self.verify))
            built = filter(models.is_built, networks)
            backfills = {name: Backfill(writer, name, self.verify) for name in built}
            self._read_files(writer, pool, known.roots, backfills)
            self._read_headers(writer, pool, known.roots)
            self._settle(writer, known.roots)
            for name in networks:
                self._run_network(writer, pool, name, backfills.get(name))
            pool.close()
            if not self.cancel.is_set():
                erase.erase_unused(writer)
            gone = "SELECT count(*) FROM files WHERE gone >= ?"
            self.report.removed = writer.db.execute(gone, (scan.started,)).fetchone()[0]
            self.report.skipped = writer.db.execute(summary.COUNT_SKIPPED).fetchone()[0]
            self.changed |= writer.generation != generation

    def _read_files(
        self, writer: Writer, pool: Pool, roots: dict[int, Path], networks: dict[str, Backfill]
    ) -> None:
        if self.cancel.is_set():
            return
        meter = Meter("look", self.progress)
        reader = FileReader(writer, pool, roots, self.report, meter, self.verify)
        with closing(reader):
            idle = 0.0
            while not reader.finished and not self.cancel.is_set():
                reader.read_ahead()
                pool.fill(reader.take)
                starved, since = pool.has_idle_worker, time.monotonic()
                if starved and idle > IDLE_BEFORE_NETWORKS:
                    for name, backfill in networks.items():
                        pool.fill(backfill.take, queued=1, workers=SETS[name].worker_limit)
                pool.wait(_TICK)
                idle += starved * (time.monotonic() - since)
                if writer.is_commit_due:
                    settle(writer, roots)  # so that new photos appear dated and stacked
                    writer.commit()
        settle(writer, roots)
        writer.commit()

    def _read_headers(self, writer: Writer, pool: Pool, roots: dict[int, Path]) -> None:
        if self.cancel.is_set():
            return
        reader = HeaderReader(writer, roots, Meter("headers", self.progress))
        while not reader.finished and not self.cancel.is_set():
            pool.fill(reader.take)
            pool.wait(_TICK)
            writer.commit_if_due()
        writer.commit()

    def _settle(self, writer: Writer, roots: dict[int, Path]) -> None:
        meter, done, total = Meter("dates", self.progress), 0, count_unsettled(writer)
        while not self.cancel.is_set() and (settled := settle(writer, roots)):
            done += settled
            meter(done, total)
            writer.commit_if_due()
        writer.commit()

    def _run_network(
        self, writer: Writer, pool: Pool, name: str, backfill: Backfill | None
    ) -> None:
        if backfill and not self.cancel.is_set():
            self._add_to_manifest(name)
            self._compute(writer, pool, name, backfill)
            if backfill.failure and models.is_built(name):
                self._report_missing(name, backfill.failure)
        # The model was never built, or a worker has just found it damaged and deleted it.
        if (not backfill or not models.is_built(name)) and self._prepare(writer, name):
            self._add_to_manifest(name)
            self._catch_up(writer, pool, name, Backfill(writer, name, self.verify))

    def _catch_up(self, writer: Writer, pool: Pool, name: str, backfill: Backfill) -> None:
        self._compute(writer, pool, name, backfill)
        if backfill.failure:
            self._report_missing(name, backfill.failure)

    def _compute(self, writer: Writer, pool: Pool, name: str, backfill: Backfill) -> None:
        if not backfill.finished and not self.cancel.is_set():
            backfill.meter = Meter(name, self.progress)
            backfill.report()
        while not backfill.finished and not self.cancel.is_set():
            pool.fill(backfill.take, workers=SETS[name].worker_limit)
            pool.wait(_TICK)
            writer.commit_if_due()
        writer.commit()
        writer.drop_replaced_matrices()

    def _report_missing(self, name: str, reason: str) -> None:
        """Report a set that cannot be had, or raise if it is `look` or was asked for by name."""
        if name == "look" or (self.features is not None and self.download):
            raise ModelUnavailable(reason)
        self.report.missing[name] = reason

    def _prepare(self, writer: Writer, name: str) -> bool:
        """Build a set's model, downloading its weights if need be. Return whether it is there."""
        if self.cancel.is_set():
            return False
        if writer.matrix(name).covered == writer.rows and self.features is None:
            return False  # nothing to compute, so no reason to download
        indexed = any(each.name == name and each.count for each in writer.matrices.values())
        is_local = models.is_ready(name) or (indexed and models.has_weights(name))
        if not is_local:
            model = models.model_of(name)
            size = f"{model.download_bytes / 1e6:.0f} MB"
            if not self.download:
                self._report_missing(name, f"The '{name}' features need a download of {size}")
                return False
            log.warning("Downloading %s (%s, once) for the '%s' features.", model.repo, size, name)
        try:
            meter = None if is_local else Meter("download", self.progress)
            return models.prepare(name, meter, self.cancel)
        except ModelUnavailable as error:
            self._report_missing(name, str(error))
            return False

    def _add_to_manifest(self, name: str) -> None:
        """Make a set one of the collection's own, which later updates keep up."""
        if name not in manifest.load(self.folder).features:
            home.edit_manifest(
                self.folder, lambda old: replace(old, features=(*old.features, name))
            )
