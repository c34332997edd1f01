"""The formats that Pillow reads in full and with no help: PNG, GIF, BMP, WebP and JPEG 2000."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import BinaryIO

from PIL import (
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    Jpeg2KImagePlugin,
    PngImagePlugin,
    WebPImagePlugin,
)

from .library_settings import overriding
from .metadata import read_metadata
from .request import Request, StoredImage

_JP2_HEADER_BYTES = 1 << 20


def _reader(
    name: str, plugin: Callable[..., Image.Image], bytes_per_pixel: int
) -> Callable[[Request], StoredImage]:
    def read(request: Request) -> StoredImage:
        image = plugin(request.file)
        request.reserve_pixels(image.size, bytes_per_pixel)
        image.load()
        metadata = read_metadata(image.getexif)
        return StoredImage(image, image.size, name, metadata, image.info.get("icc_profile"))

    return read


def _open_webp(file: BinaryIO) -> Image.Image:
    import_module("PIL._webp")  # if this cannot load, Pillow would blame the file
    return WebPImagePlugin.WebPImageFile(file)


def _open_jp2(file: BinaryIO) -> Image.Image:
    """Pillow passes over the profile, which follows three bytes of the colour box."""
    head = file.read(_JP2_HEADER_BYTES).partition(b"jp2c")[0]
    file.seek(0)
    image = Jpeg2KImagePlugin.Jpeg2KImageFile(file)
    if box := re.search(rb"(....)colr[\2\3]..", head, re.DOTALL):
        image.info["icc_profile"] = head[box.end() : box.start() + int.from_bytes(box[1])]
    return image


# Editors leave megabytes of history in a PNG's text, and Pillow would refuse the photo for it.
_with_long_texts = overriding(PngImagePlugin, MAX_TEXT_CHUNK=PngImagePlugin.MAX_TEXT_MEMORY)
read_png = _with_long_texts(_reader("png", PngImagePlugin.PngImageFile, 10))
read_gif = _reader("gif", GifImagePlugin.GifImageFile, 10)
read_bmp = _reader("bmp", BmpImagePlugin.BmpImageFile, 10)
read_webp = _reader("webp", _open_webp, 20)
read_jp2 = _reader("jp2", _open_jp2, 24)
