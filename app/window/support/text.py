"""Formats sizes, times and lists for the window."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time
from pathlib import Path

from ....core.text import counted, readable


def byte_size(count: int) -> str:
    if count < 1e6:
        return f"{max(1, round(count / 1e3))} kB"
    if count < 1e9:
        return f"{count / 1e6:.{int(count < 1e7)}f} MB"
    return f"{count / 1e9:.1f} GB"


def duration(seconds: float) -> str:
    if seconds < 50:
        return "under a minute"
    if seconds < 90 * 60:
        return f"about {counted(round(seconds / 60), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"


def date_and_time(when: datetime) -> str:
    return f"{when.day} {when:%B %Y, %H:%M}"


def date_taken(when: datetime) -> str:
    """A date that came without a time is stored as midnight."""
    return f"{when.day} {when:%B %Y}" if when.time() == time.min else date_and_time(when)


def listed(names: Sequence[object], most: int = 12, total: int = 0) -> str:
    """Give a `total` if `names` are only the first few."""
    lines = [readable(name) for name in names[:most]]
    if more := max(total, len(names)) - len(lines):
        lines.append(f"and {more:,} more")
    return "\n".join(lines)


def listed_reasons(reasons: Mapping[Path, str]) -> str:
    return listed([f"{path}: {why}" for path, why in reasons.items()])


def progress_text(title: str, done: int, total: int) -> str:
    return f"{title}: {done:,} of {total:,}" if total else title


def dotted(*parts: object) -> str:
    return "  ·  ".join(str(part) for part in parts if part)
