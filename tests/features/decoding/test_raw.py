from datetime import datetime

import numpy as np
import psutil
import pytest
from photo_files import CORNERS, corners, cut_cr3, dng, encoded, quarters, raf
from PIL import Image
from systems import ODD

from morelike.features.decoding import Undecodable, decode
from morelike.features.decoding.errors import plain_text
from morelike.features.decoding.header import Header

PURPLE = (120, 40, 160)


def hues(image):
    return corners(image)[:3].argmax(axis=1).tolist()


@pytest.mark.parametrize("compression", [None, "jpeg"])
def test_preview_is_used_and_the_rest_is_not_read(compression, tmp_path):
    path = tmp_path / f"{ODD}.jpg"
    path.write_bytes(dng((3000, 2000), Image.new("RGB", (480, 320), PURPLE), 1, compression))
    decode(path)  # imports read files too
    counters = getattr(psutil.Process(), "io_counters", None)
    before = counters and counters()
    photo = decode(path)
    if hasattr(before, "read_chars"):
        assert counters().read_chars - before.read_chars < path.stat().st_size / 8
    assert np.abs(corners(photo.image) - PURPLE).max() < 4
    assert (photo.format, photo.width, photo.height) == ("raw", 3000, 2000)
    tags = Header.of(path).metadata()
    assert (tags.date.moment, tags.camera) == (datetime(2021, 5, 6, 7, 8, 9), "Acme Raw One")


@pytest.mark.parametrize("preview", [None, Image.new("RGB", (96, 64), PURPLE)])
def test_without_a_useful_preview_the_sensor_data_is_developed(preview):
    reserved = []
    photo = decode(dng((900, 600), preview), reserve=reserved.append)
    assert (photo.width, photo.height, photo.image.size) == (900, 600, (320, 213))
    assert hues(photo.image) == [0, 1, 2]
    assert len(reserved) == 1


@pytest.mark.parametrize("compression", [None, "jpeg"])
@pytest.mark.parametrize(
    "preview", [None, quarters((480, 320)), quarters((480, 320)).rotate(-90, expand=True)]
)
def test_raw_is_turned_once(preview, compression):
    photo = decode(dng(preview=preview, orientation=6, compression=compression))
    assert (photo.width, photo.height) == (400, 600)
    assert hues(photo.image)[:2] == [2, 0]


def test_plain_tiff_with_a_raw_name(tmp_path):
    (tmp_path / "a.nef").write_bytes(encoded(quarters(), "TIFF"))
    photo = decode(tmp_path / "a.nef")
    assert photo.format == "tiff"
    assert corners(photo.image).tolist() == [list(colour) for colour in CORNERS]


@pytest.mark.parametrize(("preview", "size"), [((640, 480), 2304), ((480, 480), 1728)])
def test_the_size_is_the_sensors_in_the_shape_that_the_camera_chose(preview, size):
    photo = decode(raf((2304, 1728), quarters(preview)))
    assert (photo.width, photo.height) == pytest.approx((size, 1728), rel=0.01)


def test_a_raw_that_is_cut_short_shows_its_whole_preview(tmp_path):
    data = cut_cr3((6000, 4000), quarters((480, 320)), orientation=6)
    (path := tmp_path / "a.CR3").write_bytes(data)
    photo = decode(path)
    assert (photo.format, photo.width, photo.height) == ("raw", 4000, 6000)
    assert hues(photo.image)[:2] == [2, 0]
    tags = Header.of(path).metadata()
    assert (tags.date, tags.camera) == ((datetime(2021, 5, 6, 7, 8, 9), True), "Canon EOS R")

    path.write_bytes(data[:-6000])
    with pytest.raises(Undecodable) as refusal:
        decode(path)
    assert "b'" not in str(refusal.value)


def test_a_librarys_bytes_become_text():
    assert plain_text(ValueError(b"Input/output error")) == "Input/output error"
    assert plain_text(ValueError(f"a verb's chunk {b'ID' + bytes(2)!r}")) == "a verb's chunk ID"
