"""The folder that holds every index, and finding or making a collection's index in it."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from ...features.errors import MorelikeError
from ...features.sets import DEFAULT_SETS
from . import manifest
from .manifest import Manifest
from .store import catalogue
from .store.catalogue import writing_errors
from .store.upgrade import create_catalogue

_OPENED = "opened"  # an empty file whose date orders the recent collections


def home_folder() -> Path:
    home = os.environ.get("MORELIKE_HOME") or user_data_path("morelike", appauthor=False)
    return resolved(home)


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


def open_index(home: Path, roots: Sequence[Path]) -> Path:
    """Return the index that has most of these roots, adding the rest to it; or else a new one."""
    with writing_errors(home):
        folder, missing = _best_match(home, roots)
        if folder is None or missing:
            for root in missing:
                require_folder(root)
            with _editing(home / "collections"):
                folder, missing = _best_match(home, roots)  # another process may have made it
                folder = folder or _create(home)
                known = manifest.peek(folder) or Manifest(folder.name, {}, tuple(DEFAULT_SETS))
                manifest.save(folder, with_roots(known, missing))
    return folder


def note_opened(folder: Path) -> None:
    with suppress(OSError):  # a full disk must not stop a search
        (folder / _OPENED).touch(0o600)
        now = time.time_ns()  # finer than the file system's own clock
        os.utime(folder / _OPENED, ns=(now, now))


def with_roots(known: Manifest, roots: Sequence[Path]) -> Manifest:
    new = [root for root in dict.fromkeys(roots) if root not in known.roots.values()]
    return replace(known, roots=known.roots | dict(enumerate(new, max(known.roots, default=0) + 1)))


def edit_manifest(folder: Path, edit: Callable[[Manifest], Manifest]) -> None:
    with writing_errors(folder), _editing(folder.parent):
        before = manifest.load(folder)
        if (after := edit(before)) != before:
            manifest.save(folder, after)


def delete_index(folder: Path, keep: Path) -> None:
    """Delete an index's files, except `keep`. The manifest goes last, so a retry can finish."""
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path != keep and path.suffix != ".json":
            path.unlink()
    manifest.remove(folder)


def _best_match(home: Path, roots: Sequence[Path]) -> tuple[Path | None, list[Path]]:
    best, missing = None, list(roots)
    for folder, known in indexes(home).items():
        lacking = [root for root in roots if root not in known.roots.values()]
        if len(lacking) < len(missing):
            best, missing = folder, lacking
    if best:
        manifest.load(best)
        catalogue.refuse_newer(best)
    return best, missing


def _create(home: Path) -> Path:
    folder = home / "collections" / secrets.token_hex(8)
    folder.mkdir(0o700)
    create_catalogue(folder)
    return folder


@contextmanager
def _editing(collections: Path) -> Iterator[None]:
    from filelock import FileLock  # slow to import, and a search never needs it

    collections.parent.mkdir(0o700, parents=True, exist_ok=True)
    collections.mkdir(0o700, exist_ok=True)
    with FileLock(collections / ".lock", mode=0o600):
        yield
