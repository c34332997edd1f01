"""Writing files so that a crash leaves them usable, and noticing when someone else wrote them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

SUSPECT = ""  # a recorded stamp that matches no file, and so asks for a verification


def stamp(path: str | Path) -> str:
    """A text that changes whenever the file does."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return "missing"
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


def write_at(path: Path, offset: int, data: Any) -> None:
    """Write a buffer durably, creating the file if need be. Nothing else in it changes."""
    with open(path, "r+b", opener=_open_private) as file:
        file.seek(offset)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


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
    draft = draft_beside(path)
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):  # it is new, or the drive keeps no permissions
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_contents(path: Path, data: bytes, mode: int = 0o600) -> None:
    with whole_file(path, mode) as stream:
        stream.write(data)


def draft_beside(path: Path) -> Path:
    """A new, hidden name in the same folder."""
    return path.with_name(f".morelike-{os.urandom(6).hex()}.part")
