"""Recognises a photo that was both edited and moved between two scans, so that it keeps its id.

A wrong match would give one photo's marks to another, so two kinds of evidence must agree:

| Date taken and camera | Name | Picture |
|---|---|---|
| The same | The same | Not needed |
| The same, and no other photo's | Another, but not the next in a numbered series | Needed |
| Not at odds | The same | Needed |
"""

import os
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from ..errors import Damaged
from ..store.thumbnail_packs import LOCATION_COLUMNS, PackLocation, read_thumbnail
from ..store.writer import Writer

_MOST_CANDIDATES = 8  # a name or a second that more photos share is no evidence
_FACTS = "iif(is_original, taken, NULL), camera"  # the date of an edit says nothing of the shot
_HAS_FILE = "SELECT 1 FROM files WHERE row = ?"


class _Facts(NamedTuple):
    id: int
    row: int
    stem: bytes
    taken: int | None
    camera: str | None

    @property
    def shot(self) -> tuple[int, str] | None:
        return (self.taken, self.camera) if self.taken is not None and self.camera else None


class EditedMoves:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._db = writer, writer.db

    def is_possible(self, name: bytes, row: int) -> bool:
        """Whether a new file may be a missing one. This compares no pictures."""
        if not self._gone or self._db.execute(_HAS_FILE, (row,)).fetchone():  # a copy, then
            return False
        return bool(self._candidates(self._facts(name, row)))

    def original_of(self, name: bytes, row: int) -> int | None:
        """The id of the one missing file that this new file is an edit of."""
        new = self._facts(name, row)
        matches = [old.id for old in self._candidates(new) if self._agree(old, new)]
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _gone(self) -> dict[object, list[_Facts]]:
        """The missing files, by name and by shot."""
        gone = defaultdict(list)
        for id, row, name, *rest in self._db.execute(
            f"SELECT id, row, name, {_FACTS} FROM files JOIN contents USING (row) "
            "WHERE gone IS NOT NULL"
        ):
            facts = _Facts(id, row, _stem(name), *rest)
            for key in filter(None, (facts.stem, facts.shot)):
                gone[key].append(facts)
        return gone

    def _facts(self, name: bytes, row: int) -> _Facts:
        query = f"SELECT {_FACTS} FROM contents WHERE row = ?"
        return _Facts(0, row, _stem(name), *self._db.execute(query, (row,)).fetchone())

    def _candidates(self, new: _Facts) -> list[_Facts]:
        found = set()
        for key in (new.stem, new.shot):
            fitting = [old for old in self._gone.get(key, ()) if not _at_odds(old, new)]
            found.update(fitting if len(fitting) <= _MOST_CANDIDATES else ())
        still_gone = "SELECT 1 FROM files WHERE id = ? AND gone IS NOT NULL"
        return [old for old in found if self._db.execute(still_gone, (old.id,)).fetchone()]

    def _agree(self, old: _Facts, new: _Facts) -> bool:
        from ....features.edited_picture import is_edit_of

        same_shot = old.shot is not None and old.shot == new.shot
        if same_shot and old.stem == new.stem:
            return True
        if old.stem != new.stem and self._may_be_burst(old, new):
            return False
        self._writer.thumbnails.flush()
        try:
            thumbnails = self._thumbnail(new.row), self._thumbnail(old.row)
        except Damaged:
            return False
        return is_edit_of(*thumbnails, may_be_cropped=same_shot)

    def _may_be_burst(self, old: _Facts, new: _Facts) -> bool:
        """Frames of a burst share their second and nearly their picture."""
        if re.sub(rb"\d+", b"0", old.stem) == re.sub(rb"\d+", b"0", new.stem):
            return True
        return bool(self._rows_by_second.get(old.taken, set()) - {old.row, new.row})

    @cached_property
    def _rows_by_second(self) -> dict[int | None, set[int]]:
        """For the seconds in which a missing photo was taken."""
        rows = defaultdict(set)
        for taken, row in self._db.execute(
            "SELECT taken, row FROM contents WHERE taken IN "
            "(SELECT taken FROM files JOIN contents USING (row) WHERE gone IS NOT NULL)"
        ):
            rows[taken].add(row)
        return rows

    def _thumbnail(self, row: int) -> bytes:
        query = f"SELECT {LOCATION_COLUMNS} FROM contents WHERE row = ?"
        place = PackLocation(*self._db.execute(query, (row,)).fetchone())
        return read_thumbnail(self._writer.folder, place)


def _stem(name: bytes) -> bytes:
    return os.path.splitext(name)[0].lower()


def _at_odds(old: _Facts, new: _Facts) -> bool:
    """An editor may strip the date or the camera, but does not write others."""
    pairs = (old.taken, new.taken), (old.camera, new.camera)
    return any(None not in pair and pair[0] != pair[1] for pair in pairs)
