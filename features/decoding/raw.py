"""Camera RAW, through the preview that the camera embedded."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import rawpy
from PIL import Image
from threadpoolctl import ThreadpoolController

from .errors import Undecodable
from .jpeg import Jpeg, load_jpeg
from .metadata import Metadata, read_metadata
from .request import Request, Size, StoredImage, scaled

_AMPLE_PREVIEW = 1000  # such a preview serves the viewer too, so that colours match the thumbnail's
_ORIENTATIONS = {1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}  # EXIF's, by LibRaw's `flip`
_SALVAGED_BYTES, _SALVAGED_PREVIEWS = 16 << 20, 20  # cameras put their previews first
_JPEG_START = re.compile(rb"\xff\xd8\xff[\xc0\xc4\xdb\xe0-\xef\xfe]")
_libraw: Any = rawpy  # its classes are exported in a way that type checkers cannot follow
_thread_pools = cache(ThreadpoolController)  # finding the loaded libraries takes a millisecond


class NotRaw(Undecodable):
    """LibRaw does not know the file."""


def read_raw(request: Request, may_be_tiff: bool = False) -> StoredImage:
    """With `may_be_tiff`, a file that LibRaw does not know is left to the caller."""
    try:
        return _read_with_libraw(request)
    except (_libraw.LibRawError, NotRaw) as error:
        if may_be_tiff and isinstance(error, NotRaw):
            raise
        if salvaged := _salvage(request.already_reserved()):
            return salvaged
        if isinstance(error, _libraw.LibRawIOError):
            raise Undecodable("a RAW file that is cut short, with no whole preview") from error
        raise


def sensor_size(path: Path) -> Size:
    """Read from the header alone. Zeros if LibRaw cannot open the file."""
    with path.open("rb") as file, _libraw.RawPy() as raw, suppress(_libraw.LibRawError, NotRaw):
        _open(raw, Request(file, path, None, (0, 0, 1, 1), lambda _: None))
        return _sensor(raw.sizes)
    return 0, 0


def on_sensor(picture: Size, sensor: Size) -> Size:
    """The sensor's size, turned like the picture, and cut to its shape if the camera cropped it."""
    short, long = sorted(sensor)
    if not short:
        return picture
    whole = (short, long) if picture[1] > picture[0] else (long, short)
    least, most = sorted((whole[0] / picture[0], whole[1] / picture[1]))
    return whole if most < 1.02 * least else scaled(picture, max(1, least))


def _read_with_libraw(request: Request) -> StoredImage:
    with _libraw.RawPy() as raw:
        _open(raw, request)
        sensor, orientation = _sensor(raw.sizes), _ORIENTATIONS.get(raw.sizes.flip, 1)
        preview = _preview(raw)
        if preview is None:
            return _develop(raw, request, sensor)
        needed = max(sensor) * request.scale(sensor, orientation)
        if max(preview.size) < min(0.75 * needed, _AMPLE_PREVIEW):
            with suppress(_libraw.LibRawError):  # a small preview is better than nothing
                return _develop(raw, request, sensor)
            request = request.already_reserved()
    return _from_preview(preview, request, orientation, sensor)


def _open(raw: Any, request: Request) -> None:
    name = str(request.path)
    try:
        if request.path is None:
            request.file.seek(0)
            raw.open_buffer(request.file)
        elif os.name == "nt" or os.fsencode(name) == name.encode(errors="replace"):
            raw.open_file(name)
        else:  # rawpy takes only names in UTF-8, and only Linux has others
            raw.open_file(f"/dev/fd/{request.file.fileno()}")
    except _libraw.LibRawFileUnsupportedError:
        raise NotRaw("a RAW file of a kind that LibRaw does not read") from None


def _sensor(sizes: Any) -> Size:
    """Without the margin that the camera leaves out of its own JPEGs, where that is known."""
    whole, cropped = (sizes.width, sizes.height), (sizes.crop_width, sizes.crop_height)
    is_margin = all(0.95 * side <= kept <= side for side, kept in zip(whole, cropped, strict=True))
    return cropped if is_margin else whole


def _preview(raw: Any) -> Image.Image | None:
    with suppress(_libraw.LibRawNonFatalError, SyntaxError):
        thumb = raw.extract_thumb()
        if thumb.format == _libraw.ThumbFormat.JPEG:
            return Jpeg(BytesIO(thumb.data))
        return Image.fromarray(thumb.data.squeeze())
    return None


def _from_preview(
    preview: Image.Image, request: Request, orientation: int, sensor: Size
) -> StoredImage:
    own = read_metadata(preview.getexif)
    orientation = own.orientation if orientation == 1 else orientation
    if orientation >= 5 and preview.height > preview.width:
        orientation = 1  # sensors lie on their long side, so this preview is already turned
    metadata = replace(own, orientation=orientation)
    size = on_sensor(preview.size, sensor)
    if isinstance(preview, Jpeg):
        return replace(load_jpeg(preview, metadata, request), size=size, format="raw")
    request.reserve_pixels(preview.size, 8)
    return StoredImage(preview, size, "raw", metadata)


def _develop(raw: Any, request: Request, sensor: Size) -> StoredImage:
    side = max(sensor)
    half = request.scale((side, side), 1) <= 0.5
    request.reserve_pixels(sensor, 8 if half else 20)
    with _thread_pools().limit(limits=1, user_api="openmp"):
        pixels = raw.postprocess(half_size=half, use_camera_wb=True, gamma=(2.4, 12.92))
    image = Image.fromarray(pixels.squeeze())  # LibRaw has turned it
    return StoredImage(image, on_sensor(image.size, sensor), "raw", Metadata())


def _salvage(request: Request) -> StoredImage | None:
    """The largest whole JPEG in a file that LibRaw refuses, such as one that is cut short."""
    from .header import Header

    request.file.seek(0)
    data = request.file.read(_SALVAGED_BYTES)
    header = Header(data)
    orientation, sensor = header.metadata().orientation, header.picture_size()
    for preview in sorted(_jpegs_in(data), key=lambda each: -each.width * each.height):
        is_larger = max(sensor) >= max(preview.size)
        with suppress(OSError, Undecodable):
            stored = _from_preview(preview, request, orientation, sensor if is_larger else (0, 0))
            if not preview.cut_short:
                return stored
    return None


def _jpegs_in(data: bytes) -> Iterator[Jpeg]:
    for start in islice(_JPEG_START.finditer(data), _SALVAGED_PREVIEWS):
        with suppress(SyntaxError, OSError):
            jpeg = Jpeg(BytesIO(data[start.start() :]))
            if jpeg.mode == "RGB":  # sensor data is often a lossless JPEG of 1, 2 or 4 channels
                yield jpeg
