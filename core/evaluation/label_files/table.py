"""A table of labels or grades, as people and spreadsheets write them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ....features.decoding.suffixes import looks_like_photo
from ...text import counted
from .cells import Heading, grade_of, heading_of, is_missing, labels_in
from .columns import SAMPLE_ROWS, Column, Layout, Unclear, find_layout, spaced_labels
from .rows import IsPhoto, LabelError, LabelFile, Row, first_few

_SEPARATORS = ",;\t| "
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|count:?", re.IGNORECASE)


class _Line(NamedTuple):
    number: int
    cells: list[str]


def read_table(file: Path, text: str, is_photo: IsPhoto) -> LabelFile:
    try:
        separator = max(
            _SEPARATORS, key=lambda separator: _separator_score(text, separator, is_photo)
        )
        lines = list(_lines(text, separator))
    except csv.Error as error:
        raise LabelError(file, None, f"this is not a table ({error})") from error
    header, body = _split_header(lines, is_photo)
    body, passed_over = _data_lines(file, header, body, separator)
    if not body:
        return LabelFile([], [])
    width = max(len(header), *(len(line.cells) for line in body))
    columns = [
        Column(at + 1, _cell(header, at), [_cell(line.cells, at) for line in body])
        for at in range(width)
    ]
    try:
        layout = find_layout(columns, is_photo)
        _check_spaces(layout, separator)
    except Unclear as error:
        raise LabelError(file, body[0].number, str(error)) from None

    rows: list[Row] = []
    listed: dict[str, int | None] = {}
    prefixes = _prefixes(layout.labels)
    for at, (number, _) in enumerate(body):
        photo = layout.photo.cells[at]
        if not photo:
            passed_over.append(number)
            continue
        if layout.grade:
            found = _graded(file, number, photo, layout.labels[0].cells[at], layout.grade.cells[at])
        elif layout.flags:
            found = list(_flagged(file, number, photo, layout.flags, at))
        else:
            found = list(_labelled(number, photo, prefixes, at))
        rows += found
        if not (found or layout.flags):
            passed_over.append(number)
        elif not layout.grade:
            listed.setdefault(photo, number)
    return LabelFile(rows, list(_notes(layout, columns, passed_over)), listed)


def _cell(cells: Sequence[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


def _lines(text: str, separator: str) -> Iterator[_Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in reader:
        # Spreadsheets, and our own exports, put an apostrophe before text that looks like a sum.
        cells = [re.sub(r"^'(?=[-+=@])", "", cell.strip()) for cell in row]
        if any(cells):
            yield _Line(reader.line_num, cells)


def _separator_score(text: str, separator: str, is_photo: IsPhoto) -> tuple[int, int, int]:
    """The right separator sets photos' names apart from the rest of their rows."""
    start = islice(_lines(text, separator), SAMPLE_ROWS)
    split = [cells for _, cells in start if len(cells) > 1]
    named = [[cell for cell in cells if looks_like_photo(cell)] for cells in split]
    # A space may as well be part of a name, so it counts only where nothing else separates.
    if separator == " " and any(
        other in cell for row in split for cell in row for other in ",;\t|"
    ):
        return 0, 0, 0
    known = sum(any(map(is_photo, cells)) for cells in (named if any(named) else split))
    return known, sum(map(bool, named)), 0 if separator == " " else len(split)


def _split_header(lines: list[_Line], is_photo: IsPhoto) -> tuple[list[str], list[_Line]]:
    """Pass over titles and notes, to the first photo. The headings are the best row above it."""
    has_suffixes = any(any(map(looks_like_photo, cells)) for _, cells in lines[:SAMPLE_ROWS])
    names_photo = looks_like_photo if has_suffixes else is_photo
    for at, (_, cells) in enumerate(lines):
        headings = set(map(heading_of, cells))
        if sum(map(bool, cells)) > 1 and Heading.PHOTO in headings and _has_role(headings):
            return cells, lines[at + 1 :]
        if len(cells) > 1 and any(map(names_photo, cells)):
            while at and _is_data(lines[at - 1].cells, lines[at : at + SAMPLE_ROWS], is_photo):
                at -= 1
            above = (line.cells for line in reversed(lines[:at]))
            return next(filter(_could_be_headings, above), []), lines[at:]
    return [], []


def _is_data(cells: list[str], below: Sequence[_Line], is_photo: IsPhoto) -> bool:
    """A first row whose photo is misspelt, or lacks its suffix, is still no row of headings."""
    if len(cells) != len(below[0].cells) or Heading.PHOTO in map(heading_of, cells):
        return False
    return any(
        (is_photo(cell) and looks_like_photo(below[0].cells[at]))
        or (grade_of(cell) is None and any(_cell(line.cells, at) == cell for line in below))
        for at, cell in enumerate(cells)
        if cell and all(line.cells != cells for line in below)
    )


