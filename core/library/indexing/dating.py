"""Choosing a photo's date among those of the file, its sidecars and its name."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from ....features.decoding import Undecodable
from ....features.decoding.dates import Date, from_utc, is_real, most_precise
from ....features.decoding.tags import Tags
from ....features.decoding.xmp import read_xmp
from ..store.records import from_seconds
from .fingerprint import file_state
from .name_dates import date_in_name

SIDECAR_BYTES = 2 << 20  # no more is read. In a larger XMP file the dates come before the edits
_ZONES_APART = timedelta(hours=26)
_UPLOAD_SECONDS = 60


def is_takeout(sidecar_name: str) -> bool:
    return sidecar_name.lower().endswith(".json")


def read_sidecar(path: str) -> tuple[Date | None, Tags]:
    """Raises OSError if it cannot be read now. Any content that holds no date gives None."""
    try:
        file_state(path)  # opening a pipe would hang, and an online-only file would be downloaded
    except Undecodable:
        return None, Tags()
    with open(path, "rb") as file:
        data = file.read(SIDECAR_BYTES)
    return (_takeout_date(data), Tags()) if is_takeout(path) else read_xmp(data)


def _takeout_date(data: bytes) -> Date | None:
    def seconds(field: str) -> int:
        return int(float(record[field]["timestamp"]))

    malformed = (ValueError, LookupError, TypeError, OverflowError, RecursionError)
    with suppress(*malformed):
        record: Any = json.loads(data.decode(json.detect_encoding(data), "replace"))
        taken, is_upload = seconds("photoTakenTime"), False
        with suppress(*malformed):  # Google dates a photo by its upload if it knows no better
            is_upload = abs(seconds("creationTime") - taken) < _UPLOAD_SECONDS
        if is_real(moment := from_seconds(taken)):
            return Date(from_utc(moment), not is_upload)
    return None


def choose_date(
    own: Date | None, xmp: Sequence[Date], takeout: Date | None, name: str
) -> Date | None:
    """The order is in docs/formats.md."""
    named = date_in_name(name)
    local = [own.moment] if own and own.is_original else []
    if named and named.time() != datetime.min.time():
        local.append(named)
    # Takeout has no time zone, so a clock on the spot is better, unless the user corrected it.
    if takeout and local and abs(takeout.moment - local[0]) <= _ZONES_APART:
        takeout = None
    sources = [date for date in (*xmp, takeout, own) if date]
    originals = [date.moment for date in sources if date.is_original] + ([named] if named else [])
    others = [date.moment for date in (*xmp, own, takeout) if date and not date.is_original]
    return Date(most_precise(originals + others), bool(originals)) if originals or others else None
