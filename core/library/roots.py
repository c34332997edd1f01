"""Changing which folders one index has, and where they are. `core/merging.py` joins several."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...features.errors import MorelikeError
from . import home, manifest
from .folder_rows import carry_volume, move_rows
from .manifest import Manifest
from .ownership import Ownership
from .reading.index_view import IndexView
from .reading.passing import folders_under
from .store import catalogue, erase
from .store.catalogue import writing_errors
from .store.repair import repair
from .store.writer import Writer, writing
from .transfer import copy_index


def open_index(base: Path, folders: Sequence[Path]) -> Path:
    """Find or make an index that holds all these folders. It may now overlap with others."""
    with writing_errors(base):
        home.clear_forgotten(base)
        index, lacking = _best_index(base, folders)
        if index and not lacking:
            return manifest.follow(index)
        with home.editing(base):
            index, lacking = _best_index(base, folders)  # another process may have made it
            index = index or home.create_index(base, lacking.pop(0))
            known = manifest.load(index)
            for root in lacking:
                known = known.with_root(known.next_number, root)
            manifest.save(index, known)
    return index


def indexes_with(base: Path, root: str | os.PathLike[str]) -> list[Path]:
    folder = Path(os.path.abspath(os.path.expanduser(root)))
    if exact := [
        index for index, known in home.indexes(base).items() if folder in known.roots.values()
    ]:
        return exact  # though a link to another collection's folder may be there now
    folder = home.resolved(root)
    return Ownership(base, [folder]).with_root(folder)


def is_held(folder: Path) -> bool:
    """Whether opening this folder gives a collection that has it already."""
    return Ownership(home.home_folder(), [folder]).holder(folder) is not None


def below_roots(index: Path, folders: Sequence[Path]) -> list[Path]:
    """Those of an index's folders that are not roots, spelled as it spells them."""
    if set(folders) <= set(manifest.load(index).roots.values()):
        return []
    owners = Ownership(home.home_of(index), folders)
    holders = (owners.holder(folder, index) for folder in folders)
    return [held.path for held in holders if held and not held.is_root]


def number_of(index: Path, folder: str | os.PathLike[str]) -> int:
    """A root's number, by any spelling."""
    known = manifest.load(index)
    path = Path(folder).expanduser().absolute()  # a link may have been left at a root's old place
    if path not in known.roots.values():
        path = home.resolved(folder)
        held = Ownership(home.home_of(index), [path]).holder(path, index)
        if held and not held.is_root:
            raise MorelikeError(
                f'{path} is only a part of "{known.name}", whose folders are '
                + " and ".join(map(str, known.roots.values()))
            )
        path = held.path if held else path
    return known.number_of(path)


def remove(
    index: Path, root: str | os.PathLike[str], before_erasing: Callable[[Path], object]
) -> None:
    """`before_erasing` gets the root under the write lock, once the removal cannot be refused."""
    with writing(index) as writer:
        known, number = manifest.load(index), number_of(index, root)
        if len(known.roots) == 1:
            raise MorelikeError(
                f"{known.roots[number]} is the collection's only folder: "
                "forget the collection instead"
            )
        folders = writer.db.execute("SELECT id FROM folders WHERE root = ?", (number,)).fetchall()
        repair(writer)
        before_erasing(known.roots[number])
        erase.erase_folders(writer, [folder for (folder,) in folders])
        home.edit_manifest(index, lambda now: now.without_root(number))


def move(writer: Writer, number: int, new: Path) -> None:
    home.edit_manifest(writer.folder, lambda now: now.with_root(number, new))
    writer.db.execute("UPDATE folders SET offline = 0, problem = NULL WHERE root = ?", (number,))
    writer.commit()


def take_in(target: Writer, source: Writer) -> dict[int, int]:
    """Give an index another's roots, sets and photos. Return each of the source's files' new id.

    The source is unchanged, and doing this twice adds nothing.
    """
    theirs, first = manifest.load(source.folder), manifest.load(target.folder).next_number
    numbers = {number: first + place for place, number in enumerate(theirs.roots)}

    def widened(known: Manifest) -> Manifest:
        for number, root in theirs.roots.items():
            known = known.with_root(numbers[number], root)
        return replace(known, features=tuple(dict.fromkeys(known.features + theirs.features)))

    repair(source)
    repair(target)
    home.edit_manifest(target.folder, widened)
    files = copy_index(source, target, numbers)
    replaced = unnest(target)
    for id in files:
        while files[id] in replaced:
            files[id] = replaced[files[id]]
    return files


def unnest(writer: Writer) -> dict[int, int]:
    """Fold each root that another holds into that one, and commit. Returns as `move_rows` does."""
    index, replaced = writer.folder, {}
    known = manifest.load(index)
    moves = Ownership(home.home_of(index)).moves(index, writer.db)
    for each in moves:
        outer = (each.target.root, known.roots[each.target.root])
        if each.dropped_root and each.target.path.parts:
            carry_volume(writer, (each.dropped_root, known.roots[each.dropped_root]), outer)
        replaced |= move_rows(writer, each.source, each.target, outer[1])
    writer.commit()

    def narrowed(now: Manifest) -> Manifest:
        for number in filter(None, (each.dropped_root for each in moves)):
            now = now.without_root(number)
        return now

    home.edit_manifest(index, narrowed)
    return replaced


def confirm_deleted(view: IndexView, folder: Path, before_erasing: Callable[[], object]) -> None:
    with writing(view.folder) as writer:
        repair(writer)
        before_erasing()
        erase.erase_folders(writer, folders_under(view, folder), only_missing=True)


def _best_index(base: Path, folders: Sequence[Path]) -> tuple[Path | None, list[Path]]:
    """The index that holds one of the folders, or else lies within one; and what it lacks."""
    owners = Ownership(base, folders)
    holders = {folder: owners.holder(folder) for folder in folders}
    for folder, held in holders.items():
        if held:
            manifest.load(held.index)
            catalogue.refuse_newer(held.index)
        if not held or (len(folders) > 1 and not held.is_root):
            home.require_folder(folder)
    index = next((held.index for held in holders.values() if held), None)
    index = index or next(filter(None, map(owners.below, folders)), None)
    return index, [folder for folder in folders if not (index and owners.holder(folder, index))]
