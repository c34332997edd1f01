"""Read a label file, a table or TREC qrels, into rows. Nothing here knows the collection."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ...features.decoding.suffixes import looks_like_photo
from ...features.errors import MorelikeError

MAX_BYTES = 256 * 2**20
_SEPARATORS = ",;\t|"
_QRELS_LINE = re.compile(r"^\s*(\S+)[ \t]+[Qq]?\d+[ \t]+(\S+)[ \t]+([+-]?\d+)\s*$")
_HEADINGS = {
    "photo": re.compile(r"(photo|image|picture|file|img)?(path|name|file|id)?"),
    "label": re.compile(r"(label|class|category|tag|topic|query|subject)s?(name)?"),
    "relevant": re.compile(r"(is)?(relevant|relevance|rel|judge?ment)"),
}
_YES_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}

_Line = tuple[int, list[str]]


class LabelError(MorelikeError):
    def __init__(self, file: Path, line: int | None, problem: str) -> None:
        super().__init__(f"{file.name}{f', line {line}' if line else ''}: {problem}")


class Row(NamedTuple):
    """`relevant` is None in a plain table, where a photo lacks every label not given to it."""

    line: int
    photo: str
    label: str
    relevant: bool | None


def read_rows(file: Path) -> list[Row]:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise LabelError(file, None, f"a label file may have up to {MAX_BYTES >> 20} MB")
        text = file.read_text("utf-8-sig")
    except OSError as error:
        raise LabelError(file, None, error.strerror or "cannot be read") from error
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise LabelError(file, line, "this is not UTF-8 text; save it as CSV UTF-8") from error
    start = list(islice(filter(_has_content, io.StringIO(text)), 20))
    is_qrels = 2 * sum(bool(_QRELS_LINE.match(line)) for line in start) >= len(start)
    rows = list(_qrels_rows(file, text) if is_qrels else _table_rows(file, text))
    if not rows:
        raise LabelError(file, None, "no row has both a photo and a label")
    return rows


def _has_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _qrels_rows(file: Path, text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if fields := _QRELS_LINE.match(line):
            label, photo = (unquote(fields[at], errors="surrogateescape") for at in (1, 2))
            yield Row(number, photo, label, int(fields[3]) > 0)
        elif _has_content(line):
            raise LabelError(file, number, "a qrels line is: topic, 0, photo, relevance")


def _table_rows(file: Path, text: str) -> Iterator[Row]:
    try:
        separator = max(_SEPARATORS, key=lambda separator: _fit(text, separator))
        lines = list(_lines(text, separator))
    except csv.Error as error:
        raise LabelError(file, None, f"this is not a table ({error})") from error
    header, body = _split_header(lines)
    if not body:
        return
    columns = _columns(file, header, body)
    for number, cells in body:
        photo, label, verdict = (
            cells[at] if at is not None and at < len(cells) else "" for at in columns
        )
        if cells == header:
            continue
        if header and any(cells[len(header) :]):
            raise LabelError(file, number, f"too many cells; quote those that hold {separator!r}")
        if not (photo and label):
            # A footer, or a photo left unlabelled; unless it names a photo somewhere else.
            parts = (part.strip() for cell in cells for part in re.split(f"[{_SEPARATORS}]", cell))
            if not looks_like_photo(photo) and any(map(looks_like_photo, parts)):
                raise LabelError(file, number, "this row is laid out unlike the others")
        elif columns[2] is None:
            yield Row(number, photo, label, None)
        elif verdict:
            yield Row(number, photo, label, _relevant(file, number, verdict))


def _lines(text: str, separator: str) -> Iterator[_Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in reader:
        # Spreadsheets, and our own exports, put an apostrophe before text that looks like a sum.
        cells = [re.sub(r"^'(?=[-+=@])", "", cell.strip()) for cell in row]
        if any(cells):
            yield reader.line_num, cells


def _fit(text: str, separator: str) -> tuple[int, int]:
    """The right separator sets photos' names apart from the rest of their rows."""
    split = [cells for _, cells in islice(_lines(text, separator), 200) if len(cells) > 1]
    return sum(any(map(looks_like_photo, cells)) for cells in split), len(split)


def _headed(header: list[str], role: str) -> list[int]:
    words = (re.sub(r"[\W_]", "", cell.casefold()) for cell in header)
    return [at for at, word in enumerate(words) if word and _HEADINGS[role].fullmatch(word)]


def _split_header(lines: list[_Line]) -> tuple[list[str], list[_Line]]:
    """Pass over titles and notes, to the row of headings or else to the first photo."""
    header: list[str] = []
    for at, (_, cells) in enumerate(lines):
        if sum(map(bool, cells)) < 2:
            continue
        if any(map(looks_like_photo, cells)):
            return header, lines[at:]
        header = cells
        if _headed(header, "photo") and _headed(header, "label"):
            return header, lines[at + 1 :]
    return header, []


def _columns(file: Path, header: list[str], body: list[_Line]) -> tuple[int, int, int | None]:
    """Which columns hold the photo, the label and, if any does, the relevance."""
    sample = [(at, cell) for _, cells in body[:1000] for at, cell in enumerate(cells) if cell]
    named = Counter(at for at, cell in sample if looks_like_photo(cell))
    photos = [at for at, count in named.items() if 2 * count > max(named.values())]
    headed = _headed(header, "photo")
    photos = [at for at in photos if at in headed] or photos or headed
    relevant = next(iter(_headed(header, "relevant")), None)
    labels = _headed(header, "label") or sorted({at for at, _ in sample} - {*photos, relevant})
    for role, found in (("photo", photos), ("label", labels)):
        if len(found) != 1:
            problem = f"cannot tell which column holds the {role}; head just that one {role!r}"
            raise LabelError(file, body[0][0], problem)
    return photos[0], labels[0], relevant


def _relevant(file: Path, line: int, cell: str) -> bool:
    if cell.casefold() in _YES_NO:
        return _YES_NO[cell.casefold()]
    with suppress(ValueError):
        if (grade := float(cell.replace(",", "."))).is_integer():
            return grade > 0
    raise LabelError(file, line, f"relevance is a whole number, yes or no, not {cell!r}")
