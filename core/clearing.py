"""Decides which files may go to the trash. Moving them is the window's job."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..features.decoding.suffixes import PHOTO_SUFFIXES
from .library.companions import companions_of
from .library.reading.index_view import IndexView
from .library.shot_names import shot_name
from .library.store.records import file_stamp
from .photos import Photo


@dataclass
class Clearing:
    # Each photo to move, with the files that go once it and those before it have gone.
    photos: dict[Photo, list[Path]] = field(default_factory=dict)
    kept: dict[Photo, str] = field(default_factory=dict)  # with the reason


def plan_clearing(view: IndexView, photos: Iterable[Photo], whole_shots: bool) -> Clearing:
    """A sidecar or video stays if a photo that stays may have it too."""
    clearing = Clearing()
    for photo in photos:
        for each in [photo, *view.shot(photo)] if whole_shots else [photo]:
            if is_as_indexed(view, each):
                clearing.photos[each] = []
            else:
                clearing.kept[each] = "it is offline, gone, or changed since it was shown"
                if each is photo:
                    break
    going, last = {photo.path for photo in clearing.photos}, {}
    for photo in clearing.photos:
        last |= dict.fromkeys((each.path for each in companions_of(photo.path)), photo)
    namesakes = cache(_photos_by_shot_name)
    for path, photo in last.items():
        staying = set(namesakes(path.parent).get(shot_name(photo.path.name), ())) - going
        if not any(each.path == path for other in staying for each in companions_of(other)):
            clearing.photos[photo].append(path)
    return clearing


def is_as_indexed(view: IndexView, photo: Photo) -> bool:
    query = "SELECT stamp FROM files JOIN contents USING (row) WHERE id = ? AND fingerprint = ?"
    try:
        status = os.stat(photo.path)
    except OSError:
        return False
    stamp = file_stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    known = view.query(query, photo.id, bytes.fromhex(photo.fingerprint))
    return photo.catalogue == view.epoch and known == [(stamp,)]


def spare_copies(groups: Sequence[Sequence[Photo]], shot: Callable[[Photo], object]) -> list[Photo]:
    """All of each group but its best file, and but those with sidecars, videos or versions."""
    others = (photo for group in groups for photo in group[1:])
    return [photo for photo in others if not (companions_of(photo.path) or shot(photo))]


def keepers(groups: Sequence[Sequence[Photo]], chosen: Collection[Photo]) -> dict[Photo, Photo]:
    """For each chosen photo that has a copy which stays, that copy. A group never goes whole."""
    kept = {}
    for group in groups:
        keeper = next((photo for photo in group if photo not in chosen), group[0])
        kept |= {photo: keeper for photo in group if photo in chosen and photo != keeper}
    return kept


def _photos_by_shot_name(folder: Path) -> dict[str, list[Path]]:
    photos: dict[str, list[Path]] = {}
    for path in folder.iterdir():
        if path.suffix.lower() in PHOTO_SUFFIXES:
            photos.setdefault(shot_name(path.name), []).append(path)
    return photos
