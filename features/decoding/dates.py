"""Dates as cameras and editors write them. All are on the wall clock, with no time zone."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate
from typing import NamedTuple

_EPOCH = datetime(1970, 1, 1)
_FIRST_PHOTO = datetime(1826, 1, 1)
_NUMERIC = re.compile(
    r"(\d{4})(?:\D(\d\d?)(?:\D(\d\d?)(?:\D+(\d\d?)\D(\d\d?)(?:\D(\d\d?))?)?)?|$)", re.ASCII
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:[T ]?(\d\d)(\d\d)(\d\d))?(?!\d)", re.ASCII)
# What a clock that was never set gives: the zeros of OLE, Excel, the old Mac OS, FAT, many cameras
# and Apple's systems, and the date that some Android phones put on every photo.
_PLACEHOLDERS = {
    datetime(1899, 12, 30), datetime(1899, 12, 31), datetime(1900, 1, 1), datetime(1904, 1, 1),
    datetime(1980, 1, 1), datetime(2000, 1, 1), datetime(2001, 1, 1), datetime(2002, 12, 8, 12),
}  # fmt: skip


class Date(NamedTuple):
    moment: datetime
    is_original: bool  # when the photo was taken, as against scanned, saved or edited


def parse_date(text: str) -> datetime | None:
    """Read EXIF's, ISO's or RFC 1123's form. A year or a month alone means its first day."""
    text = text.strip()[:100]
    with suppress(ValueError, OverflowError):
        if match := _COMPACT.match(text) or _NUMERIC.match(text):
            year, month, day, *clock = match.groups()
            hour, minute, second = (int(part or 0) for part in clock)
            if text.upper().endswith(("AM", "PM")):
                hour = hour % 12 + 12 * text.upper().endswith("PM")
            moment = datetime(int(year), int(month or 1), int(day or 1), hour, minute, second)
            if clock[0] is None:  # a person wrote it, so it is no placeholder
                return moment if is_possible(moment) else None
        elif fields := parsedate(text):
            moment = datetime(*fields[:6])
        else:
            return None
        if is_real(moment):
            return from_utc(moment) if text.endswith(("Z", "GMT", "UTC")) else moment
    return None


def first_date(originals: Iterable[str], others: Iterable[str]) -> Date | None:
    """The first text that is a date. One that gives the day alone takes a later one's time."""
    for texts, is_original in ((originals, True), (others, False)):
        if moments := [moment for text in texts if text and (moment := parse_date(text))]:
            return Date(most_precise(moments), is_original)
    return None


def most_precise(moments: list[datetime]) -> datetime:
    """The first, unless that is only a day, a month or a year in which a later one lies."""
    best = moments[0]
    for other in moments[1:]:
        if best.time() == datetime.min.time():
            known = 3 if best.day > 1 else 2 if best.month > 1 else 1
            if other.timetuple()[:known] == best.timetuple()[:known]:
                best = other
    return best


def is_possible(moment: datetime) -> bool:
    return _FIRST_PHOTO <= moment <= datetime.now() + timedelta(days=2)


def is_real(moment: datetime) -> bool:
    """Whether a clock's reading is possible, and no placeholder."""
    starts_unix_time = timedelta(hours=-12) <= moment - _EPOCH < timedelta(days=1)  # in any zone
    return is_possible(moment) and not starts_unix_time and moment not in _PLACEHOLDERS


def from_utc(moment: datetime) -> datetime:
    return moment + timedelta(seconds=utc_offset((moment - _EPOCH) // timedelta(seconds=1)))


def utc_offset(timestamp: int) -> int:
    """This computer's, on that day."""
    try:
        return time.localtime(timestamp).tm_gmtoff
    except (OSError, OverflowError):  # Windows knows no day before 1970
        return -time.timezone
