"""The folder that holds every index, and listing, making and deleting the indexes in it."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from ...features.errors import MorelikeError
from ...features.sets import DEFAULT_SETS
from ..disk import is_held_open
from . import manifest
from .errors import Busy
from .manifest import Manifest
from .store import matrix
from .store.catalogue import writing_errors
from .store.upgrade import create_catalogue

_OPENED = "opened"  # an empty file whose date orders the recent collections
_FORGOTTEN = "forgotten"


def home_folder() -> Path:
    home = os.environ.get("MORELIKE_HOME") or user_data_path("morelike", appauthor=False)
    return resolved(home)


def home_of(index: Path) -> Path:
    return index.parent.parent


def resolved(folder: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(os.path.expanduser(folder)))


def require_folder(path: Path) -> None:
    if not os.path.isdir(path):
        problem = "is not a folder" if os.path.exists(path) else "does not exist"
        raise MorelikeError(f"{path} {problem}")


def indexes(home: Path) -> dict[Path, Manifest]:
    """Every index in a home, the last opened first."""

    def opened(folder: Path) -> int:
        with suppress(OSError):
            return (folder / _OPENED).stat().st_mtime_ns
        return 0

    folders = sorted((home / "collections").glob("*"), key=opened, reverse=True)
    return {folder: found for folder in folders if (found := manifest.peek(folder))}


def create_index(home: Path, root: Path) -> Path:
    """The caller holds `editing`, so that no other process makes one for the same folder."""
    folder = home / "collections" / secrets.token_hex(8)
    folder.mkdir(0o700)
    create_catalogue(folder)
    manifest.save(folder, Manifest(folder.name, {1: root}, tuple(DEFAULT_SETS)))
    return folder


def note_opened(folder: Path) -> None:
    with suppress(OSError):  # a full disk must not stop a search
        (folder / _OPENED).touch(0o600)
        now = time.time_ns()  # finer than the file system's own clock
        os.utime(folder / _OPENED, ns=(now, now))


def edit_manifest(folder: Path, edit: Callable[[Manifest], Manifest]) -> None:
    with writing_errors(folder), editing(home_of(folder)):
        before = manifest.load(folder)
        if (after := edit(before)) != before:
            manifest.save(folder, after)


def delete_index(folder: Path, *keep: Path) -> None:
    """Delete an index's files, except `keep`. The manifest goes last, so a retry can finish."""
    for path in folder.iterdir():
        if path.is_dir():
            # Windows keeps a matrix for as long as any results map it.
            may_stay = sys.platform == "win32" and path.name == matrix.FOLDER
            shutil.rmtree(path, ignore_errors=may_stay)
        elif path not in keep and path.suffix != ".json":
            try:
                path.unlink(missing_ok=True)
            except PermissionError:  # on Windows, while another program has it open
                os.truncate(path, 0)
    manifest.remove(folder)


def require_closed(folder: Path) -> None:
    """On Windows, that no other program has the index's databases open."""
    if any(map(is_held_open, folder.glob("*.sqlite"))):
        raise Busy("Nothing was deleted: close this collection's window, and try again")


def delete_remains(folder: Path) -> None:
    """What `delete_index` left. Whatever cannot go now is marked for `clear_forgotten`."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        (folder / _FORGOTTEN).touch()


def clear_forgotten(home: Path) -> None:
    for mark in list((home / "collections").glob(f"*/{_FORGOTTEN}")):
        with suppress(OSError):
            delete_remains(mark.parent)


def merged_indexes(index: Path) -> list[Path]:
    """The folders of the collections that this one has taken in."""
    folders = [path.parent for path in index.parent.glob(f"*/{manifest.MERGED_INTO}")]
    return [folder for folder in folders if manifest.follow(folder) == index]


def current_id(id: str) -> str:
    """A collection's id or, if it was merged, that of the one that took it in."""
    return id and manifest.follow(home_folder() / "collections" / id).name


@contextmanager
def editing(home: Path) -> Iterator[None]:
    from filelock import FileLock  # slow to import, and a search never needs it

    collections = home / "collections"
    home.mkdir(0o700, parents=True, exist_ok=True)
    collections.mkdir(0o700, exist_ok=True)
    with FileLock(collections / ".lock", mode=0o600):
        yield
