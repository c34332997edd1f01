"""HEIC and other HEIF, through the embedded thumbnail where that is large enough."""

from dataclasses import replace

from pillow_heif import HeifImageFile, options

from .library_settings import overriding
from .metadata import read_metadata
from .request import MAX_PIXELS, Request, StoredImage, check_size, scaled


# libheif's limits refuse a 200 MP photo, and we have our own.
@overriding(
    options, DISABLE_SECURITY_LIMITS=True, DECODE_THREADS=1, DEPTH_IMAGES=False, AUX_IMAGES=False
)
def read_heic(request: Request) -> StoredImage:
    image = HeifImageFile(request.file)
    size = image.size
    check_size(size, MAX_PIXELS)
    # libheif turns the picture as the container says, and EXIF only repeats that.
    metadata = replace(read_metadata(image.getexif), orientation=1)
    image.draft(None, scaled(size, request.scale(size, 1)))
    request.reserve_pixels(image.size, 10)
    image.load()
    codes = image.info.get("nclx_profile")
    nclx = (codes["color_primaries"], codes["transfer_characteristics"]) if codes else None
    return StoredImage(image, size, "heic", metadata, image.info.get("icc_profile"), nclx)
