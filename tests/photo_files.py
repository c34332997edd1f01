"""Photo files that no library here writes in one call: RAW, huge JPEGs, colour profiles."""

import struct
from io import BytesIO
from itertools import accumulate

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401 - registers its format
import tifffile
from PIL import Image, ImageCms
from PIL.ExifTags import IFD, Base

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


def camera_exif(taken=None, model=None, **main):
    """`main` gives more tags of the first directory by name."""
    exif = Image.Exif()
    exif.update({Base[name]: value for name, value in main.items()})
    if model:
        exif[Base.Model] = model
    if taken:
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = taken
    return exif


def xmp(inside="", **properties):
    """An XMP document. A property is named as in exif_DateTimeOriginal."""
    attributes = " ".join(f'{name.replace("_", ":")}="{text}"' for name, text in properties.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:exif="http://ns.adobe.com/exif/1.0/" '
        'xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" '
        f'xmlns:xmp="http://ns.adobe.com/xap/1.0/" {attributes}>{inside}'
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def raf(size, preview):
    """Fujifilm's RAW: three sections, which are a JPEG, a table of sizes and the sensor's data."""
    exif = camera_exif("2021:05:06 07:08:09", "FinePix S5100", Make="FUJIFILM")
    jpeg = b"\xff\xd8" + encoded(preview, "JPEG", exif=exif)[20:]  # without the JFIF segment
    sizes = b"".join(struct.pack(">4H", tag, 4, size[1], size[0]) for tag in (0x100, 0x121))
    sections = [jpeg, struct.pack(">I", 2) + sizes, bytes(2 * size[0] * size[1])]
    starts = accumulate(map(len, sections), initial=148)
    places = b"".join(
        struct.pack(">II", at, len(s)) for at, s in zip(starts, sections, strict=False)
    )
    header = b"FUJIFILMCCD-RAW 0201FF000000FinePix S5100".ljust(84, b"\0") + places
    return header.ljust(148, b"\0") + b"".join(sections)


def cut_cr3(size, preview, orientation=1):
    """Canon's RAW, ending early in its sensor data. The date is in its second box of tags."""

    def box(kind, *parts):
        return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)

    main = camera_exif(None, "Canon EOS R", Make="Canon", Orientation=orientation)
    details = camera_exif(
        DateTimeOriginal="2021:05:06 07:08:09", ExifImageWidth=size[0], ExifImageHeight=size[1]
    )
    tags = box(b"CMT1", main.tobytes()[6:]) + box(b"CMT2", details.tobytes()[6:])
    jpeg = encoded(preview, "JPEG")
    about = struct.pack(">I4HI", 0, 1, *preview.size, 1, len(jpeg))
    return (
        box(b"ftyp", b"crx \0\0\0\1crx isom")
        + box(b"moov", box(b"uuid", bytes.fromhex("85c0b687820f11e08111f4ce462b6a48"), tags))
        + box(
            b"uuid",
            bytes.fromhex("eaf42b5e1c984b88b9fbb7dc406e4d16"),
            struct.pack(">II", 0, 1),
            box(b"PRVW", about, jpeg),
        )
        + box(b"mdat", bytes(100_000))[:5000]
    )
