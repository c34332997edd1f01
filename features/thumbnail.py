"""The stored thumbnail. Every feature is computed from it, so only it needs the original."""

from io import BytesIO

from PIL import Image

THUMBNAIL_SIZE = 320


def encode_thumbnail(image: Image.Image) -> bytes:
    """Compress an upright sRGB picture whose longer side is at most THUMBNAIL_SIZE."""
    # A tiny picture gets enlarged by all that reads it, flaws included, and costs few bytes.
    quality = 90 if max(image.size) < 0.7 * THUMBNAIL_SIZE else 80
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=quality, optimize=True, comment=b"")
    return buffer.getvalue()


def open_thumbnail(data: bytes) -> Image.Image:
    image = Image.open(BytesIO(data), formats=["JPEG"])
    image.load()
    return image