def _could_be_headings(cells: list[str]) -> bool:
    is_rule = all(re.fullmatch(r"[-=:\s]*", cell) for cell in cells)
    return (sum(map(bool, cells)) > 1 or not cells[0]) and not is_rule


def _has_role(headings: set[Heading]) -> bool:
    return bool(headings & {Heading.LABEL, Heading.QUERY, Heading.TOPIC, Heading.RELEVANCE})


def _data_lines(
    file: Path, header: list[str], lines: list[_Line], separator: str
) -> tuple[list[_Line], list[int]]:
    """The rows of data, and the numbers of the notes and totals among them."""
    data, passed_over = [], []
    for line in lines:
        filled = [cell for cell in line.cells if cell]
        has_photo = any(map(looks_like_photo, filled))
        if line.cells == header or not any(re.search(r"[^-=:]", cell) for cell in filled):
            continue
        parts = (part.strip() for cell in filled for part in re.split(r"[,;\t|]", cell))
        if not has_photo and any(map(looks_like_photo, parts)):
            raise LabelError(file, line.number, "this row is laid out unlike the others")
        is_note = len(line.cells) == 1 or (len(filled) == 1 and " " in filled[0])
        if not has_photo and (is_note or filled[0].startswith("#") or _TOTAL.fullmatch(filled[0])):
            passed_over.append(line.number)
        elif header and any(line.cells[len(header) :]):
            problem = f"too many cells; quote those that hold {separator!r}"
            raise LabelError(file, line.number, problem)
        else:
            data.append(line)
    return data, passed_over


def _check_spaces(layout: Layout, separator: str) -> None:
    if separator == " " and len(layout.labels) > 1 and not layout.labels[0].title:
        raise Unclear("spaces may separate these labels or belong to them; use commas")
    for column in () if layout.grade else layout.labels:
        if cell := spaced_labels(column):
            raise Unclear(
                f"{cell!r} in {column} may be one label or several; put commas or semicolons "
                "between labels, or head the column 'label' if each cell is one"
            )


def _prefixes(columns: Sequence[Column]) -> dict[Column, str]:
    """Class 3 of `coarse` is not class 3 of `fine`, but `label1` and `label2` share theirs."""
    kinds = {column.title.casefold().rstrip("0123456789 _") for column in columns if column.grades}
    return {c: f"{c.title} " if c.grades and len(kinds) > 1 else "" for c in columns}


def _labelled(line: int, photo: str, prefixes: dict[Column, str], at: int) -> Iterator[Row]:
    for column, prefix in prefixes.items():
        cell = column.cells[at]
        for label in [cell] if cell and column.heading is Heading.QUERY else labels_in(cell):
            yield Row(line, photo, prefix + label, True)


def _graded(file: Path, line: int, photo: str, query: str, cell: str) -> list[Row]:
    if not cell:
        return []
    if not query:
        raise LabelError(file, line, "this row has a grade, but no query for it")
    if (grade := grade_of(cell)) is None:
        raise LabelError(file, line, f"relevance is a whole number, yes or no, not {cell!r}")
    return [Row(line, photo, query, grade > 0)]


def _flagged(file: Path, line: int, photo: str, flags: Sequence[Column], at: int) -> Iterator[Row]:
    for column in flags:
        cell = column.cells[at]
        grade = grade_of(cell)
        if is_missing(cell):
            # Where the column never says no, a blank does.
            if min(column.grades, default=1) <= 0:
                yield Row(line, photo, column.title, None)
        elif grade is None or (
            column.heading is not Heading.RELEVANCE
            and (grade not in (-1, 0, 1) or (grade == -1 and 0 in column.grades))
        ):
            problem = f"{column} is read as a label, so it takes 1 or 0, yes or no, not {cell!r}"
            raise LabelError(file, line, problem)
        elif grade > 0:
            yield Row(line, photo, column.title, True)


def _notes(layout: Layout, columns: Sequence[Column], passed_over: list[int]) -> Iterator[str]:
    photos = f"Photos are from {layout.photo}"
    if layout.grade:
        yield (
            f"{photos}, queries from {layout.labels[0]} and grades from {layout.grade}; "
            "above 0, or yes, is relevant."
        )
    elif layout.flags:
        yield f"{photos}. Each of these columns is a label: {first_few(layout.flags, 20)}."
    else:
        yield f"{photos}, and labels from {first_few(layout.labels, 20)}."
    used = {layout.photo, layout.grade, *layout.labels, *layout.flags}
    if unused := [column for column in columns if column.values and column not in used]:
        yield f"Not used: {first_few(unused, len(unused))}."
    if passed_over:
        rows, lines = counted(len(passed_over), "row"), first_few(sorted(passed_over))
        yield f"Passed over {rows} with no photo, label or grade: line {lines}."
