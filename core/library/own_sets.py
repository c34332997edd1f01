"""Stores vectors that the user computed as a set like any other."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...features.errors import MorelikeError
from ...features.sets import SETS, FeatureSet, numbered_group, set_of_family
from ..text import counted
from .reading.index_view import IndexView
from .snapshot import BLOCK_ROWS
from .store.matrix import Matrix
from .store.writer import Writer

MOST_FEATURES = 16_384
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_SAMPLE = 2000


def checked_vectors(name: str, count: int, vectors: ArrayLike) -> np.ndarray:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise MorelikeError(
            f"{name!r} cannot name a set: use up to 40 small letters, digits, - and _, "
            "starting with a letter"
        )
    if name in SETS or name in set_of_family():
        raise MorelikeError(f"'{name}' names features of Morelike's own. Choose another name")
    try:
        array = np.asarray(vectors)
    except ValueError:
        raise MorelikeError("The vectors must all have the same length") from None
    if array.dtype.kind not in "biuf":
        raise MorelikeError(f"The vectors must hold real numbers, not {array.dtype}")
    if array.ndim != 2 or len(array) != count or not array.size:
        raise MorelikeError(
            f"The vectors need a row for each of the {counted(count, 'path')}, and a column for "
            f"each feature, but have the shape {array.shape}"
        )
    if array.shape[1] > MOST_FEATURES:
        raise MorelikeError(f"A set takes at most {MOST_FEATURES:,} features")
    for start in range(0, count, BLOCK_ROWS):
        if len(bad := np.argwhere(~np.isfinite(array[start : start + BLOCK_ROWS]))):
            row, column = start + bad[0, 0], bad[0, 1]
            raise MorelikeError(
                f"Row {row}, column {column} of the vectors is {array[row, column]}, counted from 0"
            )
    return array


def rows_at(view: IndexView, paths: Sequence[str | os.PathLike[str]]) -> NDArray[np.int64]:
    """A path is absolute, relative as in `Photo.relative`, or from the current folder."""
    known: dict[str, int] = {}
    prefixes = {}
    for id, root, within in view.query("SELECT id, root, path FROM folders"):
        if path := view.folder_paths.get(id):
            relative = view.manifest.relative(root, os.fsdecode(within + b"/" * bool(within)))
            prefixes[id] = os.path.join(path, ""), relative
    for id, folder, name in view.query("SELECT id, folder, name FROM files"):
        for prefix in prefixes.get(folder, ()) if view.holds(id) else ():
            known[prefix + os.fsdecode(name)] = id
    ids: dict[int, str] = {}
    for path in (os.fspath(path) for path in paths):
        if (id := known.get(path)) is None:
            tries = [view.manifest.absolute(Path(path).as_posix()) or path, path]
            if not (photo := next(filter(None, view.photos_at(tries)), None)):
                raise MorelikeError(f"{path} is not an indexed photo of this collection")
            id = photo.id
        if id in ids:
            raise MorelikeError(f"{path} has two vectors")
        ids[id] = path
    return view.files.row[list(ids)].astype(np.int64)


def store_set(writer: Writer, name: str, rows: NDArray[np.int64], vectors: np.ndarray) -> None:
    """In place of any set of that name. Identical copies share the first one's vector."""
    if any(m.name == name and not m.feature_set.is_own for m in writer.matrices.values()):
        raise MorelikeError(f"'{name}' names features of Morelike's own. Choose another name")
    source = np.full(rows.max() + 1, -1)
    source[rows[::-1]] = np.arange(len(rows))[::-1]
    low, step = _scale(vectors)
    # The recipe tells one set of a name from another, as when collections are merged.
    recipe = crc32(np.concatenate([low, step, vectors[:8].ravel(), [len(rows)]]).tobytes()) >> 1
    groups = (numbered_group(name, vectors.shape[1]),)
    matrix = Matrix.new(
        writer.folder, FeatureSet(name, name, recipe, groups, {name: 1}, is_own=True)
    )
    for start in range(0, len(source), BLOCK_ROWS):
        places = source[start : start + BLOCK_ROWS]
        codes = np.rint(vectors[places] / step - low / step).clip(0, 255).astype(np.uint8)
        codes[places < 0] = 0
        matrix.append(codes.tobytes())
        matrix.failed.update((start + np.flatnonzero(places < 0)).tolist())
        matrix.flush()
    _drop(writer, name)
    writer.matrices[name, recipe] = matrix
    writer.sweep()


def remove_set(writer: Writer, name: str) -> None:
    if not _drop(writer, name):
        raise MorelikeError(f"You have added no features called {name!r}")
    writer.sweep()


def _drop(writer: Writer, name: str) -> bool:
    keys = [k for k, m in writer.matrices.items() if m.name == name and m.feature_set.is_own]
    for key in keys:
        del writer.matrices[key]
        writer.db.execute("DELETE FROM matrices WHERE (name, recipe) = (?, ?)", key)
    return bool(keys)


def _scale(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's lowest code and step. A few wild values must not flatten the rest."""
    sample = vectors[:: 1 + len(vectors) // _SAMPLE].astype(np.float64)
    ends = np.array([vectors.min(axis=0), vectors.max(axis=0)], np.float64)
    size = np.maximum(np.abs(ends).max(axis=0), 1e-300)  # so that no square overflows
    low, high = ends / size
    inner_low, inner_high = np.quantile(sample / size, [0.01, 0.99], 0)
    reach = np.where(inner_high > inner_low, 2 * (inner_high - inner_low), np.inf)
    low, high = np.maximum(low, inner_low - reach), np.minimum(high, inner_high + reach)
    return low * size, np.where(high > low, (high - low) / 255, 1) * size
