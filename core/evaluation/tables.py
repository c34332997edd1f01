"""Tables of results, for a terminal, a Markdown page or a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..export import csv_cell


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        """Markdown, with the columns lined up so that it also reads as plain text."""
        cells = [[cell.replace("|", r"\|") for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
        return "\n\n".join([f"### {self.title}", "\n".join(lines), *self.notes])


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Numbers stay numbers, and no text can act as a spreadsheet formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [csv_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def write_csv(file: Path, rows: Iterable[Iterable[object]]) -> None:
    # The byte-order mark makes Excel read it as UTF-8.
    file.write_text(csv_text(rows), "utf-8-sig", errors="surrogateescape")
