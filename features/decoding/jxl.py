"""JPEG XL. The decoder has no way to ask for the size alone, so we read the header ourselves."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image
from pillow_jxl import Decoder

from .depth import eight_bit
from .jpeg import read_jpeg
from .metadata import parse_exif, read_metadata
from .request import Request, Size, StoredImage

_ASPECTS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def read_jxl(request: Request) -> StoredImage:
    data = request.file.read()
    request.reserve_pixels(_declared_size(data), 24)
    decoder: Any = Decoder(num_threads=0)  # its type stub is out of date
    is_jpeg, info, pixels, icc, boxes = decoder(data)
    if is_jpeg:  # a recompressed JPEG comes back as the original file
        inner = replace(request.already_reserved(), file=BytesIO(pixels))
        return replace(read_jpeg(inner), format="jxl")
    # Colour comes back in eight bits, but grey in its own depth, whatever the mode says.
    channels = len(info.mode) if info.mode[0] in "LR" else 1
    depth = len(pixels) // (info.width * info.height * channels)
    samples = np.frombuffer(pixels, {1: "u1", 2: "u2", 4: "f4"}[depth])
    samples = samples.reshape(info.height, info.width, channels)
    samples = eight_bit(samples, 8 * depth) if depth > 1 else samples
    image = Image.fromarray(samples[..., 0] if channels == 1 else samples)
    # libjxl turns the picture as the codestream says, and EXIF only repeats that.
    if any(box.box_type == b"brob" for box in boxes):
        import_module("imagecodecs._brotli")  # `read_metadata` would hide a failure to load it
    metadata = replace(read_metadata(lambda: _exif(boxes)), orientation=1)
    return StoredImage(image, image.size, "jxl", metadata, icc or None)


def _exif(boxes: list[Any]) -> Image.Exif:
    for box in boxes:
        kind, data = box.box_type, box.data
        if kind == b"brob" and data.startswith(b"Exif"):
            from imagecodecs import brotli_decode

            kind, data = b"Exif", bytes(brotli_decode(data[4:]))
        if kind == b"Exif":  # the tags follow an offset, which some writers leave out
            return parse_exif(data if data[:2] in (b"II", b"MM") else data[4:])
    return Image.Exif()


def _codestream_starts(data: bytes) -> Iterator[int]:
    if data.startswith(b"\xff\x0a"):
        yield 0
    position = 0
    while True:
        length, kind = struct.unpack_from(">I4s", data, position)
        content = position + 8
        if length == 1:
            (length,) = struct.unpack_from(">Q", data, content)
            content += 8
        if kind in (b"jxlc", b"jxlp"):
            yield content + 4 * (kind == b"jxlp")  # a partial stream starts with its number
        position += max(length, 8)


def _declared_size(data: bytes) -> Size:
    """The SizeHeader of ISO/IEC 18181-1, which follows the two bytes of the signature."""
    start = next(_codestream_starts(data)) + 2
    bits = int.from_bytes(data[start : start + 9], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    small = take(1)

    def side() -> int:
        return 8 * (take(5) + 1) if small else take((9, 13, 18, 30)[take(2)]) + 1

    height = side()
    if aspect := take(3):
        across, down = _ASPECTS[aspect - 1]
        return height * across // down, height
    return side(), height
