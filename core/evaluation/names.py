"""Exported files name photos relative to the collection, so that they work on any computer."""

from pathlib import Path

from ..collection import Collection
from ..photos import Photo


def relative_name(collection: Collection, path: Path) -> str:
    """As `Photo.relative`, for folders too: it starts with the root's name if there are several."""
    roots = collection.roots
    root = next(root for root in roots if path.is_relative_to(root))
    return path.relative_to(root if len(roots) == 1 else root.parent).as_posix()


def places(collection: Collection, name: str) -> list[Path]:
    """Where a relative name may point: one place, unless roots share their name."""
    roots = collection.roots
    if len(roots) == 1:
        return [roots[0] / name]
    return [root.parent / name for root in roots if (root.parent / name).is_relative_to(root)]


def photos_named(collection: Collection, name: str) -> list[Photo]:
    return [photo for place in places(collection, name) if (photo := collection.photo(place))]
