"""Whether one folder is another, or lies within it, however the two are spelled."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .indexing.walk import is_passed_over

_WAIT_SECONDS = 2.0

Inode = tuple[int, int]


@dataclass(frozen=True)
class Place:
    path: Path  # as it was spelled
    real: Path  # with no link in it
    # Of `real` and each folder above it. They see through letter case and second mounts.
    inodes: tuple[Inode | None, ...] = (None,)

    def steps_from(self, outer: "Place") -> Path | None:
        """The path from `outer` down to here, which is "." for the same folder."""
        if self.real.is_relative_to(outer.real):
            return self.real.relative_to(outer.real)
        if outer.inodes[0] and outer.inodes[0] in self.inodes:
            depth = self.inodes.index(outer.inodes[0])
            return Path(*self.real.parts[len(self.real.parts) - depth :])
        return None

    def walked_from(self, outer: "Place", excluded: Iterable["Place"]) -> Path | None:
        """As `steps_from`, but only if a scan of `outer` gets here."""
        steps = self.steps_from(outer)
        if steps is None or not steps.parts:
            return steps
        for own in excluded:
            if self.steps_from(own) is not None and own.steps_from(outer) not in (None, Path()):
                return None
        folder = outer.real
        for name in steps.parts:
            try:
                folder /= _as_listed(folder, name)
            except PermissionError:
                return None
            if is_passed_over(folder):
                return None
        return folder.relative_to(outer.real)


def survey(paths: Iterable[Path]) -> dict[Path, Place]:
    """Look at these folders. One on a drive that does not answer is known by its path alone."""
    places = {path: Place(path, path) for path in paths}

    def look(path: Path) -> None:
        real = Path(os.path.realpath(path))
        places[path] = Place(path, real, tuple(map(_inode, (real, *real.parents))))

    # Daemons, because nothing can interrupt a call to another collection's dead network drive.
    threads = [threading.Thread(target=look, args=[path], daemon=True) for path in places]
    deadline = time.monotonic() + _WAIT_SECONDS
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    return dict(places)


def _inode(path: Path) -> Inode | None:
    with suppress(OSError):
        status = path.stat()
        return (status.st_dev, status.st_ino) if status.st_ino else None
    return None


def _as_listed(parent: Path, name: str) -> str:
    """The name that a scan sees, on a drive that takes other spellings of it too."""
    try:
        names = os.listdir(parent)
    except PermissionError:
        raise
    except OSError:  # offline
        return name
    if name in names or not (inode := _inode(parent / name)):
        return name
    return next((each for each in names if _inode(parent / each) == inode), name)
