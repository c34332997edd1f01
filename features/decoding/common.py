"""The formats that Pillow reads in full and with no help: PNG, GIF, BMP, WebP and JPEG 2000."""

from collections.abc import Callable

from PIL import (
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    Jpeg2KImagePlugin,
    PngImagePlugin,
    WebPImagePlugin,
)

from .metadata import read_metadata
from .request import Request, Stored

# Editors leave megabytes of history in a PNG's text, and Pillow would refuse the photo for it.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


def _reader(
    name: str, plugin: Callable[..., Image.Image], bytes_per_pixel: int
) -> Callable[[Request], Stored]:
    def read(request: Request) -> Stored:
        image = plugin(request.file)
        request.admit(image.size, bytes_per_pixel)
        image.load()
        metadata = read_metadata(image.getexif)
        return Stored(image, image.size, name, metadata, image.info.get("icc_profile"))

    return read


read_png = _reader("png", PngImagePlugin.PngImageFile, 10)
read_gif = _reader("gif", GifImagePlugin.GifImageFile, 10)
read_bmp = _reader("bmp", BmpImagePlugin.BmpImageFile, 10)
read_webp = _reader("webp", WebPImagePlugin.WebPImageFile, 20)
read_jp2 = _reader("jp2", Jpeg2KImagePlugin.Jpeg2KImageFile, 24)
