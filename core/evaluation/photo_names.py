"""Finds the photos that a label file means, by any ending of their paths that is unique."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePosixPath

from ..collection import Collection
from .label_files.rows import LabelError


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def measured_folders(collection: Collection) -> tuple[Path, ...]:
    """Its roots, unless it was opened on a folder below one."""
    return (collection.subfolder,) if collection.subfolder else collection.roots


def _ending(name: str) -> str:
    parts = folded(name).replace("\\", "/").split("/")
    return "/" + "/".join(part for part in parts if part not in ("", ".", ".."))


class PhotoFinder:
    def __init__(self, collection: Collection) -> None:
        self._collection, self._roots = collection, measured_folders(collection)
        self._paths = {str(path): path for path in collection.paths()}
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for path in self._paths.values():
            for name in {folded(path.name), folded(path.stem)}:
                self._by_name[name].append(path)
        # Roots of one name: the first keeps it in relative names, and the others get a number.
        uses = Counter(folded(root.name) for root in self._roots)
        namesakes = [root for root in self._roots if uses[folded(root.name)] > 1]
        self._shared = {root.name for root in namesakes}
        self._numbered = set(map(collection.relative_name, namesakes)) - self._shared
        self._spellings = cache(self._spellings_of)

    def __len__(self) -> int:
        return len(self._paths)

    def is_photo(self, name: str) -> bool:
        return bool(name and self._matches(name, True))

    def find_all(
        self, file: Path, lines: Mapping[str, int | None], may_lack: bool
    ) -> dict[str, Path]:
        """The photo for each name. `lines` says where the file first has the name."""
        tells_roots_apart = any(name.partition("/")[0] in self._numbered for name in lines)
        found: dict[str, Path] = {}
        written_as: dict[Path, str] = {}
        for name, line in lines.items():
            matches = self._matches(name, tells_roots_apart)
            if len(matches) > 1:
                raise LabelError(file, line, self._ambiguity(name, matches))
            if not matches:
                if may_lack:
                    continue
                raise LabelError(file, line, f"the collection has no photo {name!r}")
            found[name] = path = matches[0]
            if (other := written_as.setdefault(path, name)) != name and _differ(name, other):
                photo = self._collection.relative_name(path)
                raise LabelError(file, line, f"{other!r} and {name!r} both fit {photo!r}")
        return found

    def _matches(self, name: str, tells_roots_apart: bool) -> list[Path]:
        if path := self._paths.get(name):
            return [path]
        is_plain = tells_roots_apart or name.partition("/")[0] not in self._shared
        subfolder = self._collection.subfolder
        exact = subfolder / name if subfolder else self._collection.path_of(name)
        if is_plain and (path := self._paths.get(str(exact))):
            return [path]
        written = _ending(name)
        named = self._by_name.get(written.rpartition("/")[2], ())
        # The file may leave out folders or the suffix, or come from another computer.
        return [
            path
            for path in named
            if any(whole.endswith(written) for whole in self._spellings(path)[0])
        ] or [path for path in named if written.endswith(self._spellings(path)[1])]

    def _spellings_of(self, path: Path) -> tuple[tuple[str, ...], str]:
        """What a shortened name may be an ending of, and how a foreign path must end."""
        relative = "/" + folded(self._collection.relative_name(path))
        wholes = folded(path.as_posix()), relative
        root = next(root for root in self._roots if path.is_relative_to(root))
        kept = path.relative_to(root.parent if len(self._roots) > 1 else root)
        without_suffix = (whole.rpartition(".")[0] for whole in wholes)
        return (*wholes, *without_suffix), "/" + folded(kept.as_posix())

    def _ambiguity(self, name: str, matches: list[Path]) -> str:
        one, other = map(self._collection.relative_name, matches[:2])
        if self._shared:
            one, other = map(str, matches[:2])
        return f"{name!r} could be {one!r} or {other!r}; write the one you mean"


def _differ(one: str, other: str) -> bool:
    """As `train/1.jpg` and `val/1.jpg` do. A numbered root's name stands for its path."""
    folders = (PurePosixPath(_ending(name)).parent.parts[:0:-1] for name in (one, other))
    return any(a.partition(" (")[0] != b.partition(" (")[0] for a, b in zip(*folders, strict=False))
