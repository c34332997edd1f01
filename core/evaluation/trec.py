"""TREC's run and qrels formats. Names are percent-encoded, since spaces separate the fields."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote


@lru_cache(maxsize=1 << 16)
def _field(name: str) -> str:
    return quote(name, safe="/:=+", errors="surrogateescape")


def write_qrels(file: Path, judgements: Iterable[tuple[str, str, bool]]) -> None:
    """Each judgement is a query's name, a photo's name and whether it is relevant."""
    with file.open("w", encoding="ascii") as out:
        for query, photo, relevant in judgements:
            out.write(f"{_field(query)} 0 {_field(photo)} {relevant:d}\n")


def write_run(file: Path, method: str, rankings: Iterable[tuple[str, Sequence[str]]]) -> None:
    """Scores count down the ranks, because TREC's tools sort by score and break ties by name."""
    with file.open("w", encoding="ascii") as out:
        for query, photos in rankings:
            out.writelines(
                f"{_field(query)} Q0 {_field(photo)} {rank} {len(photos) - rank + 1} "
                f"{_field(method)}\n"
                for rank, photo in enumerate(photos, 1)
            )


def file_name(name: str) -> str:
    """A method's or a study's name as part of a file's name, on any system."""
    return re.sub(r"[^\w =+.-]|^\.", "_", name)
