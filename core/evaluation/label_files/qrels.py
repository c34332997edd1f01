"""TREC's relevance judgements: a topic, a 0, a photo and a grade on each line."""

import io
import re
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from ....features.decoding.suffixes import looks_like_photo
from .rows import IsPhoto, LabelError, LabelFile, Row

_LINE = re.compile(r"\s*([^\s,;|]\S*)[ \t]+[Qq]?\d+[ \t]+(\S+)[ \t]+([+-]?\d+)\s*")


def is_qrels(text: str, is_photo: IsPhoto) -> bool:
    """A photo and three columns of numbers have the same shape, but the photo comes first."""
    start = list(islice(filter(_has_content, io.StringIO(text)), 50))
    fitting = [
        fields
        for fields in map(_LINE.fullmatch, start)
        if fields and (looks_like_photo(fields[2]) or not _names_photo(fields[1], is_photo))
    ]
    if fitting:
        return 2 * len(fitting) >= len(start) - start.index(fitting[0].string)
    # Topics that are numbers may happen to be the names of photos too.
    every = [_LINE.fullmatch(line) for line in start]
    return all(every) and all(f and f[1].isdecimal() and is_photo(f[2]) for f in every)


def read_qrels(file: Path, text: str, is_photo: IsPhoto) -> LabelFile:
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if not _has_content(line):
            continue
        if fields := _LINE.fullmatch(line):
            label, photo = (unquote(fields[at], errors="surrogateescape") for at in (1, 2))
            rows.append(Row(number, photo, label, int(fields[3]) > 0))
        elif rows or any(_names_photo(word, is_photo) for word in line.split()[1:3]):
            raise LabelError(file, number, "a qrels line is: topic, 0, photo, relevance")
    return LabelFile(rows, ["Read as TREC qrels: a grade above 0 is relevant."])


def _has_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _names_photo(word: str, is_photo: IsPhoto) -> bool:
    return looks_like_photo(word) or is_photo(word)
