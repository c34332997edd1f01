"""Which files pass a filter."""

import os
import unicodedata
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ....features.errors import MorelikeError
from ...filters import Filter, FilterWithFiles
from .index_view import IndexView, composed

DAY = 86_400
_SHAPES = {"landscape": 1, "square": 0, "portrait": -1}


def folders_under(view: IndexView, folder: Path) -> list[int]:
    """The ids of a folder, which is absolute or relative to the collection, and of those below."""
    given = folder if folder.is_absolute() else view.manifest.absolute(folder)
    spellings = {Path(spell(given)) for spell in (os.path.abspath, os.path.realpath) if given}
    places = [place for path in spellings for place in view.manifest.places(path)]
    for number, root in view.manifest.roots.items():
        if any(root.is_relative_to(path) for path in spellings):
            places.append((number, ""))
    query = (
        "SELECT id FROM folders WHERE root = ?1 "
        "AND (length(?2) = 0 OR path = ?2 OR substr(path, 1, length(?3)) = ?3)"
    )
    ids = {
        id
        for root, path in set(places)
        for (id,) in view.query(query, root, os.fsencode(path), os.fsencode(path + "/"))
    }
    if not ids:
        starts = tuple(os.path.join(composed(path), "") for path in spellings)
        for path, its_ids in view.folders_by_spelling.items():
            if (path + os.sep).startswith(starts):
                ids.update(its_ids)
    if not (places or ids):
        raise MorelikeError(f"The folder {folder} is not in this collection")
    return sorted(ids)


def _day(day: date) -> int:
    return (day.toordinal() - date(1970, 1, 1).toordinal()) * DAY


def passing(view: IndexView, where: Filter) -> NDArray[np.bool_]:
    files = view.files
    passes = files.live.copy()
    if where.folder is not None:
        passes &= np.isin(files.folder, np.array(folders_under(view, where.folder), np.int32))
    if where.after:
        passes &= files.date >= _day(where.after)
    if where.before:
        passes &= files.date < _day(where.before) + DAY
    if where.orientation:
        passes &= files.shape == _SHAPES[where.orientation]
    if where.formats:
        passes &= np.isin(files.format, [view.format_ids.get(name, 0) for name in where.formats])
    if where.rating:
        passes &= _where(view, "INDEXED BY files_by_rating WHERE rated >= ?", where.rating)
    if where.keyword:
        sought = composed(where.keyword).casefold()
        found = [ids for word, ids in view.ids_by_keyword.items() if word.casefold() == sought]
        passes &= _mask(view, found[0] if found else np.zeros(0, int))
    if where.name:
        passes &= _named(view, where.name)
    if isinstance(where, FilterWithFiles):
        if where.only is not None:
            passes &= with_their_shots(view, np.frombuffer(where.only, np.int64))
        if where.without:
            passes &= ~with_their_shots(view, np.frombuffer(where.without, np.int64))
    return passes


def with_their_shots(view: IndexView, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
    """By file id: these files, their identical copies, and the other versions of their shots."""
    files, rows = view.files, np.zeros(len(view.snapshot.live) + 1, bool)
    rows[files.row[ids]] = True
    shots = _mask(view, files.shot[rows[files.row] & files.live])
    shots[0] = False
    return (rows[files.row] | shots[files.shot]) & files.live


def _named(view: IndexView, text: str) -> NDArray[np.bool_]:
    """SQLite folds the case of ASCII letters only, so the others are tried in their usual forms."""
    cases = (text, text.lower(), text.upper(), text.title())
    forms = {unicodedata.normalize(form, case) for case in cases for form in ("NFC", "NFD")}
    parts = {os.fsencode(form).lower() for form in forms}
    has_part = "instr(CAST(lower(name) AS BLOB), ?)"
    return _where(view, "WHERE " + " OR ".join([has_part] * len(parts)), *parts)


def _where(view: IndexView, condition: str, *values: object) -> NDArray[np.bool_]:
    ((text,),) = view.query(f"SELECT group_concat(id) FROM files {condition}", *values)
    return _mask(view, view.live_ids(text))


def _mask(view: IndexView, ids: NDArray[np.integer]) -> NDArray[np.bool_]:
    mask = np.zeros(len(view.files.live), bool)
    mask[ids] = True
    return mask
