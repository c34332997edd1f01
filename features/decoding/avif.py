"""AVIF. Pillow reports the container's rotation as EXIF, and says nothing of its nclx box."""

import struct
from importlib import import_module
from io import BytesIO

from PIL import AvifImagePlugin

from .library_settings import overriding
from .metadata import read_metadata
from .request import Request, StoredImage

import_module("PIL._avif")  # if this cannot load, Pillow would blame the file


@overriding(AvifImagePlugin, DEFAULT_MAX_THREADS=1)
def read_avif(request: Request) -> StoredImage:
    data = request.file.read()
    try:
        image = AvifImagePlugin.AvifImageFile(BytesIO(data))
    except (SyntaxError, ValueError, RuntimeError, OSError):
        # Broken EXIF fails the whole file. Under another item type it is passed over.
        image = AvifImagePlugin.AvifImageFile(BytesIO(data.replace(b"\0\0Exif", b"\0\0skip", 1)))
    request.reserve_pixels(image.size, 14)
    image.load()
    start = data.find(b"colrnclx", 0, data.find(b"mdat"))
    nclx = struct.unpack_from(">HH", data, start + 8) if start > 0 else None
    metadata = read_metadata(image.getexif)
    return StoredImage(image, image.size, "avif", metadata, image.info.get("icc_profile"), nclx)
