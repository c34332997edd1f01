import struct
import zlib
from contextlib import suppress

import numpy as np
import pillow_heif
import pytest
from photo_files import CORNERS, corners, dng, encoded, flat_jpeg, quarters
from pictures import picture
from PIL import Image, PngImagePlugin
from systems import not_on_windows

from morelike.features.decoding import Undecodable, decode

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def never(size):
    pytest.fail(f"asked for {size} bytes")


def test_panorama_of_600_megapixels_needs_little_memory():
    reserved = []
    photo = decode(flat_jpeg(60_000, 10_000), reserve=reserved.append)
    assert (photo.width, photo.height, photo.image.size) == (60_000, 10_000, (320, 53))
    assert reserved[0] < 100e6


def test_progressive_jpeg_reserves_its_coefficients():
    reserved = []
    data = encoded(quarters((2560, 1600)), "JPEG", progressive=True, subsampling="4:2:0")
    decode(data, reserve=reserved.append)
    assert reserved == [320 * 200 * 8 + 2560 * 1600 * 3]


def huge_png():
    data = bytearray(encoded(quarters(), "PNG"))
    data[16:24] = struct.pack(">II", 20_000, 20_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def huge_jxl():
    # Not small; 30 bits of height; as wide as high.
    return b"\xff\x0a" + (3 << 1 | 19_999 << 3 | 1 << 33).to_bytes(20, "little")


def huge_jpeg():
    data = bytearray(flat_jpeg(32, 8))
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 50_000, 20_000)
    return bytes(data)


@pytest.mark.parametrize("make", [huge_png, huge_jxl, huge_jpeg])
def test_past_the_limit_is_refused_before_decoding(make):
    with pytest.raises(Undecodable, match=r"too large: 20,000 x .* megapixels"):
        decode(make(), reserve=never)


@pytest.mark.parametrize("size", [(96, 64), (64, 64), (613, 300), (300, 613)])
@pytest.mark.parametrize("container", [False, True])
def test_jxl_header_gives_the_size(size, container):
    reserved = []
    decode(
        encoded(quarters(size), "JXL", use_container=container, effort=1), reserve=reserved.append
    )
    assert reserved == [size[0] * size[1] * 24]


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("ending", [b"", bytes(500), b"\xff\xd8\xff\xe0 rubbish"])
def test_jpeg_that_lacks_its_end(progressive, ending):
    data = encoded(quarters((960, 640)), "JPEG", progressive=progressive)
    assert np.abs(corners(decode(data[:-40] + ending).image) - CORNERS).max() < 10


def test_jpeg_cut_anywhere_in_its_second_half():
    data = encoded(picture(size=(200, 120)), "JPEG", progressive=True)
    whole = np.asarray(decode(data).image, int)
    for length in range(len(data) // 2, len(data), 5):
        assert np.abs(np.asarray(decode(data[:length]).image) - whole).mean() < 8


def test_jpeg_with_nothing_but_its_header():
    data = encoded(quarters(), "JPEG")
    with pytest.raises(Undecodable, match="ends before"):
        decode(data[: data.index(b"\xff\xda") + 14])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "web page"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "not a picture"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "not a picture"),
    ],
)
def test_reasons(content, reason):
    with pytest.raises(Undecodable, match=reason):
        decode(content)


@pytest.mark.parametrize(
    "format",
    ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "HEIF", "AVIF", "JXL", "JPEG2000", "DNG"],
)
def test_damage_is_blamed_on_the_file_and_never_on_the_drive(format, tmp_path):
    data = dng((96, 64)) if format == "DNG" else encoded(picture(), format)
    path = tmp_path / "photo"
    path.write_bytes(data[:70])
    with pytest.raises(Undecodable):
        decode(path)
    random = np.random.default_rng(1)
    for _ in range(20):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[random.integers(min(len(data), 300), size=2)] ^= 1 << int(random.integers(8))
        path.write_bytes(damaged[: random.integers(len(data) // 2, 2 * len(data))])
        with suppress(Undecodable):
            assert decode(path).image.mode == "RGB"


def test_cut_heic_does_not_come_back_blank():
    with pytest.raises(Undecodable, match="HEIC"):
        decode(encoded(picture(), "HEIF")[:-200])


@not_on_windows("lets no open file be deleted")
def test_failure_to_read_is_not_blamed_on_the_file(tmp_path):
    path = tmp_path / "a.png"
    with pytest.raises(FileNotFoundError):
        decode(path)
    noise = Image.fromarray(np.random.default_rng(0).integers(256, size=(300, 300), dtype=np.uint8))
    noise.save(path)

    def drop_out(_):
        path.write_bytes(b"")
        path.unlink()

    with pytest.raises(FileNotFoundError):
        decode(path, reserve=drop_out)


def test_decoding_leaves_the_programs_own_limits_as_they_were(monkeypatch):
    files = [encoded(quarters(), kind) for kind in ("GIF", "PNG", "HEIF", "TIFF", "WEBP")]
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    assert [decode(data).image.size for data in files] == [quarters().size] * 5
    assert Image.MAX_IMAGE_PIXELS == 10
    assert PngImagePlugin.MAX_TEXT_CHUNK < PngImagePlugin.MAX_TEXT_MEMORY
    assert not pillow_heif.options.DISABLE_SECURITY_LIMITS
