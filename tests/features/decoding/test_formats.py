import subprocess
import sys
from datetime import datetime

import imagecodecs
import numpy as np
import pytest
from photo_files import CORNERS, corners, encoded, quarters
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from morelike.features.decoding import decode, looks_like_photo
from morelike.features.decoding.dates import Date
from morelike.features.decoding.metadata import Metadata

FORMATS = {
    "JPEG": "jpeg",
    "PNG": "png",
    "WEBP": "webp",
    "GIF": "gif",
    "BMP": "bmp",
    "TIFF": "tiff",
    "HEIF": "heic",
    "AVIF": "avif",
    "JXL": "jxl",
    "JPEG2000": "jp2",
}
WITH_EXIF = ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"]


def exif_of(**tags):
    exif = Image.Exif()
    for name, value in tags.items():
        place = exif.get_ifd(ExifTags.IFD.Exif) if name == "DateTimeOriginal" else exif
        place[ExifTags.Base[name]] = value
    return exif.tobytes()


@pytest.mark.parametrize("format", FORMATS)
def test_content_decides_the_format(format, tmp_path):
    path = tmp_path / "misnamed.jpg"
    path.write_bytes(encoded(quarters((480, 320)), format))
    reserved = []
    photo = decode(path, reserve=reserved.append)
    assert (photo.format, photo.width, photo.height) == (FORMATS[format], 480, 320)
    assert (photo.image.mode, photo.image.size) == ("RGB", (320, 213))
    assert np.abs(corners(photo.image) - CORNERS).max() < 10
    assert len(reserved) == 1
    assert reserved[0] >= 480 * 320 * 3


@pytest.mark.parametrize("format", ["MPO", "GIF", "TIFF", "WEBP", "PNG", "HEIF", "AVIF"])
def test_first_of_several_frames_is_used(format):
    later = [Image.new("RGB", (96, 64))]
    photo = decode(encoded(quarters(), format, save_all=True, append_images=later))
    assert np.abs(corners(photo.image) - CORNERS).max() < 10


def test_animated_jxl_shows_its_last_frame():
    frames = np.stack([np.zeros((64, 96, 3), np.uint8), np.asarray(quarters())])
    photo = decode(bytes(imagecodecs.jpegxl_encode(frames)))
    assert np.abs(corners(photo.image) - CORNERS).max() < 10


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format", WITH_EXIF)
def test_photo_is_turned_exactly_once(format, orientation):
    exif = exif_of(Orientation=orientation)
    stored = quarters()
    stored.info["exif"] = exif
    upright = ImageOps.exif_transpose(stored)
    data = encoded(quarters(), format, exif=exif)
    photo = decode(data)
    assert photo.image.size == (photo.width, photo.height) == upright.size
    assert np.abs(corners(photo.image) - corners(upright)).max() < 10
    assert not photo.image.getexif()
    top_right = decode(data, box=(0.6, 0.1, 0.9, 0.4)).image
    assert np.abs(corners(top_right) - corners(upright)[1]).max() < 14


def test_jpeg_recompressed_as_jxl_is_turned_once(tmp_path):
    quarters().save(tmp_path / "a.jpg", exif=exif_of(Orientation=6))
    with Image.open(tmp_path / "a.jpg") as jpeg:
        photo = decode(encoded(jpeg, "JXL", lossless_jpeg=True))
    assert photo.format == "jxl"
    assert photo.image == decode(tmp_path / "a.jpg").image


def test_box_is_cut_from_the_original():
    stripes = np.tile(np.array([0, 0, 255, 255], np.uint8), (2000, 750))
    region = decode(encoded(Image.fromarray(stripes), "JPEG"), box=(0.5, 0.5, 0.6, 0.6)).image
    assert region.size == (300, 200)
    assert np.asarray(region).std() > 100


@pytest.mark.parametrize(
    ("size", "longest", "expected"),
    [
        ((1, 1), 320, (1, 1)),
        ((9000, 3), 320, (320, 1)),
        ((2561, 1707), 320, (320, 213)),
        ((2560, 1707), 320, (320, 213)),
        ((700, 500), None, (700, 500)),
    ],
)
def test_size_of_the_result(size, longest, expected):
    assert decode(encoded(Image.new("RGB", size), "JPEG"), longest).image.size == expected


@pytest.mark.parametrize("format", [*WITH_EXIF, "JXL"])
def test_date_and_camera(format):
    exif = exif_of(
        Make="NIKON CORPORATION",
        Model="NIKON D90  ",
        DateTime="2020:01:01 00:00:00",
        DateTimeOriginal="2011:04:25 13:55:30",
    )
    photo = decode(encoded(quarters(), format, exif=exif))
    assert photo.metadata == Metadata(1, Date(datetime(2011, 4, 25, 13, 55, 30), True), "NIKON D90")


@pytest.mark.parametrize(
    ("written", "taken"),
    [
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("2019:02:30 10:00:00", None),
        ("2019-02-03T10:11:12+01:00", datetime(2019, 2, 3, 10, 11, 12)),
        ("2019/2/3", datetime(2019, 2, 3)),
    ],
)
def test_dates_as_cameras_write_them(written, taken):
    photo = decode(encoded(quarters(), "JPEG", exif=exif_of(DateTimeOriginal=written)))
    assert photo.metadata.date == (taken and Date(taken, True))


def test_jxl_with_compressed_exif():
    data = encoded(quarters(), "JXL", exif=exif_of(Make="Acme"), compress_metadata=True)
    assert decode(data).metadata.camera == "Acme"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", ["JPEG", "WEBP", "HEIF", "AVIF"])
def test_broken_exif_never_costs_the_photo(format):
    exif = exif_of(Make="Acme", XResolution=72, DateTimeOriginal="2011:04:25 13:55:30")
    data = encoded(quarters(), format, exif=exif)
    start, random = data.index(b"MM\0*"), np.random.default_rng(0)
    for place in range(start, start + len(exif) - 6):
        damaged = bytearray(data)
        damaged[place] = random.integers(256)
        assert sorted(decode(bytes(damaged)).image.size) == [64, 96]


def test_png_with_megabytes_of_editing_history():
    text = PngImagePlugin.PngInfo()
    text.add_text("history", "layer " * 500_000, zip=True)
    assert decode(encoded(quarters(), "PNG", pnginfo=text)).width == 96


def test_suffixes():
    assert all(map(looks_like_photo, ["a.JPG", "b.tar.heic", "c.CR3"]))
    assert not any(map(looks_like_photo, ["jpg", "a.jpg.xmp", "a.mov", ""]))


def test_jpeg_imports_no_other_decoder(tmp_path):
    quarters().save(tmp_path / "a.jpg")
    script = (
        "import sys, pathlib, morelike.features.decoding as decoding\n"
        "assert 'PIL' not in sys.modules\n"
        "decoding.decode(pathlib.Path(sys.argv[1]))\n"
        "assert not {'rawpy', 'pillow_heif', 'pillow_jxl', 'tifffile'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.jpg"], check=True)
