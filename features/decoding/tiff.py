"""TIFF's first page, and telling it from the camera RAW formats that share its header."""

import logging
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ExifTags import Base
from PIL.TiffImagePlugin import TiffImageFile

from .depth import eight_bit
from .errors import Undecodable
from .metadata import Metadata, read_metadata
from .request import Request, StoredImage, turned
from .suffixes import RAW_SUFFIXES

_WHITE_IS_ZERO, _GREY, _RGB, _PALETTE, _CMYK, _YCBCR, _CIE_LAB, _ICC_LAB = 0, 1, 2, 3, 5, 6, 8, 9
_MODES = {
    _WHITE_IS_ZERO: "L", _GREY: "L", _RGB: "RGB", _PALETTE: "P", _CMYK: "CMYK", _YCBCR: "YCbCr",
    _CIE_LAB: "LAB", _ICC_LAB: "LAB",
}  # fmt: skip
_JPEG = 7  # as a compression
_SENSOR_DATA = (32803, 34892)  # the photometric interpretations of a mosaic and of linear RAW
_PREMULTIPLIED, _STRAIGHT_ALPHA = 1, 2

logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # it logs each flaw that it reads past


class _Unturned(TiffImageFile):
    def load_end(self) -> None:
        """Pillow would turn the picture here, at full size, and fail on broken EXIF."""
        self._size = self.im.size


def read_tiff(request: Request) -> StoredImage:
    tags = Image.Exif()
    if b"+" not in request.file.read(4):  # a BigTIFF is never RAW
        request.file.seek(0)
        tags.load_from_fp(request.file)
    if _may_be_raw(tags, request):
        from .raw import NotRaw, read_raw

        try:
            return read_raw(request, may_be_tiff=Base.DNGVersion not in tags)
        except NotRaw:
            if Base.DNGVersion in tags:
                raise
    request.file.seek(0)
    try:
        image = _Unturned(request.file)
    except SyntaxError:  # Pillow has no mode for it: floating-point colour, for one
        return _read_samples(request, read_metadata(lambda: tags))
    metadata = read_metadata(image.getexif)
    deep = max(image.tag_v2.get(Base.BitsPerSample, (1,))) > 8
    has_masks = 0 in image.tag_v2.get(Base.ExtraSamples, ())
    is_planar_lab = image.mode == "LAB" and image.tag_v2.get(Base.PlanarConfiguration) == 2
    if deep or has_masks or is_planar_lab:
        return _read_samples(request, metadata)
    request.reserve_pixels(turned(image.size, metadata.orientation), 10)
    image.load()
    return StoredImage(image, image.size, "tiff", metadata, image.info.get("icc_profile"))


def _may_be_raw(tags: Image.Exif, request: Request) -> bool:
    request.file.seek(8)
    if request.file.read(4) in (b"CR\2\0", b"IIII") or Base.DNGVersion in tags:
        return True
    if tags.get(Base.PhotometricInterpretation) in _SENSOR_DATA:
        return True
    named_raw = request.path is not None and request.path.suffix.lower() in RAW_SUFFIXES
    starts_small = tags.get(Base.NewSubfileType) == 1 or Base.ImageWidth not in tags
    return named_raw or (starts_small and Base.Make in tags and Base.SubIFDs in tags)


def _read_samples(request: Request, metadata: Metadata) -> StoredImage:
    """The layouts that Pillow lacks or misreads: most of over eight bits, or with saved masks."""
    import tifffile

    import_module("imagecodecs")  # if this cannot load, tifffile would blame the file
    request.file.seek(0)
    with tifffile.TiffFile(request.file, name="photo") as tiff:
        page: Any = tiff.pages.first
        if page.photometric not in _MODES:
            raise Undecodable("a TIFF file in a colour space that is not supported")
        size = page.imagewidth, page.imagelength
        request.reserve_pixels(size, 10 + 2 * page.nbytes // (size[0] * size[1]))
        planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        icc = page.tags.valueof(Base.InterColorProfile)
        palette = page.colormap
    samples = np.moveaxis(planes[..., 0], 0, -1) if len(planes) > 1 else planes[0]
    mode = _MODES[page.photometric]
    if mode == "YCbCr" and page.compression == _JPEG:
        mode = "RGB"  # the JPEG decoder has converted it
    colours = Image.getmodebands(mode)
    if mode == "P":
        mode, pixels = "RGB", eight_bit(palette.T, 16)[samples[..., 0]]
    elif mode == "LAB":
        pixels = _lab_bytes(samples[..., :colours], page)
    else:
        pixels = eight_bit(samples[..., :colours], page.bitspersample)
    image = Image.frombytes(
        mode, size, 255 - pixels if page.photometric == _WHITE_IS_ZERO else pixels
    )
    if page.extrasamples and page.extrasamples[0] in (_PREMULTIPLIED, _STRAIGHT_ALPHA):
        alpha = eight_bit(samples[..., colours], page.bitspersample)
        mode = "L" if mode == "L" else "RGB"
        pixels = np.dstack([np.asarray(image.convert(mode)), alpha])
        mode += "a" if page.extrasamples[0] == _PREMULTIPLIED else "A"
        image = Image.frombytes(mode, size, pixels)
    return StoredImage(image, size, "tiff", metadata, icc)


def _lab_bytes(samples: NDArray, page: Any) -> NDArray[np.uint8]:
    """As an 8-bit CIELab file has them: lightness up to 255, and then a and b with a sign."""
    if samples.dtype.kind == "f":
        steps = np.clip(np.nan_to_num(samples) * (2.55, 1, 1), (0, -128, -128), (255, 127, 127))
        return steps.round().astype(np.int16).astype(np.uint8, order="C")
    pixels = (samples >> max(0, page.bitspersample - 8)).astype(np.uint8, order="C")
    if page.photometric == _ICC_LAB:
        pixels[..., 1:] ^= 128
    return pixels
