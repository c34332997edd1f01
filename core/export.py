"""Exports a list of photos, a line at a time."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..features.errors import MorelikeError
from .output_files import write_csv, write_text
from .photos import Photo
from .text import one_line

if TYPE_CHECKING:
    from .search.listings import Hit

LIST_SUFFIXES = (".csv", ".json", ".txt")
LIST_VERSION = 1
_COLUMNS = ("rank", "score", "path", "relative", "taken", "camera", "width", "height", "format")


class _Cancelled(Exception):
    pass


def describe(item: "Photo | Hit") -> dict[str, Any]:
    """A photo or a hit, as values that suit JSON."""
    photo, score = (item, None) if isinstance(item, Photo) else (item.photo, float(item.score))
    return {
        "path": str(photo.path),
        "score": score,
        "relative": photo.relative,
        "taken": photo.taken and photo.taken.isoformat(),
        "camera": photo.camera,
        "width": photo.width,
        "height": photo.height,
        "format": photo.format,
        "offline": photo.offline,
    }


def write_list(
    items: "Iterable[Photo | Hit]",
    path: Path,
    progress: Callable[[int], object] | None = None,
    cancel: threading.Event | None = None,
) -> int | None:
    """Write a .csv, .json or .txt file, by its suffix, and return how many photos it lists.

    If it is cancelled it returns None, and as after a failure, a file that was there stays.
    """
    suffix = path.suffix.lower()
    if suffix not in LIST_SUFFIXES:
        raise MorelikeError(f"Cannot write {path.name}: end the name in .csv, .json or .txt")
    count = 0

    def rows() -> Iterator[dict[str, Any]]:
        nonlocal count
        for count, item in enumerate(items, 1):
            if cancel and cancel.is_set():
                raise _Cancelled
            yield {"rank": count, **describe(item)}
            if progress:
                progress(count)

    try:
        if suffix == ".json":
            write_text(path, _json_pieces(rows()))
        elif suffix == ".csv":
            write_csv(path, chain([_COLUMNS], ([row[each] for each in _COLUMNS] for row in rows())))
        else:
            write_text(path, (f"{one_line(row['path'])}\n" for row in rows()))
    except _Cancelled:
        return None
    return count


def _json_pieces(rows: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield f'{{"version": {LIST_VERSION}, "photos": ['
    for number, row in enumerate(rows):
        yield f"{',' if number else ''}\n {json.dumps(row)}"
    yield "\n]}\n"
