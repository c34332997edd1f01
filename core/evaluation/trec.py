"""TREC's run and qrels formats. Names are percent-encoded, since spaces separate the fields."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from urllib.parse import quote

from ..output_files import write_text

_LONGEST_NAME = 150  # bytes, which leaves room for the endings


@lru_cache(maxsize=1 << 16)
def _field(name: str) -> str:
    return quote(name, safe="/:=+", errors="surrogateescape")


def write_qrels(file: Path, judgements: Iterable[tuple[str, str, int]]) -> None:
    """Each judgement is a query's name, a photo's name and a grade."""
    lines = (f"{_field(query)} 0 {_field(photo)} {grade:d}\n" for query, photo, grade in judgements)
    write_text(file, lines)


def write_run(file: Path, method: str, rankings: Iterable[tuple[str, Sequence[str]]]) -> None:
    """Scores count down the ranks, because TREC's tools sort by score and break ties by name."""
    lines = (
        f"{_field(query)} Q0 {_field(photo)} {rank} {len(photos) - rank + 1} {_field(method)}\n"
        for query, photos in rankings
        for rank, photo in enumerate(photos, 1)
    )
    write_text(file, lines)


def file_name(name: str) -> str:
    """A method's or a study's name as part of a file's name, on any system."""
    safe = re.sub(r"[^\w =+.-]|^\.|[. ]$", "_", unicodedata.normalize("NFC", name))
    return safe.encode()[:_LONGEST_NAME].decode(errors="ignore")


def file_names(names: Iterable[str]) -> dict[str, str]:
    """A different file name for each, also where letter case makes no difference."""
    given: dict[str, str] = {}
    for name in names:
        stem, taken = file_name(name), {each.casefold() for each in given.values()}
        stems = (f"{stem}-{copy}" if copy > 1 else stem for copy in count(1))
        given[name] = next(each for each in stems if each.casefold() not in taken)
    return given
