"""JPEG, decoded at an eighth, a quarter or half of its size where that is enough."""

from io import BytesIO
from typing import BinaryIO

from PIL.JpegImagePlugin import JpegImageFile

from .errors import Undecodable
from .metadata import Metadata, read_metadata
from .request import MAX_JPEG_PIXELS, MAX_PIXELS, Request, StoredImage, check_size, scaled

_START_OF_SCAN = b"\xff\xda"
_END_OF_IMAGE = b"\xff\xd9"


class Jpeg(JpegImageFile):
    """Supplies the end of a file that is cut short. Pillow's switch for that is process-wide."""

    cut_short = False

    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        super().__init__(file)
        self.decodermaxblock = 1 << 17
        self.picture_bytes = -file.tell()  # loading reads the header again

    def load_read(self, read_bytes: int) -> bytes:
        data = super().load_read(read_bytes)
        self.picture_bytes += len(data)
        if data or self.cut_short:
            return data
        self.cut_short = True
        return _END_OF_IMAGE


def read_jpeg(request: Request) -> StoredImage:
    image = Jpeg(request.file)
    metadata = read_metadata(image.getexif)
    try:
        return load_jpeg(image, metadata, request)
    except OSError as error:
        if error.errno or not image.info.get("progressive"):
            raise
    # Each scan refines the whole picture, so a broken last one can be left out.
    request.file.seek(0)
    earlier_scans = request.file.read().rpartition(_START_OF_SCAN)[0]
    return load_jpeg(Jpeg(BytesIO(earlier_scans)), metadata, request.already_reserved())


def load_jpeg(image: Jpeg, metadata: Metadata, request: Request) -> StoredImage:
    size = image.size
    check_size(size, MAX_JPEG_PIXELS)
    pixels = size[0] * size[1]
    scale = request.scale(size, metadata.orientation)
    image.draft(None, scaled(size, min(scale, 0.49) if pixels > MAX_PIXELS else scale))
    request.reserve(8 * image.width * image.height + _coefficient_bytes(image, pixels))
    try:
        image.load()
    except OSError as error:
        # Rubbish after the last row is an error to libjpeg, but the picture is whole.
        if error.errno or image.tile or not _reaches_last_row(image):
            raise
    if image.cut_short and 8 * image.picture_bytes < pixels / 64:  # not a bit for each block
        raise Undecodable("the JPEG file ends before its picture has properly started")
    return StoredImage(image, size, "jpeg", metadata, image.info.get("icc_profile"))


def _coefficient_bytes(image: Jpeg, pixels: int) -> int:
    """A progressive file is held whole, two bytes a sample, however small the output."""
    if not image.info.get("progressive"):
        return 0
    samples = [across * down for _, across, down, _ in image.layer]
    return 2 * pixels * sum(samples) // max(samples)


def _reaches_last_row(image: Jpeg) -> bool:
    return image.crop((0, image.height - 1, image.width, image.height)).getbbox() is not None
