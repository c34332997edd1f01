"""Counts the files of one stack as one photo, so that finding an example's copy gains nothing."""

from collections.abc import Mapping
from pathlib import Path

from ..collection import Collection
from .labels import Label


class StackMembers:
    """A collection's stacks: identical files, and the versions of one shot."""

    def __init__(self, collection: Collection) -> None:
        stacks = collection.browse(stacked=True)
        self.extra_files = len(collection.browse()) - len(stacks)
        self._stacks: dict[Path, list[Path]] = {}
        self._labels: dict[Label, Label] = {}
        for hit in stacks if self.extra_files else ():
            if hit.stack:
                photos = sorted((hit.photo, *hit.stack), key=lambda p: (p.format == "raw", p.path))
                paths = [photo.path for photo in photos]
                self._stacks |= dict.fromkeys(paths, paths)

    def counted_once(self, label: Label) -> Label:
        if not self._stacks or isinstance(label, _StackLabel):
            return label
        if label not in self._labels:
            self._labels[label] = _StackLabel(label, self._stacks)
        return self._labels[label]


class _StackLabel(Label):
    """A stack is relevant when any of its files is. Its first file stands for it."""

    def __init__(self, label: Label, stacks: Mapping[Path, list[Path]]) -> None:
        self.name, self.source, self.boxes = label.name, label.source, label.boxes
        self._label, self._stacks = label, stacks
        self._relevant = list(dict.fromkeys(map(self.counted_as, label.relevant())))
        self.size = len(self._relevant)

    def counted_as(self, path: Path) -> Path:
        return self._stacks.get(path, [path])[0]

    def verdict(self, path: Path) -> bool | None:
        verdicts = map(self._label.verdict, self._stacks.get(path, [path]))
        return max((verdict for verdict in verdicts if verdict is not None), default=None)

    def relevant(self) -> list[Path]:
        return list(self._relevant)

    def irrelevant(self) -> list[Path]:
        others = dict.fromkeys(map(self.counted_as, self._label.irrelevant()))
        return [path for path in others if not self.verdict(path)]
