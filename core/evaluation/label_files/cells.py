"""What one cell of a table says: as a heading, as a grade, or as labels."""

import re
from enum import Enum, auto
from functools import lru_cache


class Heading(Enum):
    PHOTO = auto()
    QUERY = auto()  # what photos are graded for
    TOPIC = auto()  # a query or a label
    LABEL = auto()
    RELEVANCE = auto()
    SCORE = auto()  # a grade, or else something like a photo's stars
    ID = auto()
    ASIDE = auto()  # never a label
    OTHER = auto()  # not one that we know
    NONE = auto()


_QUALIFIER = (
    r"(?:main|primary|secondary|first|second|third|other|extra|more|alt|sub|super|parent|true|gt"
    r"|fine|coarse|photo|image|name|id|idx|index|no|number|code|text|list|s|\d)*"
)
_GRADE = r"(?:grade|score|rating|label|level|judge?ment)"
_PATTERNS = {
    Heading.PHOTO: r"(photo|image|picture|pic|file|img|doc|document|corpus|source)s?"
    r"(path|name|file|filename|id|no|url)?|(full|rel|relative)?path|name",
    Heading.QUERY: r"q|qid|(query|queries|search|searchterm|question)(id|no|name|text)?",
    Heading.TOPIC: r"topic(id|no|name)?",
    Heading.RELEVANCE: rf"(is)?(relevant|relevance|relevancy|q?rel|judge?ment|verdict){_GRADE}?\d*",
    Heading.SCORE: r"(grade|score|rating|stars|gain|vote|match|correct|assessment)s?\d*",
    Heading.LABEL: rf"{_QUALIFIER}(label|class|classe|category|categorie|tag|topic|subject|keyword"
    rf"|target|concept){_QUALIFIER}",
    Heading.ID: r"id|idx|index|no|nr|number|row|unnamed\d*",
    Heading.ASIDE: r"(note|comment|remark|caption|description|date|time|width|height|size|bytes"
    r"|split|fold|url|licen[cs]e|author|annotator|assessor|judge|rank|iter|iteration|q0)s?",
}
_YES = ("yes", "y", "true", "x", "✓", "✔", "relevant", "highly relevant", "positive")
_NO = ("no", "n", "false", "irrelevant", "not relevant", "non relevant", "nonrelevant", "negative")
_WORD_GRADES: dict[str, int] = {word: int(word in _YES) for word in (*_YES, *_NO)}
_MISSING = frozenset({"NA", "N/A", "n/a", "#N/A", "nan", "NaN", "NULL", "null", "-", "–", "—", "?"})
_WHOLE = re.compile(r"([+-]?\d{1,18})(?:[.,]0+)?(?:[eE][+-]?0+)?")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+([eE][+-]?\d+)?")


def heading_of(cell: str) -> Heading:
    word = re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", cell.casefold())
    if not word:
        return Heading.ID if cell == "#" else Heading.NONE
    fitting = (heading for heading, pattern in _PATTERNS.items() if re.fullmatch(pattern, word))
    return next(fitting, Heading.OTHER)


def is_missing(cell: str) -> bool:
    return not cell or cell in _MISSING


def is_fraction(cell: str) -> bool:
    return bool(_FRACTION.fullmatch(cell)) and whole_number(cell) is None


def whole_number(cell: str) -> int | None:
    return int(found[1]) if (found := _WHOLE.fullmatch(cell)) else None


@lru_cache(1024)
def grade_of(cell: str) -> int | None:
    """A whole number, or 1 and 0 for the words that mean yes and no."""
    return _WORD_GRADES.get(re.sub(r"[\s_-]+", " ", cell.casefold()), whole_number(cell))


@lru_cache(1 << 14)
def labels_in(cell: str) -> tuple[str, ...]:
    """`a, b`, `a; b`, `a|b`, `['a', 'b']` and `3 7` are two labels each."""
    if is_list := cell.startswith("[") and cell.endswith("]"):
        cell = re.sub(r"""['"]\s+['"]""", ",", cell[1:-1])
    spaces = " " if re.fullmatch(r"[\d ]+", cell) else ""
    parts = [cell] if _WHOLE.fullmatch(cell) else re.split(rf"[,;|\n{spaces}](?![^(]*\))", cell)
    names = (part.strip().strip("'\"" if is_list else "") for part in parts)
    return tuple(re.sub(r"^(\d+)\.0+$", r"\1", name) for name in names if not is_missing(name))
