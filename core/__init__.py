"""Morelike's engine. Start with `Collection.open`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..features.errors import ModelUnavailable, MorelikeError
from .filters import Filter
from .library.capacity import estimated_seconds
from .library.errors import Busy, Damaged, NewerIndex
from .library.reports import STAGE_TITLES, CollectionInfo, Progress, Report, Status
from .photos import Example, Photo, PhotoRef, Picture

if TYPE_CHECKING:
    from .collection import Collection
    from .library.home import current_id, home_folder, require_folder, resolved
    from .search.listings import Hit, Listing
    from .search.results import Results

__all__ = [
    "STAGE_TITLES",
    "Busy",
    "Collection",
    "CollectionInfo",
    "Damaged",
    "Example",
    "Filter",
    "Hit",
    "Listing",
    "ModelUnavailable",
    "MorelikeError",
    "NewerIndex",
    "Photo",
    "PhotoRef",
    "Picture",
    "Progress",
    "Report",
    "Results",
    "Status",
    "current_id",
    "estimated_seconds",
    "home_folder",
    "require_folder",
    "resolved",
]

# These bring in numpy and SQLite, which `morelike --help` should not wait for.
_LAZY = {
    "Collection": "collection",
    "Hit": "search.listings",
    "Listing": "search.listings",
    "Results": "search.results",
    "current_id": "library.home",
    "home_folder": "library.home",
    "require_folder": "library.home",
    "resolved": "library.home",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)
