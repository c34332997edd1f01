"""What indexing learns about a file, in the form that passes between processes."""

import json
import os
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from xxhash import xxh3_64_intdigest

from ....features.decoding.dates import Date, utc_offset
from ....features.decoding.tags import Tags
from ...change_times import change_time

_EPOCH = datetime(1970, 1, 1)
_LAST_SECOND = 253_402_300_799  # of the year 9999


def to_seconds(moment: datetime) -> int:
    """Count on the wall clock: a photo taken at noon stays at noon in any time zone."""
    return (moment.replace(tzinfo=None) - _EPOCH) // timedelta(seconds=1)


def from_seconds(seconds: int) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def local_seconds(mtime_ns: int) -> int:
    seconds = mtime_ns // 10**9
    return min(max(seconds + utc_offset(seconds), 0), _LAST_SECOND)


def file_stamp(size: int, mtime_ns: int, ctime_ns: int) -> int:
    return xxh3_64_intdigest(b"%d %d %d" % (size, mtime_ns, ctime_ns)) >> 1


def to_columns(tags: Tags) -> tuple[int | None, str | None]:
    return tags.rating, json.dumps(tags.keywords) if tags.keywords else None


def from_columns(rating: int | None, keywords: str | None) -> Tags:
    return Tags(rating, tuple(json.loads(keywords)) if keywords else ())


class FileState(NamedTuple):
    """The fields are columns of the catalogue's `files`."""

    size: int
    modified: int
    stamp: int

    @classmethod
    def of(cls, path: str | os.PathLike[str], status: os.stat_result) -> Self:
        stamp = file_stamp(status.st_size, status.st_mtime_ns, change_time(path, status))
        return cls(status.st_size, local_seconds(status.st_mtime_ns), stamp)


class HeaderFacts(NamedTuple):
    """What a photo's header says."""

    date: Date | None
    camera: str | None
    size: tuple[int, int]
    tags: Tags


class DecodedPhoto(NamedTuple):
    """A photo's thumbnail, metadata and first features."""

    thumbnail: bytes
    width: int
    height: int
    format: str
    taken: datetime | None
    camera: str | None
    codes: dict[str, bytes]  # by set
    is_original: bool = True  # whether `taken` is the camera's, and not of a scan or an edit
    tags: Tags = Tags()
