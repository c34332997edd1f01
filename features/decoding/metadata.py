"""Orientation, date and camera from EXIF. Broken EXIF is common, and never fails a photo."""

import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

# Pillow warns of each flaw that it reads past.
warnings.filterwarnings("ignore", module=r"PIL\.")

_DATE = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?)(?:\D+(\d\d?)\D(\d\d?)(?:\D(\d\d?))?)?")


@dataclass(frozen=True)
class Metadata:
    orientation: int = 1  # as in EXIF, 1 to 8
    taken: datetime | None = None
    camera: str | None = None


def read_metadata(get_exif: Callable[[], Image.Exif]) -> Metadata:
    """Keep whatever could be read before the first flaw."""
    tags: dict[int, Any] = {}
    with suppress(Exception):  # Pillow's parser raises a dozen kinds of error on damaged tags
        exif = get_exif()
        for tag in (Base.Orientation, Base.Make, Base.Model, Base.DateTime, Base.DateTimeOriginal):
            tags[tag] = exif.get(tag)
        details = exif.get_ifd(IFD.Exif)
        for tag in (Base.DateTimeOriginal, Base.DateTimeDigitized):
            tags[tag] = details.get(tag) or tags.get(tag)
    orientation = tags.get(Base.Orientation)
    if not (isinstance(orientation, int) and 1 <= orientation <= 8):
        orientation = 1
    return Metadata(orientation, _taken(tags), _camera(tags))


def parse_exif(data: bytes) -> Image.Exif:
    exif = Image.Exif()
    exif.load(data)
    return exif


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    if not isinstance(value, str):
        return ""
    return " ".join("".join(filter(str.isprintable, value.partition("\0")[0][:100])).split())


def _taken(tags: Mapping[int, Any]) -> datetime | None:
    for tag in (Base.DateTimeOriginal, Base.DateTimeDigitized, Base.DateTime):
        if match := _DATE.match(_text(tags.get(tag))):
            year, month, day, hour, minute, second = map(int, match.groups("0"))
            # A camera whose clock was never set writes zeros, or the start of Unix time.
            if year >= 1800 and (year, month, day) != (1970, 1, 1):
                with suppress(ValueError):
                    return datetime(year, month, day, hour, minute, second)
    return None


def _camera(tags: Mapping[int, Any]) -> str | None:
    make, model = _text(tags.get(Base.Make)), _text(tags.get(Base.Model))
    repeats_make = set(make.lower().split()) & set(model.lower().split()[:1])
    return (model if repeats_make else f"{make} {model}".strip()) or None
