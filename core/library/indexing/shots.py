"""Which files with related names are one shot: they must agree in their time or their picture."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from xxhash import xxh3_64_intdigest

from ....features.decoding.dates import Date
from ..shot_names import shot_folder, shot_name, version_of

_SAME_TIME = timedelta(seconds=2)  # a camera may stamp its two files as it writes each
_COMPARED = 16  # with so many earlier files of one name, at most, which keeps the work linear
_FORMAT_ORDER = {"jpeg": 0, "heic": 1, "raw": 3}  # others come before RAW


@dataclass
class ShotFile:
    id: int
    root: int
    folder: str
    name: str
    row: int
    format: str
    date: Date | None  # the content's own
    camera: str | None

    @cached_property
    def version(self) -> tuple[str, str]:
        return version_of(self.name, self.format)

    @cached_property
    def is_timed(self) -> bool:
        """Whether a camera's clock dated it. A person gives a whole box of scans one full hour."""
        date = self.date
        return bool(date and date.is_original and (date.moment.minute or date.moment.second))

    @cached_property
    def keys(self) -> tuple[int, int | None]:
        """Equal for files of one name that lie near each other, and for those of one second."""
        name = shot_name(self.name)
        by_time = _key(name, self.date.moment) if self.date and self.is_timed else None
        return _key(name, self.root, shot_folder(self.folder)), by_time


def _key(*parts: object) -> int:
    return xxh3_64_intdigest("/".join(map(str, parts)).encode(errors="surrogatepass")) >> 1


def find_shots(
    files: Iterable[ShotFile], thumbnail: Callable[[int], bytes | None]
) -> list[list[ShotFile]]:
    """Every file's shot, each with the file to show first. `thumbnail` gives a row's JPEG."""
    shots: dict[int, list[ShotFile]] = {}
    earlier: dict[int, deque[ShotFile]] = defaultdict(lambda: deque(maxlen=_COMPARED))
    first_copies: dict[tuple[int, int, tuple[str, str]], ShotFile] = {}
    copies: list[tuple[ShotFile, ShotFile]] = []

    def join(one: ShotFile, other: ShotFile) -> None:
        smaller, larger = sorted((shots[one.id], shots[other.id]), key=len)
        if smaller is not larger:
            larger += smaller
            shots.update((each.id, larger) for each in smaller)

    for file in sorted(files, key=_precedence):
        shots[file.id] = [file]
        for key, is_near in zip(file.keys, (True, False), strict=True):
            if key is None:
                continue
            if (first := first_copies.setdefault((key, file.row, file.version), file)) is not file:
                copies.append((first, file))
                continue
            for other in earlier[key]:
                is_apart = shots[other.id] is not shots[file.id]
                if is_apart and _are_one_shot(other, file, is_near, thumbnail):
                    join(other, file)
            earlier[key].append(file)
    for first, copy in copies:
        if len(shots[first.id]) > 1 or len(shots[copy.id]) > 1:
            join(first, copy)
    return [sorted(shot, key=_precedence) for shot in {id(s): s for s in shots.values()}.values()]


def _precedence(file: ShotFile) -> tuple[bool, int, int, str, str, int]:
    order = _FORMAT_ORDER.get(file.format, 2)
    return file.format == "raw", len(file.version[0]), order, file.name, file.folder, file.root


def _are_one_shot(
    one: ShotFile, other: ShotFile, is_near: bool, thumbnail: Callable[[int], bytes | None]
) -> bool:
    if one.version == other.version or one.row == other.row:
        return False  # at most a copy
    same_time = False
    if one.date and other.date and one.is_timed and other.is_timed:
        same_time = abs(one.date.moment - other.date.moment) <= _SAME_TIME
    if is_near and same_time and (one.camera == other.camera or not (one.camera and other.camera)):
        return True
    from ....features.same_shot import thumbnails_agree  # most updates never need Pillow here

    jpegs = thumbnail(one.row), thumbnail(other.row)
    if not (jpegs[0] and jpegs[1]):
        return False
    is_reworked = "raw" in (one.format, other.format) or one.version[0] != other.version[0]
    return thumbnails_agree(jpegs[0], jpegs[1], strictly=not (same_time or is_reworked))
