from datetime import datetime

import pytest

from morelike.core.library.indexing.name_dates import date_in_name


@pytest.mark.parametrize(
    "name",
    [
        "IMG_20190615_133045.jpg",
        "IMG_20190615_133045123_HDR.jpg",
        "20190615_133045(0).jpg",
        "IMG20190615133045.jpg",
        "DJI_20190615133045_0001_D.JPG",
        "00000IMG_00000_BURST20190615133045123_COVER.jpg",
        "KakaoTalk_20190615_133045123.jpg",
        "WIN_20190615_13_30_45_Pro.jpg",
        "Screenshot_20190615-133045_Chrome.png",
        "Screenshot_2019-06-15-13-30-45-123_com.app.png",
        "Screenshot 2019-06-15 133045.png",
        "Screenshot from 2019-06-15 13-30-45.png",
        "Screen Shot 2019-06-15 at 1.30.45\u202fPM.png",
        "Bildschirmfoto 2019-06-15 um 13.30.45.png",
        "Captura de pantalla 2019-06-15 a las 13.30.45.png",
        "WhatsApp Image 2019-06-15 at 13.30.45 (1).jpeg",
        "signal-2019-06-15-133045.jpg",
        "photo_2019-06-15_13-30-45.jpg",
        "photo_12@15-06-2019_13-30-45.jpg",
        "vlcsnap-2019-06-15-13h30m45s123.png",
        "2019-06-15 13.30.45.jpg",
    ],
)
def test_a_day_and_a_time(name):
    assert date_in_name(name) == datetime(2019, 6, 15, 13, 30, 45)


@pytest.mark.parametrize(
    "name",
    [
        "IMG-20190615-WA0007.jpg",
        "WP_20190615_004.jpg",
        "Scan_20190615 (2).png",
        "20190615 beach.jpg",
        "beach 2019-06-15.jpg",
        "Strand 15.06.2019.jpg",
        "Adobe Scan Jun 15, 2019.jpg",
        "15 June 2019.jpg",
    ],
)
def test_a_day_alone(name):
    assert date_in_name(name) == datetime(2019, 6, 15)


@pytest.mark.parametrize(
    "name",
    [
        "DSC_2019.jpg",
        "IMG_20191345.jpg",
        "IMG_20190230_123045.jpg",
        "IMG_20990615_123045.jpg",
        "IMG_19700101_000012.jpg",
        "shutterstock_20190615.jpg",
        "order 20190615.png",
        "1560601845123.jpg",
        "received_1560601845123456.jpeg",
        "120190615.jpg",
        "20190615123_4f5e6a7b8c_o.jpg",
        "20190615_10153012345678901_123456789_n.jpg",
        "20190615-ab12-4cde-8f01-23456789abcd.jpg",
        "a20190615f3.jpg",
        "3f20190615123045ab.jpg",
        "1920x1080.png",
        "05-06-2019.jpg",
    ],
)
def test_a_number_is_no_date(name):
    assert date_in_name(name) is None
