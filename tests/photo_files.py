"""Photo files that no library here writes in one call: RAW, huge JPEGs, colour profiles."""

import struct
from io import BytesIO

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401 - registers its format
import tifffile
from PIL import Image, ImageCms

pillow_heif.register_heif_opener()

CORNERS = [(220, 40, 40), (40, 200, 60), (40, 60, 220), (230, 220, 60)]


def quarters(size=(96, 64)):
    """Four flat colours, so that any turn or mirroring shows."""
    pixels = np.array(CORNERS, np.uint8).reshape(2, 2, 3)
    return Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST)


def corners(image):
    spots = [(x * image.width // 4, y * image.height // 4) for y in (1, 3) for x in (1, 3)]
    return np.array([image.getpixel(spot) for spot in spots], int)


def encoded(image, format, **options):
    buffer = BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def tiff(samples, **options):
    buffer = BytesIO()
    tifffile.imwrite(buffer, samples, **options)
    return buffer.getvalue()


def swapped_profile():
    """sRGB with red and blue exchanged."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")


def flat_jpeg(width, height):
    """A valid mid-grey JPEG of any size, made without holding its pixels."""
    data = bytearray(encoded(Image.new("L", (32, 8), 128), "JPEG"))
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, height, width)
    start = data.index(b"\xff\xda") + 10
    four_blocks = bytes(data[start:-2])
    return (
        bytes(data[:start])
        + four_blocks * (-(-width // 8) * -(-height // 8) // 4 + 1)
        + b"\xff\xd9"
    )


def dng(size=(600, 400), preview=None, orientation=1, compression=None):
    """A mosaic of `quarters`, behind a preview if one is given."""
    rgb = (np.asarray(quarters(size)) / 255) ** 2.2 * 65535
    down, across = np.indices(rgb.shape[:2])
    mosaic = rgb[down, across, down % 2 + across % 2].astype(np.uint16)
    xyz_to_srgb = (3241, -1537, -499, -969, 1876, 42, 56, -204, 1057)
    main = [
        (271, "s", 0, "Acme"),
        (272, "s", 0, "Raw One"),
        (274, "H", 1, orientation),
        (306, "s", 0, "2021:05:06 07:08:09"),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50721, "2i", 9, [part for value in xyz_to_srgb for part in (value, 1000)]),
        (50728, "2I", 3, (1, 1) * 3),
    ]
    sensor = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2)), (50717, "I", 1, 65535)]
    buffer = BytesIO()
    with tifffile.TiffWriter(buffer) as writer:
        if preview:
            writer.write(
                np.asarray(preview),
                photometric="rgb",
                compression=compression,
                rowsperstrip=preview.height,
                subfiletype=1,
                subifds=1,
                extratags=main,
                metadata=None,
            )
        tags = sensor if preview else main + sensor
        writer.write(mosaic, photometric="cfa", subfiletype=0, extratags=tags, metadata=None)
    return buffer.getvalue()
