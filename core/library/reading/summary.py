"""Counts and lists that describe a whole collection."""

import os
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from ..reports import Status
from ..store import catalogue
from .index_view import IndexView

_SKIPPED = """
SELECT root, path, name, reason FROM unread JOIN folders ON folder = id WHERE reason IS NOT NULL
UNION ALL SELECT root, path, x'', problem FROM folders WHERE problem != ''"""
COUNT_SKIPPED = f"SELECT count(*) FROM ({_SKIPPED})"
_COUNT_WAITING = """
SELECT count(*) FROM unread JOIN folders ON folder = id
WHERE due AND reason IS NULL AND NOT offline"""


def status(view: IndexView) -> Status:
    roots = view.manifest.roots
    tops = view.query("SELECT root, path FROM folders WHERE offline AND problem IS NOT NULL")
    sets = dict.fromkeys([*view.manifest.features, *view.snapshot.matrices])
    return Status(
        photos=view.count,
        coverage={name: view.covered(name) for name in sets},
        skipped=view.query(COUNT_SKIPPED)[0][0],
        offline=sorted(roots[root] / os.fsdecode(path) for root, path in tops if root in roots),
        disk_bytes=_disk_bytes(view.folder),
        outdated=list(filter(view.is_outdated, sets)),
        waiting=view.query(_COUNT_WAITING)[0][0],
        videos=view.query("SELECT coalesce(sum(videos), 0) FROM folders")[0][0],
        online_only=int(np.count_nonzero(view.files.evicted & view.files.live)),
    )


def paths(view: IndexView) -> list[Path]:
    query = (
        "SELECT folder, name FROM folders CROSS JOIN files ON folder = folders.id "
        "WHERE gone IS NULL AND row IS NOT NULL ORDER BY root, path, name"
    )
    folders = view.folder_paths
    with catalogue.reading(view.folder) as db:
        files = db.execute(query).fetchall()
    return [folders[folder] / os.fsdecode(name) for folder, name in files if folder in folders]


def skipped(view: IndexView) -> dict[Path, str]:
    roots = view.manifest.roots
    return {
        roots[root] / os.fsdecode(path) / os.fsdecode(name): reason
        for root, path, name, reason in sorted(view.query(_SKIPPED))
        if root in roots
    }


def folders(view: IndexView) -> dict[Path, int]:
    counts = np.bincount(view.files.folder[view.files.live]).tolist()
    known = view.folder_paths.items()
    return {path: counts[id] for id, path in known if id < len(counts) and counts[id]}


def months(view: IndexView) -> dict[tuple[int, int], int]:
    days, counts = np.unique(view.files.date[view.files.live] // 86_400, return_counts=True)
    totals: Counter[tuple[int, int]] = Counter()
    for number, count in zip(days.tolist(), counts.tolist(), strict=True):
        day = date(1970, 1, 1) + timedelta(number)
        totals[day.year, day.month] += count
    return dict(totals)


def formats(view: IndexView) -> dict[str, int]:
    counts = np.bincount(view.files.format[view.files.live], minlength=256).tolist()
    commonest = sorted(view.format_ids.items(), key=lambda pair: (-counts[pair[1]], pair[0]))
    return {name: counts[id] for name, id in commonest if counts[id]}


def _disk_bytes(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a journal, or one that the writer just deleted
                total += os.path.getsize(os.path.join(parent, name))
    return total
