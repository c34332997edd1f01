"""Decides what each column of a table is, from its heading and its values, or refuses to."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ....features.decoding.suffixes import looks_like_photo
from .cells import Heading, grade_of, heading_of, is_fraction, is_missing, labels_in
from .rows import IsPhoto, first_few

SAMPLE_ROWS = 200
_HIGHEST_GRADE = 10  # in a column that its heading does not call grades
_ENOUGH_TO_TELL = 8  # different texts, and none twice, for a column to be no labels
_NAMES_QUERIES = (Heading.QUERY, Heading.TOPIC)
_NAMES_LABELS = (*_NAMES_QUERIES, Heading.LABEL)
_NAMES_GRADES = (Heading.RELEVANCE, Heading.SCORE)
_CHOICES = "head it 'relevant' if it holds grades, 'label' if labels, or 'note' to leave it out"


class Unclear(Exception):
    """The table can be read in more ways than one, or in none."""


@dataclass(eq=False)
class Column:
    number: int
    title: str
    cells: Sequence[str]  # one for each row

    def __str__(self) -> str:
        return repr(self.title) if self.title else f"column {self.number}"

    @cached_property
    def heading(self) -> Heading:
        return heading_of(self.title)

    @cached_property
    def values(self) -> set[str]:
        return {cell for cell in set(self.cells) if not is_missing(cell)}

    @cached_property
    def grades(self) -> set[int]:
        """Its values as grades; none unless they all are."""
        grades = {grade for value in self.values if (grade := grade_of(value)) is not None}
        return set() if any(grade_of(value) is None for value in self.values) else grades

    @property
    def is_yes_or_no(self) -> bool:
        return bool(self.grades) and (self.grades <= {0, 1} or self.grades <= {-1, 1})

    @property
    def could_be_grades(self) -> bool:
        """Mostly so: a stray cell is then refused with its line."""
        grades = [grade_of(cell) for cell in self.cells[:SAMPLE_ROWS] if not is_missing(cell)]
        small = sum(grade is not None and abs(grade) <= _HIGHEST_GRADE for grade in grades)
        return 2 * small > len(grades) and max(self.grades, default=0) <= _HIGHEST_GRADE

    def mirrors(self, other: "Column") -> bool:
        """Whether each value goes with one of the other's, as a class's number and its name."""
        pairs = set(zip(self.cells, other.cells, strict=True))
        return 1 < len(pairs) == len(set(self.cells)) == len(set(other.cells))

    def identifies(self, photo: "Column") -> bool:
        """Whether it has a value of its own for each row or photo, and so groups nothing."""
        distinct = len(self.values) == len(self.cells) or self.mirrors(photo)
        if not distinct or any(len(labels_in(value)) > 1 for value in self.values):
            return False
        if self.heading in (Heading.ID, Heading.PHOTO):
            return True
        if self.grades:
            counts_up = max(self.grades) - min(self.grades) == len(self.grades) - 1
            return not self.could_be_grades or (counts_up and self.number < photo.number)
        return len(self.values) >= _ENOUGH_TO_TELL


class Layout(NamedTuple):
    """With `grade`, the one column of `labels` has the queries. `flags` are one-hot columns."""

    photo: Column
    labels: Sequence[Column] = ()
    grade: Column | None = None
    flags: Sequence[Column] = ()


def find_layout(columns: Sequence[Column], is_photo: IsPhoto) -> Layout:
    photo = _photo_column(columns, is_photo)
    rest = _candidates([column for column in columns if column is not photo], photo)
    if not any(column.values for column in rest):
        raise Unclear("no column holds labels; head the one that does 'label'")
    layout = _by_grade_heading(photo, rest) or _by_label_heading(photo, rest)
    return layout or _by_values(photo, rest)


def _photo_column(columns: Sequence[Column], is_photo: IsPhoto) -> Column:
    def mostly(test: IsPhoto) -> list[Column]:
        counts = {column: sum(map(test, column.cells[:SAMPLE_ROWS])) for column in columns}
        return [column for column, count in counts.items() if 2 * count > max(counts.values())]

    headed = [column for column in columns if column.heading is Heading.PHOTO and column.values]
    found = mostly(looks_like_photo) or headed or mostly(is_photo)
    for better in (headed, [c for c in found if c.heading not in (*_NAMES_LABELS, *_NAMES_GRADES)]):
        found = [column for column in found if column in better] or found
    if len(found) > 1 and all(found[0].mirrors(other) for other in found[1:]):
        known = [column for column in found if all(map(is_photo, column.cells[:SAMPLE_ROWS]))]
        longest = max(known or found, key=lambda column: len(column.cells[0]))
        if all(column.cells[0] in longest.cells[0] for column in known):
            return longest  # a path beside its name
    if len(found) != 1:
        raise Unclear("cannot tell which column holds the photo; head just that one 'photo'")
    return found[0]


def _candidates(columns: Sequence[Column], photo: Column) -> list[Column]:
    """The columns that may hold labels or grades."""
    columns = [
        column
        for column in columns
        if column.heading is not Heading.ASIDE
        and (column.values or column.title)
        and not (column.number == 2 and photo.number == 3 and _is_qrels_filler(column))
    ]
    ids = [
        column
        for column in columns
        if column.heading not in (*_NAMES_LABELS, *_NAMES_GRADES)
        and not column.is_yes_or_no
        and column.identifies(photo)
    ]
    certain = [column for column in ids if column.heading in (Heading.ID, Heading.PHOTO)]
    left_out = ids if len(ids) < len(columns) else certain
    return [column for column in columns if column not in left_out]


def _is_qrels_filler(column: Column) -> bool:
    return not column.title and column.values in ({"0"}, {"Q0"})


def _by_grade_heading(photo: Column, rest: Sequence[Column]) -> Layout | None:
    graded = _headed(rest, Heading.RELEVANCE) or _headed(rest, Heading.SCORE)
    if not graded:
        return None
    others = [column for column in rest if column not in graded and column.values]
    if all(column.is_yes_or_no for column in rest if column.values) and not _headed(
        others, *_NAMES_LABELS, Heading.ID
    ):
        return Layout(photo, flags=rest)
    grade = _only(graded, "cannot tell which column holds the grades", "'relevant'")
    if not any(grade.cells):
        raise Unclear(f"{grade} is empty; fill it in, or head it 'note' to leave it out")
    if not others:
        if grade.heading is Heading.SCORE:
            raise Unclear(f"cannot tell what {grade} is for; head it 'label', or add a 'query'")
        return Layout(photo, flags=graded)
    query = _query_column(others)
    if grade.heading is Heading.SCORE and not grade.is_yes_or_no and grade.grades:
        of_the_photo = len(set(zip(photo.cells, grade.cells, strict=True))) == len(photo.values)
        if of_the_photo and query.heading not in _NAMES_QUERIES:
            raise Unclear(f"{grade} may rate the photo or its relevance to {query}; {_CHOICES}")
    return _graded(photo, query, grade)


def _by_label_heading(photo: Column, rest: Sequence[Column]) -> Layout | None:
    named = _headed(rest, *_NAMES_LABELS)
    others = [column for column in rest if column not in named and column.values]
    flags = [column for column in named if column.is_yes_or_no]
    queries = _headed(named, *_NAMES_QUERIES)
    if not named or (len(rest) > 1 and all(c.is_yes_or_no for c in rest) and not queries):
        return None
    if queries:
        query = _query_column(queries)
        beside = [column for column in (*named, *others) if column not in queries]
        graded = [column for column in beside if column.could_be_grades]
        if graded := _headed(graded, Heading.LABEL) or graded:
            problem = "cannot tell which column holds the grades"
            return _graded(photo, query, _only(graded, problem, "'relevant'"))
        if query.heading is Heading.QUERY:
            if unknown := [column for column in beside if not column.mirrors(query)]:
                raise Unclear(f"cannot tell what {unknown[0]} says of the query; {_CHOICES}")
            return Layout(photo, [query])
    labels = _without_codes(named)
    others = [column for column in others if not any(map(column.mirrors, named))]
    # In `id,photo,label` with 0 and 1, the labels are grades if the ids are those of queries.
    if flags == labels and others:
        raise Unclear(
            f"{flags[0]} may hold two classes, or grades for {others[0]}; rename {others[0]} "
            "to 'query' if they are grades, or to 'note' if not"
        )
    unclear = [column for column in others if column.could_be_grades and len(column.values) > 1]
    for column in (*unclear, *(flag for flag in flags if flag in labels and len(labels) > 1)):
        choices = _CHOICES if column in unclear else "head it 'relevant' or 'note'"
        raise Unclear(f"cannot tell whether {column} holds grades; {choices}")
    return Layout(photo, labels)


def _by_values(photo: Column, rest: Sequence[Column]) -> Layout:
    """No heading is one that we know."""
    filled = [column for column in rest if column.values]
    flags = [column for column in filled if column.is_yes_or_no]
    has_titles = all(column.title for column in filled)
    one_hot = flags and all(column.could_be_grades for column in filled)
    if one_hot and has_titles and not _headed(filled, Heading.ID):
        return Layout(photo, flags=rest)
    for column in filled:
        if all(map(is_fraction, column.values - {"0", "1", "0.0", "1.0"})) and not column.grades:
            raise Unclear(f"{column} holds fractions, which are neither labels nor grades")
    labels = _without_codes(filled)
    numeric = [column for column in labels if column.grades or column.could_be_grades]
    if len(labels) == 1 or not numeric:
        return Layout(photo, labels)
    if len(labels) == 2:
        query, grade = labels[::-1] if numeric == labels[:1] else labels
        in_trec_order = query.number < photo.number < grade.number
        if grade.could_be_grades and (in_trec_order or (len(numeric) == 1 and not has_titles)):
            return _graded(photo, query, grade)
    raise Unclear(
        f"cannot tell what {first_few(labels)} hold; head each 'label', or one 'query' and one "
        "'relevant', or 'note' to leave it out. One-hot columns need their labels as headings"
    )


def _graded(photo: Column, query: Column, grade: Column) -> Layout:
    if grade.heading is not Heading.RELEVANCE and len(grade.grades) > 1 and min(grade.grades) > 0:
        raise Unclear(
            f"{grade} runs from {min(grade.grades)} to {max(grade.grades)}, so every photo would "
            "be relevant; write 0 for those that are not, or head it 'relevant' if all are"
        )
    return Layout(photo, [query], grade)


def _query_column(columns: Sequence[Column]) -> Column:
    found = _headed(columns, Heading.QUERY) or _headed(columns, *_NAMES_LABELS) or columns
    # Of a query's id and its text, the text.
    found = sorted(found, key=lambda column: ("id" in column.title.lower(), bool(column.grades)))
    distinct = [found[0], *(column for column in found[1:] if not _same(column, found[0]))]
    return _only(distinct, "cannot tell which column the grades are for", "'query'")


def _same(one: Column, other: Column) -> bool:
    return one.mirrors(other) or len(one.values) == len(other.values) == 1


def _without_codes(columns: Sequence[Column]) -> list[Column]:
    """Less the columns of numbers that only stand for another column's names."""
    texts = [column for column in columns if not column.grades]
    return [c for c in columns if c in texts or not any(map(c.mirrors, texts))]


def spaced_labels(column: Column) -> str | None:
    """A cell of a column such as `tags` that may be one label of two words, or two labels."""
    plural = column.heading is Heading.LABEL and re.search(r"(?<!s)s$", column.title.lower())
    if not plural or any(len(labels_in(value)) > 1 for value in column.values):
        return None
    uses = Counter(word for value in column.values for word in set(value.casefold().split()))
    shared = (v for v in sorted(column.values) if any(uses[w] > 1 for w in v.casefold().split()))
    return next((value for value in shared if " " in value), None)


def _headed(columns: Sequence[Column], *headings: Heading) -> list[Column]:
    return [column for column in columns if column.heading in headings]


def _only(columns: Sequence[Column], problem: str, heading: str) -> Column:
    if len(columns) > 1:
        raise Unclear(f"{problem}, of {first_few(columns)}; head just that one {heading}")
    return columns[0]
