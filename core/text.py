"""Counts and names as messages give them."""

import json
from collections.abc import Container
from itertools import chain, count


def readable(text: object) -> str:
    """A file name may hold bytes that are not text."""
    return str(text).encode("utf-8", "replace").decode()


def counted(count: int, noun: str = "photo", plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def one_line(name: object) -> str:
    """A name as it is, unless it would break a line or steer a terminal: then quoted, as JSON."""
    text = str(name)
    has_controls = any(letter < " " or "\x7f" <= letter <= "\x9f" for letter in text)
    return json.dumps(text) if has_controls else text


def unused_name(name: str, taken: Container[str], first_number: int = 2) -> str:
    """The name itself or, if that is taken, one like "Trips (2)"."""
    numbered = (f"{name} ({number})" for number in count(first_number))
    return next(each for each in chain([name], numbered) if each not in taken)
