"""Copies photos to a folder, keeping the files of each shot together under one name."""

import errno
import os
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from ..features.errors import MorelikeError
from .disk import delete_abandoned_drafts, open_draft, publish_new, sync, write_at
from .keywords import EMBEDDING_FORMATS, add_to_sidecar, embedded
from .library.companions import Companion, FolderCompanions, companions_of
from .library.shot_names import folded, shot_folder, shot_name, split_suffix
from .photos import Photo

_CHUNK = 1 << 20
_MOST_EMBEDDING_BYTES = 500 << 20  # the file is rewritten in memory
_TWINS = timedelta(seconds=2)  # a camera may write its RAW and its JPEG this far apart
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
NOT_THERE = "it is no longer there"

Shot = Callable[[Photo], Iterable[Photo]]


@dataclass
class Copies:
    copied: list[Path] = field(default_factory=list)  # the new files of the photos asked for
    along: list[Path] = field(default_factory=list)  # and of their versions and companions
    failed: dict[Photo, str] = field(default_factory=dict)  # photos asked for, with the reason
    left_behind: dict[Path, str] = field(default_factory=dict)  # versions and companions
    cancelled: bool = False


class _Cancelled(Exception):
    pass


def copy_photos(
    photos: Sequence[Photo],
    folder: Path,
    progress: Callable[[int, int], object] | None = None,
    cancel: threading.Event | None = None,
    shot: Shot | None = None,
    keywords: Mapping[Photo, Sequence[str]] | None = None,
) -> Copies:
    """Copy the originals with their companions, and with the other versions that `shot` gives.

    A shot whose name is taken there, by any kind of file, gets a number, as in "a (2).jpg".
    `keywords` go inside the copies or, where a format takes none, into NAME.xmp beside them.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        delete_abandoned_drafts(folder)
        copier = _Copier(folder, set(photos), cancel or threading.Event(), keywords or {})
    except OSError as error:
        raise MorelikeError(f"Cannot use the folder {folder}: {error.strerror}") from error
    copies, waiting = copier.copies, dict.fromkeys(photos)
    total = len(waiting)
    try:
        for files in _shots(photos, shot or _shots_among(photos)):
            copier.copy(files)
            for photo in files:
                waiting.pop(photo, None)
            if progress:
                progress(total - len(waiting), total)
    except _Cancelled:
        copies.cancelled = True
    except OSError as error:
        copies.failed.update(dict.fromkeys(waiting, _reason(error)))
    return copies


def _shots_among(photos: Sequence[Photo]) -> Shot:
    """Those that are named as one shot, unless their times show that they are not."""

    def key(photo: Photo) -> tuple[str, str]:
        return shot_folder(photo.path.parent.as_posix()), shot_name(photo.path.name)

    def may_be_twins(a: Photo, b: Photo) -> bool:
        return not (a.camera_time and b.camera_time and abs(a.camera_time - b.camera_time) > _TWINS)

    alike = defaultdict(list)
    for photo in photos:
        alike[key(photo)].append(photo)
    return lambda photo: [each for each in alike[key(photo)] if may_be_twins(photo, each)]


def _shots(photos: Sequence[Photo], shot: Shot) -> Iterator[list[Photo]]:
    """Each photo once, with those of its shot. Files of one name cannot share a number."""
    seen: set[Photo] = set()
    for photo in photos:
        if photo in seen:
            continue
        sets: list[dict[str, Photo]] = []
        for each in dict.fromkeys([photo, *shot(photo)]):
            if each not in seen:
                seen.add(each)
                name = folded(each.path.name)
                if (files := next((files for files in sets if name not in files), None)) is None:
                    sets.append(files := {})
                files[name] = each
        yield from (list(files.values()) for files in sets)


class _Copier:
    def __init__(
        self,
        folder: Path,
        asked: set[Photo],
        cancel: threading.Event,
        keywords: Mapping[Photo, Sequence[str]],
    ) -> None:
        self.copies, self._keywords = Copies(), keywords
        self._folder, self._asked, self._cancel = folder, asked, cancel
        names = os.listdir(folder)
        self._taken = set(map(shot_name, names))
        self._companions_there = FolderCompanions(folder, names)
        self._last_number: Counter[str] = Counter()

    def copy(self, photos: list[Photo]) -> None:
        """Copy one shot. A cancellation or a full disk raises, and leaves nothing of it."""
        with ExitStack() as stack:
            drafts: dict[Path, Path] = {}
            problems: dict[Path, str] = {}

            def draft(source: Path) -> bool:
                if source not in drafts and source not in problems:
                    try:
                        drafts[source] = self._draft(source, stack)
                    except OSError as error:
                        if error.errno in _NO_ROOM:
                            raise
                        problems[source] = _reason(error)
                return source in drafts

            asked = [photo for photo in photos if photo in self._asked]
            present = [photo for photo in asked if draft(photo.path)]
            if present or not asked:
                present += [photo for photo in photos if photo not in asked and draft(photo.path)]
            companions = {
                photo: [each for each in companions_of(photo.path) if draft(each.path)]
                for photo in present
            }
            unembedded = [p for p in present if not self._embed(p, drafts[p.path])]
            try:
                new = self._publish(companions, drafts) if present else {}
            except OSError as error:
                if error.errno in _NO_ROOM:
                    raise
                new, problems = {}, dict.fromkeys(drafts, _reason(error)) | problems
        for photo in (each for each in unembedded if each.path in new):
            sidecar = new[photo.path].with_suffix(".xmp")
            sidecar = next(
                (p for p in new.values() if folded(p.name) == folded(sidecar.name)), sidecar
            )
            try:
                add_to_sidecar(sidecar, photo, self._keywords[photo])
            except (MorelikeError, OSError) as error:
                problems[sidecar] = f"it got no keywords: {error}"
        for photo in asked:
            if photo.path in new:
                self.copies.copied.append(new.pop(photo.path))
            else:
                reason = problems.pop(photo.path)
                self.copies.failed[photo] = "the original is offline" if photo.offline else reason
        self.copies.along += new.values()
        self.copies.left_behind |= problems

    def _embed(self, photo: Photo, draft: Path) -> bool:
        """Whether the copy now has its keywords, if it needs any."""
        if not (keywords := self._keywords.get(photo)):
            return True
        data = None
        if photo.format in EMBEDDING_FORMATS and photo.size <= _MOST_EMBEDDING_BYTES:
            data = embedded(draft.read_bytes(), [*photo.keywords, *keywords])
        if data:
            status = draft.stat()
            write_at(draft, 0, data)
            os.truncate(draft, len(data))
            with suppress(OSError):
                os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        return data is not None

    def _draft(self, source: Path, stack: ExitStack) -> Path:
        if self._cancel.is_set():
            raise _Cancelled
        with source.open("rb") as original:
            draft, copy = stack.enter_context(open_draft(self._folder))
            with copy:
                while chunk := original.read(_CHUNK):
                    if self._cancel.is_set():
                        raise _Cancelled
                    copy.write(chunk)
                sync(copy)
            status = os.fstat(original.fileno())
        with suppress(OSError):  # some drives keep no dates, and the copy is good without
            os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        return draft

    def _publish(
        self, shot: dict[Photo, list[Companion]], drafts: dict[Path, Path]
    ) -> dict[Path, Path]:
        """Name the drafts with the first number that is free. Return each source's new file."""
        key = shot_name(next(iter(shot)).path.name)
        while True:
            self._last_number[key] += 1
            names = _names(shot, self._last_number[key])
            if any(self._would_pair(names[photo.path]) for photo in shot):
                continue
            new = {source: self._folder / name for source, name in names.items()}
            with suppress(FileExistsError):  # another program has just made one
                publish_new({drafts[source]: target for source, target in new.items()})
                self._taken.update(map(shot_name, names.values()))
                return new

    def _would_pair(self, name: str) -> bool:
        there, stem = self._companions_there, folded(split_suffix(name)[0])
        # Takeout's records with cut-off names are passed over: no number would escape them.
        return shot_name(name) in self._taken or any(
            folded(each.path.name).startswith(stem)
            for each in there.sidecars_of(name) + there.videos_of(name)
        )


def _names(shot: dict[Photo, list[Companion]], number: int) -> dict[Path, str]:
    names = {photo.path: _numbered(photo.path.name, number) for photo in shot}
    # Twins from two folders may each have a NAME.xmp. Editors take that for the RAW's.
    for photo in sorted(shot, key=lambda each: each.format != "raw"):
        for companion in shot[photo]:
            name = companion.name_beside(names[photo.path])
            while folded(name) in map(folded, names.values()):
                name = split_suffix(name)[0] + photo.path.suffix + split_suffix(name)[1]
            names.setdefault(companion.path, name)
    return names


def _numbered(name: str, number: int) -> str:
    """The number follows the shot's name, so that "a (2)-edited.jpg" stays with "a (2).jpg"."""
    if number == 1:
        return name
    shared, stem = shot_name(name), split_suffix(name)[0]
    end = next((n for n in range(len(stem)) if folded(stem[:n]) == shared), len(stem))
    return f"{name[:end]} ({number}){name[end:]}"


def _reason(error: OSError) -> str:
    return NOT_THERE if isinstance(error, FileNotFoundError) else error.strerror or str(error)
