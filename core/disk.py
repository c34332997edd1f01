"""Writing files so that a crash leaves them usable, and noticing when someone else wrote them."""

import os
from pathlib import Path
from typing import Any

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


def replace_contents(path: Path, data: bytes) -> None:
    draft = path.with_name(path.name + ".new")
    draft.unlink(missing_ok=True)
    write_at(draft, 0, data)
    draft.replace(path)
