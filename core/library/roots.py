"""Changing which folders a collection has, and where they are."""

import os
from dataclasses import replace
from pathlib import Path

from ...features.errors import MorelikeError
from . import home, manifest
from .reading.index_view import IndexView
from .reading.subset import folders_under
from .store import erase
from .store.repair import repair
from .store.writer import writing


def add(index: Path, root: Path) -> None:
    home.require_folder(root)
    home.edit_manifest(index, lambda known: home.with_roots(known, [root]))


def remove(index: Path, root: Path) -> None:
    known = manifest.load(index)
    number = known.number_of(root)
    if len(known.roots) == 1:
        raise MorelikeError(
            f"{root} is the collection's only folder: forget the collection instead"
        )
    with writing(index) as writer:
        folders = writer.db.execute("SELECT id FROM folders WHERE root = ?", (number,)).fetchall()
        repair(writer)
        erase.erase_folders(writer, [folder for (folder,) in folders])
        home.edit_manifest(
            index,
            lambda now: replace(now, roots={n: r for n, r in now.roots.items() if n != number}),
        )


def move(index: Path, old: str | os.PathLike[str], new: Path) -> None:
    known = manifest.load(index)
    as_given = Path(old).expanduser().absolute()  # a link may have been left at the old place
    number = known.number_of(as_given if as_given in known.roots.values() else home.resolved(old))
    home.require_folder(new)
    if any(root == new for other, root in known.roots.items() if other != number):
        raise MorelikeError(f"{new} is already one of the collection's folders")
    with writing(index) as writer:
        home.edit_manifest(index, lambda now: replace(now, roots=now.roots | {number: new}))
        writer.db.execute(
            "UPDATE folders SET offline = 0, problem = NULL WHERE root = ?", (number,)
        )
        writer.commit()


def confirm_deleted(view: IndexView, folder: Path) -> None:
    with writing(view.folder) as writer:
        repair(writer)
        erase.erase_folders(writer, folders_under(view, folder), only_missing=True)
