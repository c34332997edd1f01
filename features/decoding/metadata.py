"""Orientation, date and camera from the EXIF that a decoder meets. Broken EXIF fails no photo."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

from .dates import Date, first_date

# Pillow warns of each flaw that it reads past.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


@dataclass(frozen=True)
class Metadata:
    orientation: int = 1  # as in EXIF, 1 to 8
    date: Date | None = None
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
    original, *others = (
        _text(tags.get(tag))
        for tag in (Base.DateTimeOriginal, Base.DateTimeDigitized, Base.DateTime)
    )
    camera = camera_name(tags.get(Base.Make), tags.get(Base.Model))
    return Metadata(orientation, first_date([original], others), camera)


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


def camera_name(make_tag: object, model_tag: object) -> str | None:
    make, model = _text(make_tag), _text(model_tag)
    repeats_make = set(make.lower().split()) & set(model.lower().split()[:1])
    return (model if repeats_make else f"{make} {model}".strip()) or None
