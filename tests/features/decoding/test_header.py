import struct
from datetime import datetime

import numpy as np
import pytest
from photo_files import camera_exif, encoded, quarters, tiff, xmp
from PIL.PngImagePlugin import PngInfo
from systems import ODD

from morelike.features.decoding.dates import parse_date
from morelike.features.decoding.header import Header
from morelike.features.decoding.xmp import read_xmp

NOON, ISO = datetime(2019, 6, 15, 12, 30, 45), "2019-06-15T12:30:45"
EDITED = camera_exif(DateTime="2024:02:03 04:05:06")


def date_of(data):
    return Header(data).metadata().date


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2019:06:15 12:30:45", NOON),
        ("2019-06-15T12:30:45.120-07:00", NOON),
        ("20190615T123045", NOON),
        ("Sat, 15 Jun 2019 12:30:45 +0200", NOON),
        ("Sat Jun 15 12:30:45 2019", NOON),
        ("2019/06/15 12:30:45 AM", NOON.replace(hour=0)),
        ("1984-07", datetime(1984, 7, 1)),
        ("1980", datetime(1980, 1, 1)),
        ("1984:07:00 00:00:00", None),
        ("1980:01:01 00:00:00", None),
        ("1969:12:31 16:00:00", None),
        ("1970:01:01 01:00:07", None),
        ("1904-01-01T00:00:00Z", None),
        ("2002:12:08 12:00:00", None),
        ("0001-01-01T00:00:00", None),
        ("4501:01:01 00:00:00", None),
        ("2019:06:15 25:00:00", None),
        ("12345", None),
        ("yesterday", None),
    ],
)
def test_dates_and_what_is_none(text, moment):
    assert parse_date(text) == moment


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "HEIF", "AVIF", "JXL"])
def test_the_date_taken_in_xmp_beats_the_date_of_an_edit(format):
    packet = xmp(photoshop_DateCreated=ISO)
    assert date_of(encoded(quarters(), format, exif=EDITED.tobytes(), xmp=packet)) == (NOON, True)


@pytest.mark.parametrize("bigtiff", [False, True])
def test_xmp_in_a_tiff(bigtiff):
    packet = xmp(exif_DateTimeOriginal=ISO)
    tag = (700, "B", len(packet), packet)
    assert date_of(tiff(np.asarray(quarters()), extratags=[tag], bigtiff=bigtiff)) == (NOON, True)


def xmp_date(document):
    return read_xmp(document)[0]


def test_iptc_has_the_day_and_the_time_apart():
    records = b"\x1c\x02\x37\0\x0820190615" + b"\x1c\x02\x3c\0\x0b123045+0200"
    block = b"Photoshop 3.0\0" + b"8BIM\4\4\0\0" + struct.pack(">I", len(records)) + records + b"\0"
    segment = b"\xff\xed" + struct.pack(">H", len(block) + 2) + block
    assert date_of(encoded(quarters(), "JPEG", exif=EDITED, extra=segment)) == (NOON, True)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("add", [PngInfo.add_text, PngInfo.add_itxt])
@pytest.mark.parametrize(
    ("keyword", "date"),
    [
        ("Creation Time", (NOON, False)),
        ("exif:DateTimeOriginal", (NOON, True)),
        ("date:create", None),
    ],
)
def test_png_text(keyword, date, add, packed):
    add(text := PngInfo(), keyword, ISO, zip=packed)
    assert date_of(encoded(quarters(), "PNG", pnginfo=text)) == date


def test_minoltas_raw_under_any_name(tmp_path):
    tags = camera_exif("2019:06:15 12:30:45", "DiMAGE 7").tobytes()[6:]
    block = b"\0TTW" + struct.pack(">I", len(tags)) + tags + b"\0PAD\0\0\0\0"
    path = tmp_path / f"{ODD}.mrw"
    path.write_bytes(b"\0MRM" + struct.pack(">I", len(block)) + block + bytes(100))
    metadata = Header.of(path).metadata()
    assert (metadata.date, metadata.camera) == ((NOON, True), "DiMAGE 7")


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "HEIF"])
def test_a_header_that_is_cut_anywhere_raises_nothing(format):
    data = encoded(quarters(), format, exif=camera_exif("2019:06:15 12:30:45").tobytes())
    assert {date_of(data[:end]) for end in range(0, 900, 7)} <= {None, (NOON, True)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_sidecar_in_any_encoding_and_cut_short(encoding):
    text = xmp(f"<exif:DateTimeOriginal>\n {ISO}\n</exif:DateTimeOriginal>").decode()
    assert xmp_date(f'\n<?xml version="1.0"?>{text}'.encode(encoding)[:-21]) == (NOON, True)


def test_a_sidecar_tells_its_own_dates_from_others():
    ingredient = f'<xmp:Pantry><rdf:Description exif:DateTimeOriginal="{ISO}"/></xmp:Pantry>'
    assert xmp_date(xmp(ingredient, xmp_ModifyDate=ISO, xmp_MetadataDate=ISO)) is None
    assert xmp_date(xmp(xmp_CreateDate=ISO)) == (NOON, False)
    assert xmp_date(xmp(exif_DateTimeOriginal="2019-06", photoshop_DateCreated=ISO)) == (NOON, True)
