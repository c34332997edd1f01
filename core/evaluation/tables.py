"""Tables of results, for a terminal, a Markdown page or a spreadsheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..text import one_line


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


def how_made(facts: Mapping[str, str]) -> str:
    """A report's section on what its figures come from, in Markdown."""
    lines = (f"- {name}: {one_line(fact)}" for name, fact in facts.items())
    return "### How this was made\n\n" + "\n".join(lines)


def with_columns(
    rows: Iterable[Sequence[object]], columns: Mapping[str, object]
) -> Iterator[list[object]]:
    """Add the same values to each row under the header. A CSV file has no other place for them."""
    for at, row in enumerate(rows):
        yield [*row, *(columns.values() if at else columns)]
