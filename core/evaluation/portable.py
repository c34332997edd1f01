"""A search as JSON values that hold on another copy of the photos."""

from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any, NamedTuple

from ...features.thumbnail import open_thumbnail
from ..collection import Collection
from ..photos import Photo, PhotoRef, Picture, checked_box
from ..work import Search
from ..work.settings import from_settings, to_settings


class PhotoEntry(NamedTuple):
    path: str
    fingerprint: str


def as_written(collection: Collection, search: Search) -> dict[str, Any]:
    def example(each: Photo | Picture) -> dict[str, Any]:
        if isinstance(each, Photo):
            return PhotoEntry(each.relative, each.fingerprint)._asdict()
        written: dict[str, Any] = {"name": each.name, "jpeg": b64encode(each.thumbnail).decode()}
        if each.box is None:
            return written
        photo = collection.find(each.source) if isinstance(each.source, PhotoRef) else None
        on = example(photo or Picture(each.whole, each.name))
        return written | {"box": each.box, "on": on}

    settings = to_settings(search)
    if search.where and (folder := search.where.folder) and folder.is_absolute():
        inside = any(folder.is_relative_to(root) for root in collection.roots)
        settings["where"]["folder"] = collection.relative_name(folder) if inside else None
    return settings | {
        "like": list(map(example, search.like)),
        "unlike": list(map(example, search.unlike)),
    }


def from_written(collection: Collection, written: dict[str, Any], changes: list[str]) -> Search:
    like, unlike = (
        [found for each in written[side] if (found := _example(collection, each, changes))]
        for side in ("like", "unlike")
    )
    search = from_settings(written, like, unlike)
    if (where := search.where) and where.folder:
        folder = collection.path_of(where.folder.as_posix()) or where.folder
        return replace(search, where=replace(where, folder=folder))
    return search


def _example(
    collection: Collection, written: dict[str, Any], changes: list[str]
) -> Photo | Picture | None:
    if "jpeg" in written:
        thumbnail = b64decode(written["jpeg"])
        open_thumbnail(thumbnail)  # A damaged file should fail here, and not in the round.
        picture = Picture(thumbnail, written["name"])
        if not (on := "box" in written and _example(collection, written["on"], changes)):
            return picture
        is_photo = isinstance(on, Photo)
        whole = collection.thumbnail_bytes(on) if is_photo else on.thumbnail
        box = checked_box(written["box"])
        return replace(picture, box=box, whole=whole, source=on.ref if is_photo else None)
    name, fingerprint = PhotoEntry(**written)
    path = collection.path_of(name)
    in_place = collection.photo(path) if path else None
    if in_place and in_place.fingerprint == fingerprint:
        return in_place
    moved = collection.find(PhotoRef(collection.id, "", 0, fingerprint, name, ""))
    if moved and moved.fingerprint == fingerprint:
        changes.append(f"The example {name} is now {moved.relative}.")
        return moved
    fate = "was edited or replaced" if in_place else "is gone, and was left out"
    changes.append(f"The example {name} {fate}.")
    return in_place
