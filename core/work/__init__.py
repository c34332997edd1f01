"""The user's own work: marks, albums, history and studies. No rebuild touches it."""

from .albums import Album
from .database import WorkUnavailable, checked_name
from .follow import PART_PREFIX
from .search import Mark, Search
from .store import Work
from .under_way import SearchWriter, UnderWay

__all__ = [
    "PART_PREFIX",
    "Album",
    "Mark",
    "Search",
    "SearchWriter",
    "UnderWay",
    "Work",
    "WorkUnavailable",
    "checked_name",
]
