"""Which collection a folder belongs to, and which collections and roots overlap."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...features.cache import cache_folder
from ...features.errors import MorelikeError
from . import home, manifest
from .folder_rows import Subtree, has_entries
from .manifest import Manifest
from .places import survey
from .store import catalogue


@dataclass(frozen=True)
class Claim:
    """A folder that a collection's scan starts from: a root, or a link that it follows."""

    index: Path
    subtree: Subtree
    path: Path

    @property
    def is_root(self) -> bool:
        return not self.subtree.path.parts


@dataclass(frozen=True)
class Holding:
    index: Path
    path: Path  # the folder, as that collection spells it
    is_root: bool


class Move(NamedTuple):
    source: Subtree
    target: Subtree

    @property
    def dropped_root(self) -> int | None:
        return None if self.source.path.parts else self.source.root


class Ownership:
    """The collections of one home, as they are now or as `proposed`."""

    def __init__(
        self, base: Path, folders: Iterable[Path] = (), proposed: dict[Path, Manifest] | None = None
    ) -> None:
        """`folders` are those that `holder` will be asked about."""
        self.manifests = home.indexes(base) | (proposed or {})
        self._claims = [
            Claim(index, Subtree(number), root)
            for index, known in self.manifests.items()
            for number, root in known.roots.items()
        ]
        folders = list(folders)
        if len({*folders, *(claim.path for claim in self._claims)}) > 1:
            for index, known in self.manifests.items():
                self._claims += _links(index, known)
        own_data = [home.home_folder(), base / "collections", cache_folder()]
        self._places = survey([*folders, *own_data, *(claim.path for claim in self._claims)])
        self._own_data = [self._places[path] for path in own_data]

    def holder(self, folder: Path, index: Path | None = None) -> Holding | None:
        """The nearest root that is or holds a folder, or else a link; within `index` if given."""
        found = [
            (claim, steps)
            for claim in self._claims
            if index in (None, claim.index) and (steps := self._steps(claim, folder)) is not None
        ]
        if not found:
            return None
        claim, steps = min(found, key=lambda each: (not each[0].is_root, len(each[1].parts)))
        return Holding(claim.index, claim.path / steps, claim.is_root and not steps.parts)

    def with_root(self, folder: Path) -> list[Path]:
        """The indexes that have this very folder as a root: more than one only if twins."""
        roots = (claim for claim in self._claims if claim.is_root)
        return list({root.index for root in roots if self._steps(root, folder) == Path()})

    def below(self, folder: Path) -> Path | None:
        """The last opened collection that has a root within this folder."""
        top = Claim(Path(), Subtree(0), folder)
        roots = (claim for claim in self._claims if claim.is_root)
        inside = (root.index for root in roots if self._steps(top, root.path) is not None)
        return next(filter(_is_usable, inside), None)

    def group(self, index: Path) -> list[Path]:
        """An index, and after it those that share a folder with it, directly or through others."""
        group = [index]
        for member in group:
            ours = [claim for claim in self._claims if claim.index == member]
            for theirs in self._claims:
                overlaps = theirs.index not in group and any(
                    self._takes_in(claim, theirs) or self._takes_in(theirs, claim) for claim in ours
                )
                if overlaps and _is_usable(theirs.index):
                    group.append(theirs.index)
        return group

    def moves(self, index: Path, db: sqlite3.Connection) -> list[Move]:
        """What to move, in order, so that each folder of an index is recorded under one root."""
        claims = [claim for claim in self._claims if claim.index == index]
        # Outermost first, so that a root's rows go straight to the root that stays.
        roots = sorted((c for c in claims if c.is_root), key=lambda c: len(self._real(c).parts))
        kept: list[Claim] = []
        into_roots = []
        for inner in roots:
            for outer in kept:
                if (steps := self._steps(outer, inner.path)) is not None:
                    move = Move(inner.subtree, Subtree(outer.subtree.root, steps))
                    if not self._is_astray(inner, outer, move, db):
                        into_roots.append(move)
                        break
            else:
                kept.append(inner)
        # A scan follows no link into a root, so what was found through one now lies in that root.
        from_links = []
        for link in (claim for claim in claims if not claim.is_root):
            for root in kept:
                if (steps := self._steps(root, link.path)) is not None:
                    from_links.append(Move(link.subtree, Subtree(root.subtree.root, steps)))
                elif (steps := self._steps(link, root.path)) is not None:
                    source = Subtree(link.subtree.root, link.subtree.path / steps)
                    from_links.append(Move(source, root.subtree))
        pending = [move for move in from_links if move.source != move.target]
        return [move for move in pending if move.source.rows(db)] + into_roots

    def _is_astray(self, inner: Claim, outer: Claim, move: Move, db: sqlite3.Connection) -> bool:
        """An offline root within one that is present stays a root, so that it can be relocated."""
        if has_entries(inner.path) or not has_entries(outer.path) or not move.target.path.parts:
            return False
        return bool(move.source.rows(db)) and not move.target.rows(db)

    def _takes_in(self, outer: Claim, inner: Claim) -> bool:
        return inner.is_root and self._steps(outer, inner.path) is not None

    def _steps(self, outer: Claim, folder: Path) -> Path | None:
        return self._places[folder].walked_from(self._places[outer.path], self._own_data)

    def _real(self, claim: Claim) -> Path:
        return self._places[claim.path].real


def _links(index: Path, known: Manifest) -> list[Claim]:
    """The links to folders that the last scan followed."""
    with suppress(MorelikeError), catalogue.reading(index) as db:
        rows = db.execute("SELECT root, path FROM folders WHERE volume LIKE 'link%'").fetchall()
        links = [Subtree(root, Path(os.fsdecode(path))) for root, path in rows]
        return [
            Claim(index, link, known.roots[link.root] / link.path)
            for link in links
            if link.root in known.roots and link.path.parts
        ]
    return []


def _is_usable(index: Path) -> bool:
    """One that is a newer Morelike's, or cannot be read, is left alone."""
    try:
        manifest.load(index)
        catalogue.refuse_newer(index)
    except MorelikeError:
        return False
    return True
