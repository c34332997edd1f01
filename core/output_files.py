"""Writes the files that users ask for: whole or not at all, and safe to open in a spreadsheet."""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..features.errors import MorelikeError
from .disk import delete_abandoned_drafts, whole_file

_FORMULA_STARTS = ("=", "+", "-", "@")
_BAD_NAMES = "surrogateescape" if os.name == "posix" else "replace"


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    try:
        delete_abandoned_drafts(Path(os.path.realpath(path)).parent)
        with whole_file(path) as stream:
            yield stream
    except OSError as error:
        raise MorelikeError(f"Cannot write {path}: {error.strerror}") from error


def write_bytes(path: Path, data: bytes) -> None:
    with output_file(path) as stream:
        stream.write(data)


def write_text(path: Path, pieces: str | Iterable[str]) -> None:
    """As UTF-8. A file name that is not text keeps its own bytes."""
    with output_file(path) as stream:
        for piece in [pieces] if isinstance(pieces, str) else pieces:
            stream.write(piece.encode(errors=_BAD_NAMES))


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    def pieces() -> Iterator[str]:
        yield "\N{BYTE ORDER MARK}"  # or Excel takes UTF-8 for the local code page
        yield from csv_lines(rows)

    write_text(path, pieces())


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Numbers stay numbers, and no text can act as a formula."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(_inert(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue().removesuffix("\r\n") + "\n"


def _inert(text: str) -> str:
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky else text
