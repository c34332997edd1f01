"""The date in a file's name, as phones, messengers, scanners and people write it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from ....features.decoding.dates import from_utc, is_possible, is_real

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_MONTH_NUMBERS = {name[:n]: m for m, name in enumerate(_MONTHS, 1) for n in (3, len(name))}
_YEAR = r"(?P<year>(?:18|19|20)\d\d)"
_MONTH_NAME = rf"(?<![a-z])(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_COMPACT = rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)"
_SIX_DIGITS = r"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d)(?P<second>[0-5]\d)(?:\d{2,3})?(?!\d)"
_DATED_KINDS = (
    "img|image|vid|pic|photo|foto|pano|scan|scanned|screenshot|screen ?shot|capture|wp|win|pxl|stk"
)
_DAYS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"(?<!\d){_YEAR}(?P<gap>[-_. ])(?P<month>\d\d)(?P=gap)(?P<day>\d\d)(?!\d)",
        rf"(?<!\d){_YEAR}年(?P<month>\d\d?)月(?P<day>\d\d?)日",
        # Eight digits may be any number, unless a time follows or they stand where a date does.
        rf"(?<!\d){_COMPACT}(?=[-_ t.]{_SIX_DIGITS}(?![a-f]))",
        rf"(?:^|(?<![a-z\d])(?:{_DATED_KINDS}|dji|burst|line|beautyplus)[-_ ]?){_COMPACT}"
        rf"(?={_SIX_DIGITS}(?![a-f]))",
        rf"(?:^|(?<![a-z\d])(?:{_DATED_KINDS})[-_ ]?){_COMPACT}"
        r"(?![a-z\d]|[-_]\d{7}|-[a-f\d]{4}-[a-f\d]{4}-)",
        rf"(?<![\d.])(?P<day>\d\d)\.(?P<month>\d\d)\.{_YEAR}(?!\d)",
        rf"@(?P<day>\d\d)-(?P<month>\d\d)-{_YEAR}(?!\d)",  # Telegram's export
        # Day and month may come in either order, so here the day must be no month's number.
        rf"(?<!\d)(?P<day>1[3-9]|[23]\d)-(?P<month>\d\d)-{_YEAR}(?!\d)",
        rf"(?<!\d)(?P<month>\d\d)-(?P<day>1[3-9]|[23]\d)-{_YEAR}(?!\d)",
        rf"(?<![a-z\d_])(?P<day>\d\d?)[- ]{_MONTH_NAME}[- ]{_YEAR}(?!\d)",
        rf"{_MONTH_NAME} (?P<day>\d\d?),? {_YEAR}(?!\d)",
    )
]
_TIMES = [
    re.compile(r"(?:[-_ t.,]{0,3}| [^\d ]{1,5}(?: [^\d ]{1,4})? )" + pattern)
    for pattern in (
        _SIX_DIGITS,
        r"(?P<hour>[01]?\d|2[0-3])[-_.: h](?P<minute>[0-5]\d)[-_.: m](?P<second>[0-5]\d)(?!\d)"
        r"(?:\s?(?P<half>[ap])\.?m(?![a-z]))?",
    )
]
# Only these apps' numbers are known to be Unix time, in milliseconds.
_UNIX_TIME = re.compile(r"(?:fb_img_|mmexport|wx_camera_|micromsg\.|picsart_)(\d{10})\d{3}(?!\d)")
_ANY_YEAR = re.compile(r"(?:18|19|20)\d\d")


def date_in_name(name: str) -> datetime | None:
    name = name.lower()
    if unix := _UNIX_TIME.match(name):
        moment = from_utc(datetime.fromtimestamp(int(unix[1]), UTC).replace(tzinfo=None))
        return moment if is_real(moment) else None
    return next(_dates(name), None) if _ANY_YEAR.search(name) else None


def _dates(name: str) -> Iterator[datetime]:
    for pattern in _DAYS:
        for found in pattern.finditer(name):
            with suppress(ValueError):
                month = _MONTH_NUMBERS.get(found["month"]) or int(found["month"])
                day = datetime(int(found["year"]), month, int(found["day"]))
                moment = _with_time(day, name[found.end() :])
                if moment is None:
                    if is_possible(day) and day != datetime(1970, 1, 1):
                        yield day
                elif is_real(moment):
                    is_utc = name.startswith("pxl_")
                    yield from_utc(moment) if is_utc else moment


def _with_time(day: datetime, rest: str) -> datetime | None:
    for pattern in _TIMES:
        if found := pattern.match(rest):
            hour = int(found["hour"])
            if half := found.groupdict().get("half"):
                hour = hour % 12 + 12 * (half == "p")
            return day.replace(hour=hour, minute=int(found["minute"]), second=int(found["second"]))
    return None
