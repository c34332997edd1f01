"""From a file to a picture: read, cut, shrink, turn, convert colour, flatten."""

import errno
import os
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from ..resampling import resized
from ..thumbnail import THUMBNAIL_SIZE
from .colour import to_srgb
from .depth import eight_bit
from .errors import BrokenDecoder, Undecodable, plain_text
from .formats import HEADER_BYTES, identify
from .installation import is_import_failure
from .library_settings import overriding
from .metadata import Metadata
from .online_only import require_local
from .request import MAX_PIXELS, Box, Request, StoredImage, scaled, turned

_WHOLE = (0.0, 0.0, 1.0, 1.0)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Decoded:
    image: Image.Image  # RGB: upright, sRGB, transparency over white
    width: int  # of the upright original
    height: int
    format: str
    metadata: Metadata  # what the decoder met on its way; `header.Header` finds the rest


@overriding(Image, MAX_IMAGE_PIXELS=MAX_PIXELS)  # Pillow's would refuse a phone's 200 MP photo
def decode(
    source: Path | bytes,
    longest: int | None = THUMBNAIL_SIZE,
    *,
    box: Box | None = None,
    reserve: Callable[[int], None] | None = None,
) -> Decoded:
    """Decode a photo so that its longer side is at most `longest`. It is never enlarged.

    `box` is the part to keep: left, top, right and bottom, as fractions of the upright photo.
    `reserve` is called once, with the bytes of memory needed, before they are taken.

    Raises Undecodable if the content is at fault, BrokenDecoder if the installation is, and
    OSError if the file could not be read or is online only.
    """
    region = _clamped(box or _WHOLE)
    path = None if isinstance(source, bytes) else Path(source)
    if path:
        require_local(path.stat())
    with BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
        title, read = identify(file.read(HEADER_BYTES))
        file.seek(0)
        request = Request(file, path, longest, region, reserve or (lambda _: None))
        try:
            stored = read(request)
            image = _finish(stored, request)
        except Undecodable:
            raise
        except MemoryError:
            raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM)) from None
        except Exception as error:  # each decoder has its own kinds
            if is_import_failure(error):
                raise BrokenDecoder(title, error) from error
            # EINVAL is a seek to an impossible place, which a damaged file asked for.
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            if path:
                _read_through(path)
            detail = plain_text(error) or type(error).__name__
            raise Undecodable(f"a damaged or unsupported {title} file ({detail})") from error
    width, height = turned(stored.size, stored.metadata.orientation)
    return Decoded(image, width, height, stored.format, stored.metadata)


def _clamped(box: Box) -> Box:
    left, top, right, bottom = (min(max(edge, 0.0), 1.0) for edge in box)
    if not (left < right and top < bottom):
        raise ValueError(f"the box {box} holds no part of the photo")
    return left, top, right, bottom


def _read_through(path: Path) -> None:
    """Raise OSError if the drive is at fault. Decoders written in C report that as damage."""
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


def _finish(stored: StoredImage, request: Request) -> Image.Image:
    orientation = stored.metadata.orientation
    image = _shrink(_resizable(stored.image), stored, request)
    if orientation in _TURNS:
        image = image.transpose(_TURNS[orientation])
    if image.mode in ("La", "RGBa"):
        straight = image.convert(image.mode.upper())
        colours = to_srgb(straight.convert(image.mode[:-1]), stored.icc, stored.nclx)
        image = Image.new("RGB", image.size, "white")
        image.paste(colours, mask=straight.getchannel("A"))
    else:
        image = to_srgb(image, stored.icc, stored.nclx)
    image.info = {}  # a profile or an orientation left here would be applied a second time
    return image


def _resizable(image: Image.Image) -> Image.Image:
    """The picture in a mode whose pixels can be averaged: L, RGB, CMYK, La or RGBa."""
    if image.mode[0] in "IF":
        samples, key = np.asarray(image), image.info.get("transparency")
        grey = eight_bit(samples, 8 * samples.itemsize)
        if key is not None:
            grey[samples == key] = 255
        return Image.fromarray(grey)
    if image.mode in ("La", "RGBa"):
        return image
    base = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        straight = image if image.mode == base + "A" else image.convert(base + "A")
        return straight.convert(base + "a")
    return image if image.mode in (base, "CMYK") else image.convert(base)


def _shrink(image: Image.Image, stored: StoredImage, request: Request) -> Image.Image:
    orientation = stored.metadata.orientation
    left, top, right, bottom = _as_stored(request.box, orientation)
    # The shape comes from the original, because a reduced decode rounds each side up.
    width, height = stored.size
    scale = request.scale(stored.size, orientation)
    if round(scale * max(width, height)) > max(image.size):
        width, height, scale = image.width, image.height, 1.0
    size = scaled((round(width * (right - left)), round(height * (bottom - top))), scale)
    box = left * image.width, top * image.height, right * image.width, bottom * image.height
    return resized(image, size, box, roughly=True)


def _as_stored(box: Box, orientation: int) -> Box:
    """Where a box on the upright photo lies before the photo is turned."""
    left, top, right, bottom = box
    if orientation >= 5:
        left, top, right, bottom = top, left, bottom, right
    if orientation in (2, 3, 7, 8):
        left, right = 1 - right, 1 - left
    if orientation in (3, 4, 6, 7):
        top, bottom = 1 - bottom, 1 - top
    return left, top, right, bottom
