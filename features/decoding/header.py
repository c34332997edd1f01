"""All that a file says of its date, camera and tags, read by Exiv2 without decoding the picture."""

import mmap
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import exiv2

from .dates import first_date
from .metadata import Metadata, camera_name
from .tags import Tags
from .xmp import read_xmp

Buffer = bytes | mmap.mmap

_exiv2: Any = exiv2  # it has no type stubs
_exiv2.LogMsg.setLevel(_exiv2.LogMsg.Level.mute)
_SEARCHED_BYTES = 1 << 20
_PNG_TEXT_BYTES = 200
_ORIGINAL = (
    "Exif.Photo.DateTimeOriginal", "Exif.Image.DateTimeOriginal", "png.exif:DateTimeOriginal",
    "Xmp.exif.DateTimeOriginal", "Xmp.photoshop.DateCreated", "iptc.created",
)  # fmt: skip
_OTHER = (
    "Exif.Photo.DateTimeDigitized", "Xmp.exif.DateTimeDigitized", "Xmp.xmp.CreateDate",
    "iptc.digitized", "png.Creation Time", "png.create-date", "Exif.Image.DateTime",
)  # fmt: skip
_IPTC = {
    "iptc.created": ("DateCreated", "TimeCreated"),
    "iptc.digitized": ("DigitizationDate", "DigitizationTime"),
}
_WIDTHS = ("Exif.Photo.PixelXDimension", "Exif.Image.ImageWidth")
_HEIGHTS = ("Exif.Photo.PixelYDimension", "Exif.Image.ImageLength")


class Header:
    """A file's tags. Damage loses only those that cannot be read."""

    def __init__(self, data: Buffer) -> None:
        self._data = data
        self._image: Any = None  # it owns the tags
        self._png_texts = dict(_png_texts(data)) if data[:4] == b"\x89PNG" else {}
        with suppress(Exception):  # SWIG maps the library's errors to many kinds
            self._image = _exiv2.ImageFactory.open(data)
            self._image.readMetadata()
        self._tags: dict[str, Any] = {}
        if (image := self._image) is not None:
            families = {"Exif": image.exifData(), "Xmp": image.xmpData(), "Iptc": image.iptcData()}
            self._tags = {name: tags for name, tags in families.items() if not tags.empty()}

    @classmethod
    def of(cls, path: Path) -> "Header":
        """Exiv2 never gets the name: it takes some for URLs, and cannot open others."""
        with path.open("rb") as file:
            try:
                return cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            except (OSError, ValueError):  # some network and phone drives cannot be mapped
                return cls(file.read(64 * _SEARCHED_BYTES))

    def metadata(self) -> Metadata:
        date = first_date(map(self._text, _ORIGINAL), map(self._text, _OTHER))
        if self._data[:4] in (b"GIF8", b"II+\0", b"MM\0+"):  # Exiv2 reads no GIF or BigTIFF tags
            for part in (self._data[:_SEARCHED_BYTES], self._data[-_SEARCHED_BYTES:]):
                if not date and (start := part.find(b"<x:xmpmeta")) >= 0:
                    date = read_xmp(part[start:])[0]
        camera = camera_name(self._text("Exif.Image.Make"), self._text("Exif.Image.Model"))
        orientation = self._number("Exif.Image.Orientation")
        return Metadata(orientation if 1 <= orientation <= 8 else 1, date, camera)

    def tags(self) -> Tags:
        keywords: list[str] = []
        with suppress(Exception):
            if "Xmp.dc.subject" in self._tags.get("Xmp", ()):
                subject = self._tags["Xmp"]["Xmp.dc.subject"]
                keywords = [subject.toString(at) for at in range(subject.count())]
        with suppress(Exception):  # IPTC repeats them, cut to 64 bytes and in any encoding
            keywords = keywords or [
                _iptc_text(each.toString())
                for each in self._tags.get("Iptc", ())
                if each.key() == "Iptc.Application2.Keywords"
            ]
        return Tags.of(map(self._text, ("Xmp.xmp.Rating", "Exif.Image.Rating")), keywords)

    def picture_size(self) -> tuple[int, int]:
        """The largest that EXIF gives, or zeros."""
        return max(map(self._number, _WIDTHS)), max(map(self._number, _HEIGHTS))

    def _number(self, key: str) -> int:
        text = self._text(key)
        return int(text) if text.isdecimal() and len(text) < 7 else 0

    def _text(self, key: str) -> str:
        family, _, name = key.partition(".")
        if family == "png":
            return self._png_texts.get(name, "")
        if family == "iptc":
            day, clock = (self._text(f"Iptc.Application2.{part}") for part in _IPTC[key])
            return f"{day} {clock}" if day else ""
        if family in self._tags:
            with suppress(Exception):
                if key in self._tags[family]:
                    return self._tags[family][key].toString().partition("\0")[0]
        return ""


def _iptc_text(text: str) -> str:
    """Older programs wrote Latin-1, which arrives as escaped bytes."""
    return text if text.isprintable() else text.encode(errors="surrogateescape").decode("latin-1")


def _png_texts(data: Buffer) -> Iterator[tuple[str, str]]:
    """The start of each text chunk, by its keyword. Exiv2 keeps only EXIF, IPTC and XMP."""
    position = 8
    while position + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        if kind == b"IEND" or not kind.isalpha():
            return
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            chunk = data[position + 8 : position + 8 + min(length, _PNG_TEXT_BYTES)]
            keyword, _, text = chunk.partition(b"\0")
            is_packed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
            text = text[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else text[is_packed:]
            with suppress(zlib.error):
                text = zlib.decompressobj().decompress(text, _PNG_TEXT_BYTES) if is_packed else text
                yield keyword.decode("latin-1"), text.decode(errors="replace")
        position += 12 + length
