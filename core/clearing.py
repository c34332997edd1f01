"""Decides which files may go to the trash. Moving them is the window's job."""

import filecmp
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

from ..features.decoding.suffixes import PHOTO_SUFFIXES, VIDEO_SUFFIXES
from .library.companions import companions_of
from .library.reading.index_view import IndexView
from .library.shot_names import shot_name
from .library.store.records import FileState
from .photos import Photo

_VIDEO_EPOCH, _DAY = datetime(1904, 1, 1), 86_400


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
        files = (each.path for each in companions_of(photo.path))
        last |= {path: photo for path in files if not _was_filmed_apart(path, photo)}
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
    stamp = FileState.of(photo.path, status).stamp
    known = view.query(query, photo.id, bytes.fromhex(photo.fingerprint))
    return photo.catalogue == view.epoch and known == [(stamp,)]


def spare_copies(groups: Sequence[Sequence[Photo]], shot: Callable[[Photo], object]) -> list[Photo]:
    """All of each group but its best file, and but those that have more than it, or versions."""
    pairs = ((photo, group[0]) for group in groups for photo in group[1:])
    return [photo for photo, best in pairs if not (lost_with(photo, best) or shot(photo))]


def lost_with(copy: Photo, keeper: Photo) -> list[str]:
    """What this copy has and the one that stays has not."""
    facts = {
        "date": copy.camera_time and not keeper.camera_time,
        "camera": copy.camera and not keeper.camera,
        "rating": copy.rating and copy.rating != keeper.rating,
        "keywords": set(copy.keywords) - set(keeper.keywords),
    }
    kept = [each.path for each in companions_of(keeper.path)]
    files = (each.path for each in companions_of(copy.path))
    return [
        *(name for name, is_lost in facts.items() if is_lost),
        *(path.name for path in files if not any(_are_same(path, other) for other in kept)),
    ]


def keepers(groups: Sequence[Sequence[Photo]], chosen: Collection[Photo]) -> dict[Photo, Photo]:
    """For each chosen photo that has a copy which stays, that copy. A group never goes whole."""
    kept = {}
    for group in groups:
        keeper = next((photo for photo in group if photo not in chosen), group[0])
        kept |= {photo: keeper for photo in group if photo in chosen and photo != keeper}
    return kept


def _are_same(file: Path, other: Path) -> bool:
    try:
        return filecmp.cmp(file, other, shallow=False)
    except OSError:
        return False


def _was_filmed_apart(file: Path, photo: Photo) -> bool:
    """Cameras' counters repeat, so a video can have the name of another day's photo."""
    if file.suffix.lower() not in VIDEO_SUFFIXES or not photo.camera_time:
        return False
    try:
        header = file.read_bytes().partition(b"mvhd")[2]
    except OSError:
        return True
    seconds = int.from_bytes(header[4 : 12 if header[:1] == b"\1" else 8])
    taken = (photo.camera_time.replace(tzinfo=None) - _VIDEO_EPOCH).total_seconds()
    return bool(seconds) and abs(seconds - taken) > _DAY  # one is in UTC, the other in local time


def _photos_by_shot_name(folder: Path) -> dict[str, list[Path]]:
    photos: dict[str, list[Path]] = {}
    for path in folder.iterdir():
        if path.suffix.lower() in PHOTO_SUFFIXES:
            photos.setdefault(shot_name(path.name), []).append(path)
    return photos
