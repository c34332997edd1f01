"""The input and output of each format's reader, and the limits on pixels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from ..sets import Box
from .errors import Undecodable
from .metadata import Metadata

MAX_PIXELS = 300_000_000
MAX_JPEG_PIXELS = 800_000_000  # higher, because a JPEG can be decoded at reduced size

Size = tuple[int, int]


@dataclass(frozen=True)
class Request:
    file: BinaryIO
    path: Path | None
    longest: int | None
    box: Box
    reserve: Callable[[int], None]

    def scale(self, size: Size, orientation: int) -> float:
        """The share of its full resolution at which a picture stored at `size` is needed."""
        if self.longest is None:
            return 1.0
        width, height = turned(size, orientation)
        left, top, right, bottom = self.box
        return min(1.0, self.longest / max(width * (right - left), height * (bottom - top)))

    def reserve_pixels(self, size: Size, bytes_per_pixel: int) -> None:
        """Refuse a picture over the pixel limit, or wait for the memory to decode it in full."""
        check_size(size, MAX_PIXELS)
        self.reserve(size[0] * size[1] * bytes_per_pixel)

    def already_reserved(self) -> "Request":
        """For a second attempt, since `reserve` is to be called once."""
        return replace(self, reserve=lambda _: None)


@dataclass(frozen=True)
class StoredImage:
    """Pixels as the file holds them: not yet turned or converted, but possibly reduced."""

    image: Image.Image
    size: Size  # of the original, before it is turned
    format: str
    metadata: Metadata
    icc: bytes | None = None
    nclx: tuple[int, int] | None = None  # H.273 code points of the primaries and the transfer


def check_size(size: Size, limit: int) -> None:
    width, height = size
    if width * height > limit:
        raise Undecodable(
            f"too large: {width:,} x {height:,} pixels, and the limit for this format is "
            f"{limit // 10**6} megapixels"
        )


def scaled(size: Size, scale: float) -> Size:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def turned(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation >= 5 else size
