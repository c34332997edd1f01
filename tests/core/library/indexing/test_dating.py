import json
import os
import shutil
import time
from datetime import UTC, date, datetime

import pytest
from photo_files import camera_exif, dng, xmp
from pictures import picture

from morelike.core import Filter
from morelike.core.library.indexing import settle
from morelike.core.library.indexing.dating import SIDECAR_BYTES, choose_date, read_sidecar
from morelike.core.library.indexing.name_dates import date_in_name
from morelike.core.library.store.records import from_seconds, local_seconds
from morelike.features.decoding.dates import Date, parse_date

NOON, OLD = datetime(2019, 6, 15, 12, 30, 45), datetime(1984, 7, 20, 15)
LATER = datetime(2021, 1, 2, 3, 4, 5)


def seconds(moment):
    return int(moment.replace(tzinfo=UTC).timestamp())


def takeout(taken, uploaded=LATER):
    times = {"photoTakenTime": taken, "creationTime": uploaded}
    return json.dumps({name: {"timestamp": str(seconds(each))} for name, each in times.items()})


@pytest.fixture
def berlin(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("Windows cannot change a process's time zone")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(("month", "hour"), [(1, 13), (7, 14)])
def test_utc_gets_the_offset_of_its_own_day(berlin, tmp_path, month, hour):
    utc, local = datetime(2019, month, 15, 12), datetime(2019, month, 15, hour)
    (tmp_path / "a.json").write_text(takeout(utc))
    assert read_sidecar(str(tmp_path / "a.json"))[0] == (local, True)
    assert from_seconds(local_seconds(seconds(utc) * 10**9)) == local
    assert parse_date(f"{utc.isoformat()}Z") == local
    assert date_in_name(f"PXL_{utc:%Y%m%d_%H%M%S}000.jpg") == local
    assert date_in_name(f"FB_IMG_{seconds(utc)}123.jpg") == local


@pytest.mark.parametrize(
    ("own", "sidecar", "google", "name", "chosen"),
    [
        ((NOON, True), (OLD, True), (LATER, True), "a.jpg", OLD),
        ((NOON, True), (OLD, False), None, "a.jpg", NOON),
        ((NOON, True), (datetime(2019, 6, 15), True), None, "a.jpg", NOON),
        ((NOON, True), None, (NOON.replace(hour=3), True), "a.jpg", NOON),
        ((NOON, True), None, (OLD, True), "a.jpg", OLD),
        ((NOON, True), None, (LATER, False), "1984-07-20.jpg", NOON),
        ((NOON, False), None, None, "1984-07-20.jpg", datetime(1984, 7, 20)),
        ((NOON, False), None, None, "IMG-20190615-WA0001.jpg", NOON),
        (None, None, (NOON, True), "IMG-20190615-WA0001.jpg", NOON),
        (None, None, (NOON.replace(hour=3), True), "Screenshot_20190615-123045.png", NOON),
        (None, None, (LATER, False), "Screenshot_20190615-123045.png", NOON),
        ((NOON, False), None, (LATER, False), "a.jpg", NOON),
    ],
)
def test_the_order_of_sources(own, sidecar, google, name, chosen):
    own, google = (each and Date(*each) for each in (own, google))
    assert choose_date(own, [Date(*sidecar)] if sidecar else [], google, name).moment == chosen


@pytest.mark.parametrize("suffix", [".json", ".xmp"])
@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\0",
        b"[" * 100_000,
        b"null",
        b'{"photoTakenTime": {"timestamp": "0"}}',
        b'{"photoTakenTime": {"timestamp": 1e400}}',
        b'{"photoTakenTime": {"timestamp": "99999999999999999"}}',
        b'{"photoTakenTime": []}',
        b"<a>" * SIDECAR_BYTES,
        b'<?xml version="1.0" encoding="unheard-of"?><a/>',
    ],
    ids=lambda content: str(len(content)),
)
def test_a_sidecar_that_holds_no_date(tmp_path, suffix, content):
    (path := tmp_path / f"a{suffix}").write_bytes(content)
    assert read_sidecar(str(path))[0] is None


def test_an_added_changed_or_removed_sidecar_is_noticed(photos, root):
    path, sidecar = root / "a/000.jpg", root / "a/000.jpg.xmp"
    copy = shutil.copyfile(path, root / "b/IMG-20180102-WA0001.jpg")
    for moment in (OLD, NOON, None):
        if moment:
            sidecar.write_bytes(xmp(exif_DateTimeOriginal=moment.isoformat()))
            os.utime(sidecar, (1e9 + moment.year,) * 2)
        else:
            sidecar.unlink()
        assert photos.update(["look"]).decoded == 0
        assert (photos.photo(path).taken, photos.photo(path).camera_time) == (moment, None)
        assert photos.photo(copy).taken == datetime(2018, 1, 2)
        in_1984 = photos.browse(Filter(before=date(1990, 1, 1)))
        assert [hit.path for hit in in_1984] == [path] * (moment == OLD)
    version = photos.version
    photos.update(["look"])
    assert photos.version == version

    copy.rename(root / "b/plain.jpg")
    photos.update(["look"])
    assert photos.photo(root / "b/plain.jpg").taken is None


def test_a_sidecar_that_cannot_be_read_is_tried_again(photos, root, monkeypatch):
    def drop_out(path):
        raise OSError("the drive dropped out")

    (root / "a/000.jpg.json").write_text(takeout(NOON))
    with monkeypatch.context() as patch:
        patch.setattr(settle, "read_sidecar", drop_out)
        photos.update(["look"])
    assert photos.photo(root / "a/000.jpg").taken is None
    photos.update(["look"])
    assert photos.photo(root / "a/000.jpg").taken.date() in (date(2019, 6, 15), date(2019, 6, 16))


def test_a_raws_sidecar_dates_its_twin_but_no_stranger(empty, root):
    for name, taken in (("twin", "2021:05:06 07:08:09"), ("stranger", "2019:06:15 12:30:45")):
        (root / f"{name}.dng").write_bytes(dng() + name.encode())
        picture().save(root / f"{name}.jpg", exif=camera_exif(taken))
        (root / f"{name}.xmp").write_bytes(xmp(exif_DateTimeOriginal=OLD.isoformat()))
    empty.update(["look"])
    dates = {hit.path.name: hit.photo.taken for hit in empty.browse()}
    assert dates == {"twin.dng": OLD, "twin.jpg": OLD, "stranger.dng": OLD, "stranger.jpg": NOON}
