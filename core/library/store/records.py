"""What indexing learns about a file, in the form that passes between processes."""

import time
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from xxhash import xxh3_64_intdigest

_EPOCH = datetime(1970, 1, 1)
_LAST_SECOND = 253_402_300_799  # of the year 9999


def to_seconds(moment: datetime) -> int:
    """Count on the wall clock: a photo taken at noon stays at noon in any time zone."""
    return (moment.replace(tzinfo=None) - _EPOCH) // timedelta(seconds=1)


def from_seconds(seconds: int) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def file_stamp(size: int, mtime_ns: int, ctime_ns: int) -> int:
    # The change time reveals an edit that kept the old size and modification time.
    return xxh3_64_intdigest(b"%d %d %d" % (size, mtime_ns, ctime_ns)) >> 1


class FileState(NamedTuple):
    """The fields are columns of the catalogue's `files`."""

    size: int
    modified: int
    stamp: int

    @classmethod
    def of(cls, size: int, mtime_ns: int, ctime_ns: int) -> Self:
        local = mtime_ns // 10**9 + time.localtime().tm_gmtoff
        return cls(size, min(max(local, 0), _LAST_SECOND), file_stamp(size, mtime_ns, ctime_ns))


class DecodedPhoto(NamedTuple):
    """A photo's thumbnail, metadata and first features."""

    thumbnail: bytes
    width: int
    height: int
    format: str
    taken: datetime | None
    camera: str | None
    codes: dict[str, bytes]  # by set
