"""The files that belong to a photo without being photos: sidecars, and a Live Photo's video."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ...features.decoding.suffixes import PHOTO_SUFFIXES
from .shot_names import folded, split_suffix, unedited

LIVE_VIDEO_BYTES = 25 * 10**6  # three seconds take far less, so a larger video is a film of its own

# By what follows NAME or NAME.ext: metadata, editors' settings, a camera's thumbnail, a voice memo.
_SIDECARS = (
    ".xmp", ".aae", ".thm", ".wav", ".acr", ".pp3", ".out.pp3", ".arp", ".dop", ".on1", ".rrdata",
)  # fmt: skip
_LIVE_VIDEOS = (".mov", ".mp4", ".mp", ".mv", "_hevc.mov")
_LIVE_STILLS = (".heic", ".heif", ".jpg", ".jpeg", ".dng")
_NUMBERED = re.compile(r"(.*)(\(\d+\))", re.DOTALL)
_CUT_EDIT_MARK = re.compile(r"-(e(d(i(te?)?)?)?)?$")
_TAKEOUT_ENDING = ".supplemental-metadata"
_TAKEOUT_LENGTH = 46  # Takeout cuts a record's name here, and then adds any number and ".json"
_SETTLED_NS = 3 * 10**9  # a folder's time can be this coarse, so a newer one may hide a change


@dataclass(frozen=True)
class Companion:
    """A file that is paired with a photo by its name."""

    path: Path
    ending: str  # what follows the photo's stem in that name
    repeats_suffix: bool = False  # whether the photo's suffix comes in between, as in a.jpg.xmp

    def name_beside(self, photo_name: str) -> str:
        """The name that pairs this file with a photo of that name."""
        return (photo_name if self.repeats_suffix else split_suffix(photo_name)[0]) + self.ending


class FolderCompanions:
    """Pairs the names in one folder with photos, in constant time for each photo."""

    def __init__(self, folder: Path, names: Iterable[str]) -> None:
        self._folder = folder
        self._names = {folded(name): name for name in sorted(names)}
        # Takeout's records by the photo's stem and number, and then by its suffix.
        self._records: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        self._cut_records: dict[tuple[str, str], str] = {}
        for key, name in self._names.items():
            if key.endswith(".json"):
                self._add_record(key.removesuffix(".json"), name)

    def sidecars_of(self, photo_name: str, endings: Iterable[str] = _SIDECARS) -> list[Companion]:
        """Those with one of these endings, and Takeout's record."""
        name = folded(photo_name)
        stem, suffix = split_suffix(name)
        found = self._named(name, endings, True) + self._named(stem, endings, False)
        if record := self._record_of(stem, suffix):
            found.append(self._as_record(record, photo_name))
        return found

    def videos_of(self, photo_name: str) -> list[Companion]:
        """By name alone. One that is larger than LIVE_VIDEO_BYTES is not the photo's."""
        stem, suffix = split_suffix(folded(photo_name))
        if suffix not in _LIVE_STILLS:
            return []
        found = self._named(stem, _LIVE_VIDEOS, False)
        if stem.endswith(".mp") and stem in self._names:  # a Pixel's NAME.MP.jpg has NAME.MP
            found.append(Companion(self._folder / self._names[stem], ".MP"))
        return found

    def _named(self, start: str, endings: Iterable[str], repeats_suffix: bool) -> list[Companion]:
        return [
            Companion(self._folder / name, name[-len(ending) :], repeats_suffix)
            for ending in endings
            if (name := self._names.get(start + ending))
        ]

    def _as_record(self, name: str, photo_name: str) -> Companion:
        if name.startswith(f"{photo_name}.") and "(" not in name[len(photo_name) :]:
            return Companion(self._folder / name, name[len(photo_name) :], True)
        whole_stem = split_suffix(name)[0] == split_suffix(photo_name)[0]
        return Companion(self._folder / name, ".json", not whole_stem)

    def _add_record(self, text: str, name: str) -> None:
        text, number = _without_number(text)
        self._cut_records[text, number] = name
        start, ending = split_suffix(text)
        if ending and _TAKEOUT_ENDING.startswith(ending):
            text = start
        stem, suffix = split_suffix(text)
        if not any(known.startswith(suffix) for known in PHOTO_SUFFIXES):
            stem, suffix = text, ""
        self._records[stem, number][suffix] = name

    def _record_of(self, stem: str, suffix: str) -> str | None:
        """Takeout moves a number to the end, cuts long names, and gives an edit no record."""
        if not self._records:
            return None
        plain, number = _without_number(stem)
        for key in ((stem, ""), (plain, number)):
            for written, name in self._records.get(key, {}).items():
                if written == suffix:
                    return name
        for start, its_number in ((stem, ""), (plain, number)):
            for written, name in self._records.get((start, its_number), {}).items():
                if suffix.startswith(written):
                    return name
            whole = start + suffix
            in_bytes = os.fsencode(whole)[:_TAKEOUT_LENGTH].decode(errors="ignore")
            for cut in (whole[:_TAKEOUT_LENGTH], whole[: _TAKEOUT_LENGTH + 1], in_bytes):
                if name := self._cut_records.get((cut, its_number)):
                    return name
        is_cut = len(plain) >= _TAKEOUT_LENGTH
        original = unedited(_CUT_EDIT_MARK.sub("", plain) if is_cut else plain)
        if original == plain:
            return None
        any_format = self._records.get(_without_number(original + number), {}).values()
        return self._record_of(original + number, suffix) or next(iter(any_format), None)


def companions_of(photo: Path) -> list[Companion]:
    """The companions that lie beside a photo now. Twins such as a.jpg and a.dng may share one."""
    try:
        changed = photo.parent.stat().st_mtime_ns
        is_settled = time.time_ns() - changed > _SETTLED_NS
        folder = (_listed if is_settled else _listed.__wrapped__)(photo.parent, changed)
    except OSError:
        return []
    found = folder.sidecars_of(photo.name)
    for video in folder.videos_of(photo.name):
        with suppress(OSError):
            if video.path.stat().st_size <= LIVE_VIDEO_BYTES:
                found.append(video)
    return [each for each in found if os.path.isfile(each.path)]


@lru_cache(maxsize=64)
def _listed(folder: Path, _changed: int) -> FolderCompanions:
    names = os.listdir(folder)
    others = (name for name in names if split_suffix(name)[1].lower() not in PHOTO_SUFFIXES)
    return FolderCompanions(folder, others)


def _without_number(stem: str) -> tuple[str, str]:
    numbered = _NUMBERED.fullmatch(stem)
    return (numbered[1], numbered[2]) if numbered else (stem, "")
