"""What some typed text names, with no model: albums, keywords, dates, folders and files."""

import calendar
import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import product
from typing import Literal, NamedTuple

from .collection import Collection
from .filters import Filter

MOST_OF_A_KIND = MOST_WORDS = 4
SHORTEST_IN_FILE_NAMES = 3
Kind = Literal["album", "keyword", "date", "folder", "file"]
_MONTHS = {name.casefold(): n for n, name in enumerate(calendar.month_name) if n}
_MONTHS |= {name[:3]: n for name, n in _MONTHS.items()} | {"sept": 9}
_DATE = re.compile(
    rf"(?:^| )(?:({'|'.join(_MONTHS)}),? )?(\d{{4}})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?(?: |$)"
)


class Named(NamedTuple):
    kind: Kind
    title: str
    where: Filter
    stacks: int
    is_exact: bool  # the text is its whole name


def named_by(collection: Collection, text: str) -> list[Named]:
    """Exact matches first. A date or a name may stand beside a name: "italy 2019"."""
    sought = _plain(text)
    choices = _by_name(collection, text)
    if span := _date_in(sought):
        when, dates, rest = span
        if not rest:
            choices.insert(0, ("date", when, dates, True))
        for kind, title, where, is_exact in _by_name(collection, rest):
            both = replace(where, after=dates.after, before=dates.before)
            choices.append((kind, f"{title}, {when}", both, is_exact))
    elif month := _MONTHS.get(sought):
        for year in sorted((y for y, m in collection.months() if m == month), reverse=True):
            choices.append(("date", *_span(year, month), True))
    words = sought.split()
    for cut in range(1, len(words)) if len(words) <= MOST_WORDS else ():
        first, second = (_by_name(collection, " ".join(w)) for w in (words[:cut], words[cut:]))
        for (kind, title, where, is_exact), (other, its, also, is_too) in product(first, second):
            if kind != other and "file" not in (kind, other):
                both = replace(where, **{other: getattr(also, other)})
                choices.append((kind, f"{title}, {its}", both, is_exact and is_too))
    found = [
        Named(kind, title, where, count, is_exact)
        for kind, title, where, is_exact in choices
        if (count := collection.count(where, stacked=True))
    ]
    return sorted(found, key=lambda each: not each.is_exact)


def _by_name(collection: Collection, text: str) -> list[tuple[Kind, str, Filter, bool]]:
    if not (sought := _plain(text)):
        return []
    roots = collection.roots
    folders = {each for folder in collection.folders() for each in (folder, *folder.parents)}
    inside = [f for f in folders if sought in _plain(f.name) and any(map(f.is_relative_to, roots))]
    kinds: dict[Kind, list[tuple[str, Filter]]] = {
        "album": [(name, Filter(album=name)) for name in collection.work.albums.names()],
        "keyword": [(word, Filter(keyword=word)) for word in collection.keywords()],
        "folder": [(collection.relative_name(f), Filter(folder=f)) for f in sorted(inside)],
    }
    found: list[tuple[Kind, str, Filter, bool]] = []
    for kind, entries in kinds.items():
        fitting = []
        for title, where in entries:
            name = where.folder.name if where.folder else title
            if re.search(rf"(?<![^\W_]){re.escape(sought)}", _plain(name)):  # from a word's start
                fitting.append(
                    (kind, name if title == "." else title, where, _plain(name) == sought)
                )
        found += sorted(fitting, key=lambda each: not each[3])[:MOST_OF_A_KIND]
    if len(sought) >= SHORTEST_IN_FILE_NAMES:
        found.append(
            ("file", f"“{text.strip()}” in the file’s name", Filter(name=text.strip()), False)
        )
    return found


def _date_in(text: str) -> tuple[str, Filter, str] | None:
    """Its title, its filter, and the rest of the text."""
    if match := _DATE.search(text):
        month, day = _MONTHS.get(match[1]) or int(match[3] or 0), int(match[4] or 0)
        with suppress(ValueError):
            return *_span(int(match[2]), month, day), text.replace(match[0], " ").strip()
    return None


def _span(year: int, month: int = 0, day: int = 0) -> tuple[str, Filter]:
    first = date(year, month or 1, day or 1)
    last = date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])
    title = " ".join(str(part) for part in (day, calendar.month_name[month], year) if part)
    return title, Filter(after=first, before=last)


def _plain(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
