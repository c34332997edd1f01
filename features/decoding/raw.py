"""Camera RAW, through the preview that the camera embedded.

rawpy reads the whole file as soon as it is asked for the size or the orientation, so those
come from the file's own tags.
"""

import os
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any, BinaryIO

import rawpy
from PIL import Image
from PIL.ExifTags import IFD, Base
from threadpoolctl import threadpool_limits

from .errors import Undecodable
from .jpeg import Jpeg, load_jpeg
from .metadata import Metadata, parse_exif, read_metadata
from .request import Request, StoredImage, scaled

_TAG_BYTES = 1 << 19  # cameras put the tags first
_AMPLE_PREVIEW = 1000  # such a preview serves the viewer too, so that colours match the thumbnail's
_libraw: Any = rawpy  # its classes are exported in a way that type checkers cannot follow


class NotRaw(Undecodable):
    """LibRaw does not know the file."""


def read_raw(request: Request) -> StoredImage:
    metadata, sensor_side = _read_tags(request.file)
    with _libraw.RawPy() as raw:
        _open(raw, request)
        preview = _preview(raw)
        if preview is None:
            return _develop(raw, request, metadata, sensor_side)
        side = sensor_side or max(preview.size)
        needed = side * request.scale((side, side), 1)
        if max(preview.size) < min(0.75 * needed, _AMPLE_PREVIEW):
            with suppress(_libraw.LibRawError):  # a small preview is better than nothing
                return _develop(raw, request, metadata, sensor_side)
            request = request.already_reserved()
    return _from_preview(preview, request, metadata, sensor_side)


def _open(raw: Any, request: Request) -> None:
    try:
        if request.path is None:
            request.file.seek(0)
            raw.open_buffer(request.file)
        elif os.name == "nt" or str(request.path).isascii():
            raw.open_file(str(request.path))
        else:  # rawpy takes only names in UTF-8
            raw.open_file(f"/dev/fd/{request.file.fileno()}")
    except _libraw.LibRawFileUnsupportedError:
        raise NotRaw("a RAW file of a kind that LibRaw does not read") from None


def _preview(raw: Any) -> Image.Image | None:
    with suppress(_libraw.LibRawNonFatalError, SyntaxError):
        thumb = raw.extract_thumb()
        if thumb.format == _libraw.ThumbFormat.JPEG:
            return Jpeg(BytesIO(thumb.data))
        return Image.fromarray(thumb.data.squeeze())
    return None


def _from_preview(
    preview: Image.Image, request: Request, tags: Metadata | None, sensor_side: int
) -> StoredImage:
    own = read_metadata(preview.getexif)
    tags = tags or own
    orientation = own.orientation if tags.orientation == 1 else tags.orientation
    if orientation >= 5 and preview.height > preview.width:
        orientation = 1  # sensors lie on their long side, so this preview is already turned
    metadata = Metadata(orientation, tags.taken or own.taken, tags.camera or own.camera)
    size = scaled(preview.size, max(1, sensor_side / max(preview.size)))
    if isinstance(preview, Jpeg):
        return replace(load_jpeg(preview, metadata, request), size=size, format="raw")
    request.reserve_pixels(preview.size, 8)
    return StoredImage(preview, size, "raw", metadata)


def _develop(raw: Any, request: Request, tags: Metadata | None, sensor_side: int) -> StoredImage:
    # Without tags, guess from the file's length: sensor data takes about a byte a pixel.
    side = sensor_side or round(request.file.seek(0, os.SEEK_END) ** 0.5)
    half = request.scale((side, side), 1) <= 0.5
    request.reserve_pixels((side, side * 3 // 4), 8 if half else 20)
    full_side = max(raw.sizes.width, raw.sizes.height)
    with threadpool_limits(1, "openmp"):
        pixels = raw.postprocess(half_size=half, use_camera_wb=True, gamma=(2.4, 12.92))
    image = Image.fromarray(pixels.squeeze())
    metadata = replace(tags or Metadata(), orientation=1)  # LibRaw has turned it
    return StoredImage(image, scaled(image.size, full_side / max(image.size)), "raw", metadata)


def _read_tags(file: BinaryIO) -> tuple[Metadata | None, int]:
    """The metadata and the sensor's longer side (0 if unknown), where they are TIFF tags."""
    file.seek(0)
    head = file.read(_TAG_BYTES)
    if head[:4] in (b"II*\0", b"MM\0*"):
        tags = Image.Exif()
        file.seek(0)
        tags.load_from_fp(file)
        return read_metadata(lambda: tags), _longest_side(tags, file)
    if head[:4] in (b"IIRO", b"IIRS", b"MMOR", b"IIU\0"):  # TIFF under a maker's own signature
        block = (b"II*\0" if head[0] == ord("I") else b"MM\0*") + head[4:]
    elif head[4:12] == b"ftypcrx ":  # Canon's CR3 keeps the main tags in this box
        block = head.partition(b"CMT1")[2]
    else:
        return None, 0
    with suppress(Exception):  # as in read_metadata
        tags = parse_exif(block)
        return read_metadata(lambda: tags), _longest_side(tags, BytesIO(block))
    return None, 0


def _longest_side(tags: Image.Exif, file: BinaryIO) -> int:
    """The largest of the pictures that the file lists is the sensor's."""
    sides = [0]
    with suppress(Exception):  # as in read_metadata
        sides += [tags.get(Base.ImageWidth), tags.get(Base.ImageLength)]
        offsets = tags.get(Base.SubIFDs, ())
        for offset in offsets if isinstance(offsets, tuple) else [offsets]:
            child = Image.Exif()
            child.endian = tags.endian
            child.load_from_fp(file, offset)
            sides += [child.get(Base.ImageWidth), child.get(Base.ImageLength)]
        sides.append(tags.get_ifd(IFD.Exif).get(Base.ExifImageWidth))
    return max(side for side in sides if isinstance(side, int))
