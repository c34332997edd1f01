"""Tables of results, for a terminal, a Markdown page, a notebook, a paper or a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from ..text import one_line

_NUMBER = r"[+-]?\d+(?:\.\d+)?"
# A figure, then its margin, the paper's figure in brackets, or a per cent sign.
_CELL = re.compile(rf"(?:({_NUMBER})(?: ±({_NUMBER})| \(({_NUMBER})\)|(%))?|-?)")
_LATEX = {letter: f"\\{letter}" for letter in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
    "±": r"$\pm$", "\n": " ", "`": "",
}  # fmt: skip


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

    def _repr_html_(self) -> str:
        rows = [("th", self.header), *(("td", row) for row in self.rows)]
        lines = ("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) for tag, row in rows)
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"<table><caption>{escape(self.title)}</caption>{body}</table>{notes}"

    def latex(self) -> str:
        """It needs the package booktabs."""
        special = str.maketrans(_LATEX)
        header, *rows = (
            " & ".join(cell.translate(special) for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        sides = "".join("r" if _figures(column) else "l" for column in self._columns())
        lines = [
            *(r"\begin{table}", r"\centering", rf"\caption{{{self.title.translate(special)}}}"),
            *(rf"\begin{{tabular}}{{{sides}}}", r"\toprule", header, r"\midrule", *rows),
            *(r"\bottomrule", r"\end{tabular}", r"\end{table}"),
        ]
        return "\n".join(lines) + "\n"

    def plain_rows(self) -> list[Sequence[object]]:
        """For CSV: the header, then rows in which each number has a cell of its own."""
        columns: list[Sequence[object]] = []
        for name, column in zip(self.header, self._columns(), strict=True):
            if not (figures := _figures(column)):
                columns.append([name, *column])
                continue
            value, margin, papers, percent = zip(*figures, strict=True)
            columns.append([f"{name}, %" if any(percent) else name, *map(_number, value)])
            for title, texts in ((f"{name}, margin", margin), (f"{name}, paper", papers)):
                if any(texts):
                    columns.append([title, *map(_number, texts)])
        return list(zip(*columns, strict=True))

    def _columns(self) -> list[list[str]]:
        return [[row[at] for row in self.rows] for at in range(len(self.header))]


def _figures(column: Sequence[str]) -> list[tuple[str, ...]]:
    """Empty unless the column has figures, and nothing else."""
    matches = [match.groups() for match in map(_CELL.fullmatch, column) if match]
    return matches if len(matches) == len(column) and any(each[0] for each in matches) else []


def _number(text: str | None) -> float | None:
    return None if not text else float(text) if "." in text else int(text)


def how_made(facts: Mapping[str, str]) -> str:
    """A report's section on what its figures come from, in Markdown."""
    lines = (f"- {name}: {one_line(fact)}" for name, fact in facts.items())
    return "### How this was made\n\n" + "\n".join(lines)


def as_latex(tables: Iterable[Table], facts: Mapping[str, str]) -> str:
    about = (f"% {name}: {one_line(fact)}" for name, fact in facts.items())
    return "\n".join([r"% Needs \usepackage{booktabs}", *about, "", *map(Table.latex, tables)])


def with_columns(
    rows: Iterable[Sequence[object]], columns: Mapping[str, object]
) -> Iterator[list[object]]:
    """Add the same values to each row under the header. A CSV file has no other place for them."""
    for at, row in enumerate(rows):
        yield [*row, *(columns.values() if at else columns)]
