"""Copy photos to a folder, or export a list of them."""

import errno
import json
import os
import shutil
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from ..features.errors import MorelikeError
from .output_files import write_csv, write_text
from .photos import Photo
from .text import one_line

if TYPE_CHECKING:
    from .search.results import Hit

LIST_SUFFIXES = (".csv", ".json", ".txt")
LIST_VERSION = 1
_COLUMNS = ("rank", "score", "path", "relative", "taken", "camera", "width", "height", "format")


class Copies(NamedTuple):
    copied: list[Path]  # the new files
    failed: dict[Photo, str]  # with the reason


def copy_photos(
    photos: Sequence[Photo],
    folder: Path,
    progress: Callable[[int, int], object] | None = None,
    cancel: threading.Event | None = None,
) -> Copies:
    """Copy the originals into a folder. A name that is taken gets a number, as in "a (2).jpg"."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise MorelikeError(f"Cannot make the folder {folder}: {error.strerror}") from error
    copies = Copies([], {})
    tried: Counter[str] = Counter()
    for done, photo in enumerate(photos, 1):
        if cancel and cancel.is_set():
            break
        try:
            copies.copied.append(_copy(photo.path, folder, tried))
        except OSError as error:
            reason = error.strerror or str(error)
            copies.failed[photo] = "the original is offline" if photo.offline else reason
            if error.errno == errno.ENOSPC:
                copies.failed.update(dict.fromkeys(photos[done:], reason))
                break
        if progress:
            progress(done, len(photos))
    return copies


def _copy(source: Path, folder: Path, tried: Counter[str]) -> Path:
    with source.open("rb") as original:
        target, copy = _create(source, folder, tried)
        try:
            with copy:
                shutil.copyfileobj(original, copy)
        except BaseException:
            target.unlink()
            raise
    with suppress(OSError):  # some drives keep no dates, and the copy is good without
        status = source.stat()
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    return target


def _create(source: Path, folder: Path, tried: Counter[str]) -> tuple[Path, BinaryIO]:
    while True:
        tried[source.name] += 1
        number = tried[source.name]
        target = folder / (
            f"{source.stem} ({number}){source.suffix}" if number > 1 else source.name
        )
        with suppress(FileExistsError):
            return target, target.open("xb")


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


def write_list(items: "Iterable[Photo | Hit]", path: Path) -> int:
    """Write a .csv, .json or .txt file, by its suffix, and return how many photos it lists."""
    suffix = path.suffix.lower()
    if suffix not in LIST_SUFFIXES:
        raise MorelikeError(f"Cannot write {path.name}: end the name in .csv, .json or .txt")
    rows = [{"rank": rank, **describe(item)} for rank, item in enumerate(items, 1)]
    if suffix == ".json":
        write_text(path, json.dumps({"version": LIST_VERSION, "photos": rows}, indent=1) + "\n")
    elif suffix == ".csv":
        write_csv(path, [_COLUMNS, *([row[column] for column in _COLUMNS] for row in rows)])
    else:
        write_text(path, (f"{one_line(row['path'])}\n" for row in rows))
    return len(rows)
