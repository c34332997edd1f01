import struct

import imagecodecs
import numpy as np
import pytest
from photo_files import CORNERS, corners, encoded, quarters, swapped_profile, tiff
from PIL import Image

from morelike.features.decoding import decode


def centre(data):
    image = decode(data).image
    return image.getpixel((image.width // 2, image.height // 2))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_icc_profile_is_applied(format):
    image = decode(encoded(quarters(), format, icc_profile=swapped_profile())).image
    assert np.abs(corners(image) - np.array(CORNERS)[:, ::-1]).max() < 10
    assert "icc_profile" not in image.info


def test_icc_profile_in_jpeg_2000():
    data = encoded(quarters(), "JPEG2000")
    header, colour = data.index(b"jp2h") - 4, data.index(b"colr") - 4
    box = b"colr\2\0\0" + swapped_profile()
    data = bytearray(data[:colour] + struct.pack(">I", len(box) + 4) + box + data[colour + 15 :])
    struct.pack_into(">I", data, header, colour - header + len(box) + 4)
    assert np.abs(corners(decode(bytes(data)).image) - np.array(CORNERS)[:, ::-1]).max() < 3


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("profile", [b"not a profile", swapped_profile()[:200]])
def test_broken_profile_is_ignored(mode, profile):
    grey = Image.new("RGB", (16, 16), (90, 90, 90)).convert(mode)
    assert centre(encoded(grey, "JPEG", icc_profile=profile)) == pytest.approx((90,) * 3, abs=2)


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (1, 13, (200, 100, 50), (200, 100, 50)),
        # In linear light P3 (0.578, 0.127, 0.032) is sRGB (0.679, 0.109, 0.014).
        (12, 13, (200, 100, 50), (215, 93, 31)),
        # PQ 0.4 is 32.4 nits, 0.16 of white. HLG 0.5 is 50.7 nits, 0.25 of white.
        (9, 16, (102, 102, 102), (111, 111, 111)),
        (9, 18, (128, 128, 128), (137, 137, 137)),
    ],
)
@pytest.mark.parametrize("format", ["HEIF", "AVIF"])
def test_nclx_colours(format, primaries, transfer, stored, shown):
    data = bytearray(encoded(Image.new("RGB", (64, 64), stored), format, quality=100))
    struct.pack_into(">HH", data, data.index(b"colrnclx") + 8, primaries, transfer)
    assert centre(bytes(data)) == pytest.approx(shown, abs=4)


@pytest.mark.parametrize("format", ["PNG", "WEBP", "TIFF", "HEIF", "AVIF", "JXL", "JPEG2000"])
def test_transparency_is_shown_over_white(format):
    half_clear = Image.new("RGBA", (400, 64), (200, 0, 0, 128))
    assert centre(encoded(half_clear, format)) == pytest.approx((227, 127, 127), abs=4)


@pytest.mark.parametrize(
    ("mode", "format", "key"),
    [
        ("P", "GIF", 0),
        ("P", "PNG", 0),
        ("L", "PNG", 0),
        ("RGB", "PNG", (0, 0, 0)),
        ("I;16", "PNG", 0),
    ],
)
def test_colour_marked_as_transparent(mode, format, key):
    assert centre(encoded(Image.new(mode, (8, 8)), format, transparency=key)) == (255, 255, 255)


@pytest.mark.parametrize("mode", ["1", "P"])
def test_dithered_pictures_are_averaged(mode):
    checks = Image.fromarray(np.indices((960, 960)).sum(axis=0) % 2 == 0).convert(mode)
    assert centre(encoded(checks, "PNG")) == pytest.approx((128,) * 3, abs=8)


@pytest.mark.parametrize("mode", ["CMYK", "LAB", "YCbCr"])
def test_other_colour_spaces(mode):
    data = encoded(quarters((960, 640)).convert(mode), "TIFF", compression="tiff_lzw")
    assert np.abs(corners(decode(data).image) - CORNERS).max() < 10


@pytest.mark.parametrize("format", ["PNG", "TIFF", "JPEG2000", "HEIF"])
def test_sixteen_bit_grey_is_not_clipped(format):
    scan = Image.fromarray(np.full((64, 700), 0x4000, np.uint16))
    assert centre(encoded(scan, format)) == pytest.approx((64,) * 3, abs=2)


@pytest.mark.parametrize(
    ("dtype", "white", "options"),
    [
        ("u2", 65535, {"compression": "lzw", "predictor": True}),
        (">u2", 65535, {"bigtiff": True}),
        ("u2", 65535, {"planarconfig": "separate"}),
        ("u2", 4095, {"bitspersample": 12}),
        ("u4", 2**32 - 1, {}),
        ("i4", 65535, {}),
        ("f2", 1, {}),
        ("f4", 1, {"compression": "zlib", "predictor": True}),
        ("f4", 255, {"tile": (16, 16)}),
        ("f8", 1, {}),
    ],
)
def test_deep_colour_tiff(dtype, white, options):
    samples = (np.asarray(quarters()) / 255 * white).astype(dtype)
    if "planarconfig" in options:
        samples = samples.transpose(2, 0, 1)
    image = decode(tiff(samples, photometric="rgb", **options)).image
    assert np.abs(corners(image) - CORNERS).max() <= 1


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(("dtype", "white"), [("u2", 65535), ("f4", 1), ("f2", 1)])
def test_deep_jxl_in_linear_light(dtype, white, channels):
    samples = np.full((32, 32, channels), white / 4, dtype)
    if channels % 2 == 0:
        samples[..., -1] = white
    assert centre(bytes(imagecodecs.jpegxl_encode(samples))) == pytest.approx((137,) * 3, abs=2)


def test_deep_grey_tiff_layouts():
    quarter = np.full((8, 8), 0x4000, np.uint16)
    assert centre(tiff(quarter, photometric="miniswhite")) == (191,) * 3
    with_alpha = np.dstack([quarter * 0, quarter])
    assert centre(tiff(with_alpha, extrasamples=["unassalpha"])) == (191,) * 3
    holes = np.full((8, 8), 0.25, np.float32)
    holes[0, :3] = np.nan, np.inf, -np.inf
    assert centre(tiff(holes)) == (64,) * 3
