"""Listing the photo files under some roots, each real file once."""

import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ....features.decoding import looks_like_photo
from ....features.decoding.online_only import is_online_only, name_behind_stub
from ....features.decoding.suffixes import VIDEO_SUFFIXES
from ...change_times import ChangeTime, change_times_in
from .clutter import is_clutter

Entry = tuple[str, int, int, int]  # name, size, mtime_ns, ctime_ns
BROKEN_LINK, ONLINE_ONLY = -1, -2  # as an entry's size
_DATED_SIDECARS = (".xmp", ".json")


@dataclass(slots=True)
class Folder:
    root: int
    path: str  # within the root, with forward slashes
    real: str  # absolute, with no link in it
    parent_device: int | None = None  # None for a root, and for the target of a link
    linked: bool = False
    volume: str | None = None  # where a drive may be attached: what is there now
    device: int = 0
    entries: list[Entry] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)  # videos and sidecars
    error: OSError | None = None
    descend: bool = True  # the walk's caller may clear this


def _entry(name: str, status: os.stat_result, change_time: ChangeTime) -> Entry:
    if is_online_only(status):
        return name, ONLINE_ONLY, 0, 0
    return name, status.st_size, status.st_mtime_ns, change_time(name, status)


def _others(
    items: list[os.DirEntry[str]], with_sidecars: bool, change_time: ChangeTime
) -> list[Entry]:
    """Of the files that are no photos, the videos and the sidecars that may hold a date."""
    entries = []
    for item in items:
        stubbed = name_behind_stub(item.name)
        name = stubbed or item.name
        suffix = name[name.rfind(".") :].lower()
        if suffix in VIDEO_SUFFIXES or (with_sidecars and suffix in _DATED_SIDECARS):
            with suppress(OSError):  # a broken link
                entries.append(
                    (name, ONLINE_ONLY, 0, 0) if stubbed else _entry(name, item.stat(), change_time)
                )
    return entries


def _is_hidden(status: os.stat_result) -> bool:
    """By the flags that Windows and macOS have besides the leading dot."""
    return bool(
        getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )


def is_passed_over(folder: Path) -> bool:
    """Whether a walk of its parent leaves this folder out. It need not exist."""
    if is_clutter(folder.name, str(folder.parent)):
        return True
    try:
        return _is_hidden(folder.lstat())
    except OSError:
        return False


class Walk:
    """Real folders come before links to folders, and a real file wins over a link to it."""

    def __init__(self, roots: dict[int, Path], excluded: Iterable[Path]) -> None:
        self._roots = {number: os.path.realpath(root) for number, root in roots.items()}
        self._excluded = {os.path.realpath(folder) for folder in excluded}
        self._visited = set(self._roots.values())
        self._hard_links: set[tuple[int, int]] = set()
        self._link_targets: dict[str, set[str]] = {}  # files already listed under a link's name
        self._listed: set[str] = set()

    def __iter__(self) -> Iterator[Folder]:
        stack = [Folder(number, "", real) for number, real in reversed(self._roots.items())]
        links: deque[Folder] = deque()
        while stack or links:
            folder = stack.pop() if stack else links.popleft()
            if folder.path and not self._claim(folder):
                continue
            try:
                subfolders = self._list(folder)
            except OSError as error:
                folder.entries, folder.error, subfolders = [], error, []
            yield folder
            if folder.descend and subfolders:
                children = [self._child(folder, *each) for each in sorted(subfolders)]
                stack += [child for child in reversed(children) if not child.linked]
                links += [child for child in children if child.linked]

    @staticmethod
    def _child(parent: Folder, name: str, absolute: str, linked: bool) -> Folder:
        path = f"{parent.path}/{name}" if parent.path else name
        if linked:
            return Folder(parent.root, path, os.path.realpath(absolute), linked=True)
        return Folder(parent.root, path, absolute, parent.device)

    def _claim(self, folder: Folder) -> bool:
        if folder.real in self._visited or folder.real in self._excluded:
            return False
        if folder.linked:
            target = Path(folder.real)
            leads_up = Path(self._roots[folder.root]).is_relative_to(target)
            if leads_up or any(target.is_relative_to(own) for own in self._excluded):
                return False
        self._visited.add(folder.real)
        return True

    def _list(self, folder: Folder) -> list[tuple[str, str, bool]]:
        """Fill in the folder and return its subfolders. The loop runs once for every file."""
        status = os.stat(folder.real)
        folder.device = status.st_dev
        if folder.device != folder.parent_device:
            kind = "link" if folder.linked else "place"
            folder.volume = f"{kind} {status.st_dev} {status.st_ino}"
        subfolders, shared, stubbed, rest = [], [], [], []
        add, change_time = folder.entries.append, change_times_in(folder.real)
        with os.scandir(folder.real) as listing:
            for item in listing:
                name = item.name
                if name[0] == ".":
                    if looks_like_photo(real_name := name_behind_stub(name)):
                        stubbed.append(real_name)
                    elif real_name:
                        rest.append(item)
                    continue
                try:
                    if item.is_dir():
                        own = item.stat(follow_symlinks=False)
                        if not (is_clutter(name, folder.real) or _is_hidden(own)):
                            junction = getattr(own, "st_reparse_tag", 0) and os.name == "nt"
                            subfolders.append((name, item.path, item.is_symlink() or junction))
                    elif looks_like_photo(name):
                        status = item.stat()
                        entry = _entry(name, status, change_time)
                        if status.st_nlink > 1 or item.is_symlink():
                            shared.append((item.is_symlink(), entry, item.path, status))
                        else:
                            add(entry)
                    else:
                        rest.append(item)
                except OSError:  # reading it will give the reason
                    if looks_like_photo(name):
                        add((name, BROKEN_LINK if os.path.islink(item.path) else 0, 0, 0))
        self._listed.add(folder.real)
        for linked, entry, path, status in sorted(shared):
            if self._is_first_name(linked, path, status):
                add(entry)
        if taken := self._link_targets.get(folder.real):
            folder.entries = [entry for entry in folder.entries if entry[0] not in taken]
        if stubbed:
            here = {entry[0] for entry in folder.entries}
            folder.entries += [(name, ONLINE_ONLY, 0, 0) for name in stubbed if name not in here]
        folder.others = _others(rest, bool(folder.entries), change_time)
        return subfolders

    def _is_first_name(self, linked: bool, path: str, status: os.stat_result) -> bool:
        if linked:
            parent, name = os.path.split(os.path.realpath(path))
            if looks_like_photo(name) and name[0] != "." and self._is_reached(parent):
                return False
            taken = self._link_targets.setdefault(parent, set())
            if name in taken:
                return False
            taken.add(name)
        if status.st_nlink > 1 and status.st_ino:
            if (status.st_dev, status.st_ino) in self._hard_links:
                return False
            self._hard_links.add((status.st_dev, status.st_ino))
        return True

    def _is_reached(self, real: str) -> bool:
        """Whether this walk has listed that folder, or will get there without following a link."""
        while real not in self._listed and real not in self._roots.values():
            parent, name = os.path.split(real)
            if not name or real in self._excluded or is_clutter(name, parent):
                return False
            real = parent
        return True
