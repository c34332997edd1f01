"""Writing files so that a crash leaves them usable, and noticing when someone else wrote them."""

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from .change_times import change_time

if sys.platform != "win32":
    import fcntl

SUSPECT = ""  # a recorded stamp that matches no file, and so asks for a verification
_WINDOWS_PATIENCE = 2.0  # seconds for a reader, or a virus scanner, to let go of a file


def stamp(path: str | Path) -> str:
    """A text that changes whenever the file does."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return "missing"
    return f"{status.st_size}:{status.st_mtime_ns}:{change_time(path, status)}"


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


def sync(file: BinaryIO) -> None:
    """Put what was written on the drive itself. On macOS `fsync` stops at the drive's cache."""
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        with suppress(OSError):  # network drives refuse
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def replace_file(source: Path, target: Path) -> None:
    """Windows refuses while any program has either open, so there this waits a moment."""
    deadline = time.monotonic() + _WINDOWS_PATIENCE
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(0.02)
    return os.replace(source, target)


def is_held_open(path: Path) -> bool:
    """Whether some program keeps this file from being deleted, which only happens on Windows."""
    try:
        if sys.platform == "win32":
            replace_file(path, path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def write_at(path: Path, offset: int, data: Any) -> None:
    """Write a buffer durably, creating the file if need be. Nothing else in it changes."""
    with open(path, "r+b", opener=_open_private) as file:
        file.seek(offset)
        file.write(data)
        sync(file)


def read_at(path: Path, offset: int, length: int) -> bytes:
    """Return fewer bytes than asked for if the file is short or missing."""
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            return file.read(length)
    except FileNotFoundError:
        return b""


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Write a file that appears whole or not at all. One that is there stays until then."""
    if path.exists() and not path.is_file():  # such as /dev/stdout, which cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = Path(os.path.realpath(path))
    with open_draft(path.parent, mode) as (draft, stream):
        with stream:
            yield stream
            sync(stream)
        with suppress(OSError):  # it is new, or the drive keeps no permissions
            draft.chmod(path.stat().st_mode)
        replace_file(draft, path)


def replace_contents(path: Path, data: bytes, mode: int = 0o600) -> None:
    with whole_file(path, mode) as stream:
        stream.write(data)


def draft_beside(path: Path) -> Path:
    """A new, hidden name in the same folder."""
    return path.with_name(f".morelike-{os.urandom(6).hex()}.part")


@contextmanager
def open_draft(folder: Path, mode: int = 0o666) -> Iterator[tuple[Path, BinaryIO]]:
    """A new hidden file, to write, close and rename. Otherwise it is deleted at the end."""
    draft = draft_beside(folder / "draft")
    with ExitStack() as stack:
        stack.callback(draft.unlink, missing_ok=True)
        stream = stack.enter_context(open(draft, "xb", opener=partial(os.open, mode=mode)))
        if sys.platform != "win32":  # where a file that is open cannot be deleted anyway
            stack.callback(os.close, held := os.dup(stream.fileno()))
            with suppress(OSError):  # the drive has no locks
                fcntl.flock(held, fcntl.LOCK_EX)
        yield draft, stream


def delete_abandoned_drafts(folder: Path) -> None:
    """Delete what `open_draft` left when its process was killed. Drafts in use are locked."""
    for draft in folder.glob(f".morelike-{'[0-9a-f]' * 12}.part"):
        with suppress(OSError):
            if sys.platform != "win32":
                with draft.open("r+b") as stream:
                    fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            draft.unlink()


def publish_new(targets: Mapping[Path, Path]) -> None:
    """Give all these drafts their names, or none. Raises FileExistsError rather than overwrite."""
    with ExitStack() as undo:
        for draft, target in targets.items():
            try:
                os.link(draft, target)
                undo.callback(target.unlink)
            except OSError:  # the name is taken, or the drive has no hard links, like FAT
                if os.path.lexists(target):
                    raise FileExistsError(target) from None
                draft.rename(target)
                undo.callback(target.rename, draft)
        undo.pop_all()
