"""Which photos of a collection are relevant to what: from folder names, a table or TREC qrels."""

import os
import unicodedata
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from pathlib import Path
from random import Random

from ...features.errors import MorelikeError
from ..collection import Collection
from ..filters import Filter
from ..search.results import Listing
from .label_files import LabelError, Row, read_rows


class Label(ABC):
    """One thing to search for, and how many photos are relevant to it."""

    name: str
    size: int

    @abstractmethod
    def verdict(self, path: Path) -> bool | None:
        """Whether the photo is relevant; None if nobody judged it."""

    @abstractmethod
    def relevant(self) -> list[Path]:
        """Sorted, so that a seed always picks the same ones."""

    @abstractmethod
    def irrelevant(self) -> list[Path]:
        """The photos judged not to be relevant, sorted."""

    def sample(self, chance: Random, count: int) -> list[Path]:
        """Up to `count` different relevant photos."""
        return chance.sample(self.relevant(), min(count, self.size))


Labels = Mapping[str, Label]


class ListedLabel(Label):
    def __init__(self, name: str, relevant: Set[Path], judged: Set[Path]) -> None:
        self.name, self.size = name, len(relevant)
        self._relevant, self._judged = relevant, judged

    def verdict(self, path: Path) -> bool | None:
        return path in self._relevant if path in self._judged else None

    def relevant(self) -> list[Path]:
        return sorted(self._relevant, key=str)

    def irrelevant(self) -> list[Path]:
        return sorted(self._judged - self._relevant, key=str)


class FolderLabel(Label):
    """The photos directly in one folder. Nothing is listed until asked for."""

    def __init__(self, collection: Collection, folder: Path, size: int, labelled: Set[str]) -> None:
        self.name, self.size = collection.relative_name(folder), size
        self._collection, self._folder, self._labelled = collection, str(folder), labelled

    def verdict(self, path: Path) -> bool | None:
        folder = str(path).rpartition(os.sep)[0]
        return folder == self._folder if folder in self._labelled else None

    def relevant(self) -> list[Path]:
        return [hit.path for hit in self._listing()[: self.size]]

    def sample(self, chance: Random, count: int) -> list[Path]:
        listing = self._listing()
        places = range(min(self.size, len(listing)))
        return [listing[at].path for at in chance.sample(places, min(count, len(places)))]

    def irrelevant(self) -> list[Path]:
        return sorted((p for p in self._collection.paths() if self.verdict(p) is False), key=str)

    def _listing(self) -> Listing:
        """The folder's own photos come before those of its subfolders."""
        return self._collection.browse(Filter(folder=Path(self._folder)), order="folder")


def read_labels(collection: Collection, file: str | os.PathLike[str] | None = None) -> Labels:
    """Read a CSV or qrels file or, without one, take each photo's folder as its label."""
    if file is None:
        return _folder_labels(collection)
    file = Path(file).expanduser()
    return _file_labels(file, read_rows(file), _Finder(collection, file))


def labels_from(given: Mapping[Path, str]) -> Labels:
    """Labels from a mapping of absolute path to name."""
    members, judged = defaultdict(set), set(given)
    for path, name in given.items():
        members[name].add(path)
    return {name: ListedLabel(name, members[name], judged) for name in sorted(members)}


def _folder_labels(collection: Collection) -> Labels:
    sizes = {folder: size for folder, size in collection.folders().items() if size}
    if len(collection.roots) == 1:
        sizes.pop(collection.roots[0], None)
    if len(sizes) < 2:
        raise MorelikeError(
            "Folder names give fewer than two labels here: "
            "put the photos in a folder for each label, or use a label file."
        )
    labelled = set(map(str, sizes))
    labels = (FolderLabel(collection, folder, sizes[folder], labelled) for folder in sorted(sizes))
    return {label.name: label for label in labels}


def _file_labels(file: Path, rows: Iterable[Row], finder: "_Finder") -> Labels:
    names: dict[str, str] = {}
    verdicts: dict[str, dict[Path, Row]] = defaultdict(dict)
    labelled: set[Path] = set()
    for row in rows:
        path = finder.find(row)
        name = names.setdefault(_folded(" ".join(row.label.split())), row.label)
        earlier = verdicts[name].setdefault(path, row)
        if earlier.relevant != row.relevant:
            problem = f"{row.photo!r} was judged otherwise for {name!r} on line {earlier.line}"
            raise LabelError(file, row.line, problem)
        if row.relevant is None:
            labelled.add(path)
    return {
        name: ListedLabel(
            name,
            {path for path, row in verdicts[name].items() if row.relevant is not False},
            labelled or set(verdicts[name]),
        )
        for name in sorted(verdicts, key=_folded)
    }


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


class _Finder:
    """Finds the one photo that a label file means, by any ending of its path that is unique."""

    def __init__(self, collection: Collection, file: Path) -> None:
        self._collection, self._file = collection, file

    def find(self, row: Row) -> Path:
        if (path := self._collection.path_of(row.photo)) and (
            photo := self._collection.photo(path)
        ):
            return photo.path
        parts = _folded(row.photo).replace("\\", "/").split("/")
        written = "/" + "/".join(part for part in parts if part not in ("", ".", ".."))
        found = [path for path in self._by_name.get(parts[-1], ()) if self._agrees(path, written)]
        if len(found) == 1:
            return found[0]
        problem = f"the collection has no photo {row.photo!r}"
        if found:
            one, other = (self._collection.relative_name(path) for path in found[:2])
            problem = f"{row.photo!r} could be {one!r} or {other!r}; write the one you mean"
        raise LabelError(self._file, row.line, problem)

    def _agrees(self, path: Path, written: str) -> bool:
        """The file may leave out folders or the suffix, or come from another computer."""
        whole = _folded(path.as_posix())
        return (
            whole.endswith(written)
            or whole.rpartition(".")[0].endswith(written)
            or written.endswith("/" + _folded(self._collection.relative_name(path)))
        )

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        for path in self._collection.paths():
            for name in {_folded(path.name), _folded(path.stem)}:
                paths[name].append(path)
        return paths
