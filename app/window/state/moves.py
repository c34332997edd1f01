"""Finds where the examples and filter folders of some searches are now."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ....core import Photo
from ....core.work import Search, Work
from .paging import PhotoOrPicture


class Moves:
    """Making one reads the disk. Applying it reads nothing, and suits any later search too."""

    def __init__(self, work: Work, searches: Iterable[Search]) -> None:
        # By identity: equal photos may have been read at different times, with different paths.
        searches = {id(search): search for search in searches}.values()
        examples = {id(e): e for search in searches for e in (*search.like, *search.unlike)}
        pairs = zip(examples.values(), work.examples_now(examples.values()), strict=True)
        self._examples = {old: new for old, new in pairs if _facts(old) != _facts(new)}
        folders = {search.where.folder for search in searches if search.where}
        self._folders: dict[Path | None, Path | None] = {
            old: new for old in folders if old and (new := work.folder_now(old)) != old
        }
        self._applied: dict[int, tuple[Search, Search]] = {}

    def __bool__(self) -> bool:
        return bool(self._examples or self._folders)

    def apply(self, search: Search) -> Search:
        if id(search) not in self._applied:  # States share their rounds.
            like, unlike = (
                dict.fromkeys(filter(None, (self._examples.get(each, each) for each in side)))
                for side in (search.like, search.unlike)
            )
            where = search.where
            if where and where.folder in self._folders:
                where = replace(where, folder=self._folders[where.folder]) or None
            liked = tuple(each for each in like if each not in unlike)
            moved = replace(search, like=liked, unlike=tuple(unlike), where=where)
            self._applied[id(search)] = search, moved
        return self._applied[id(search)][1]


def _facts(example: PhotoOrPicture | None) -> object:
    if isinstance(example, Photo):
        return example.ref, example.path, example.offline
    return example and (example, example.source)
