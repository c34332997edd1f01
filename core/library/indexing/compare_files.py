"""A worker's task: whether two originals show the same picture."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from PIL.ExifTags import IFD, Base

from ....features import decoding
from ....features.same_picture import same_picture
from .fingerprint import file_state

_MOST_PIXELS = 16_000_000  # an A4 page at 400 dpi
_BYTES_PER_PIXEL = 20  # both pictures, and the planes that comparing them takes
_HEADER_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "AVIF")


class Original(NamedTuple):
    path: str
    stamp: int  # of the file that was indexed
    width: int
    height: int


class _Header(NamedTuple):
    has_more_frames: bool = False
    subsecond: str = ""  # the decimals of the time taken


def compare_files(
    first: Original, second: Original, turn: int, reserve: Callable[[int], None]
) -> bool:
    """`turn` counts the quarter turns to the left that set the second the same way up."""
    pixels = min(max(each.width * each.height for each in (first, second)), _MOST_PIXELS)

    def picture(original: Original) -> Image.Image:
        scale = min((_MOST_PIXELS / (original.width * original.height)) ** 0.5, 1)
        return decoding.decode(
            Path(original.path),
            round(scale * max(original.width, original.height)),
            reserve=lambda needed: reserve(needed + _BYTES_PER_PIXEL * pixels),
        ).image

    headers = _header(first.path), _header(second.path)
    same = (
        not any(header.has_more_frames for header in headers)
        and len({each.subsecond.ljust(2, "0") for each in headers if each.subsecond}) < 2
        and same_picture(picture(first), picture(second).rotate(90 * turn, expand=True))
    )
    if any(file_state(each.path).stamp != each.stamp for each in (first, second)):
        raise OSError("it changed while it was compared")
    return same


def _header(path: str) -> _Header:
    """What tells files apart although their first frames look the same."""
    header = _Header()
    # Pillow raises a dozen kinds of error on flawed headers, and does not open every format.
    with suppress(Exception), Image.open(path, formats=_HEADER_FORMATS) as image:
        # A camera's JPEG opens as MPO, with its preview as a second frame.
        header = _Header(image.format != "MPO" and getattr(image, "is_animated", False))
        if image.format != "PNG":  # which Pillow would decode to look for EXIF
            decimals = image.getexif().get_ifd(IFD.Exif)[Base.SubsecTimeOriginal]
            header = header._replace(subsecond=decimals.strip("\0 ")[:2])
    return header
