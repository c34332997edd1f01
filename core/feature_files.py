"""The feature matrix as a file for other programs, and their vectors from one."""

import os
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..features.errors import MorelikeError
from .library.reading.index_view import IndexView
from .output_files import output_file, write_csv
from .values.statistics import matrices_of, statistics

_BATCH = 2048


def export_matrix(
    view: IndexView, ids: NDArray[np.int64], features: Sequence[str] | None, file: Path
) -> int:
    """Photos that lack any of the sets are left out."""
    if file.suffix.lower() not in (".npz", ".csv"):
        raise MorelikeError(f"Name a file that ends in .npz or .csv, not {file.name}")
    known = statistics(view.snapshot)
    columns = known.columns(known.families(features))
    for name in columns.sets:
        ids = ids[view.snapshot.matrices[name].has(view.files.row[ids])]
    batches = [ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH)]
    paths = [photo.relative for batch in batches for photo in view.photos(batch.tolist())]

    def values() -> Iterator[np.ndarray]:
        for batch in batches:
            yield columns.stored_values(
                matrices_of(view.snapshot), view.files.row[batch].astype(int)
            )

    if file.suffix.lower() == ".csv":
        rows = (row.tolist() for batch in values() for row in batch.astype(float).round(4))
        body = ([path, *row] for path, row in zip(paths, rows, strict=True))
        write_csv(file, chain([["path", *columns.names]], body))
        return len(paths)
    with output_file(file) as stream, zipfile.ZipFile(stream, "w") as archive:
        texts = {"paths": paths, "names": columns.names, "families": columns.family_names}
        for name, each in texts.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.save(entry, np.array(each, str))
        with archive.open("vectors.npy", "w", force_zip64=True) as entry:  # a batch at a time
            header = {"descr": "<f4", "fortran_order": False, "shape": (len(ids), len(columns))}
            np.lib.format.write_array_header_1_0(entry, header)
            for batch in values():
                entry.write(batch.astype("<f4").tobytes())
    return len(paths)


def read_vectors(file: Path, path_list: Path | None) -> tuple[list[str], np.ndarray]:
    """From .npy or .npz. No pickle is ever loaded, since that would run code."""
    try:
        loaded = np.load(file, mmap_mode="r", allow_pickle=False)
        arrays = {"vectors": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise MorelikeError(
            f"{file.name} is no .npy or .npz of numbers and text. Python objects are never "
            "loaded: save paths as np.array(paths, dtype=str)"
        ) from error
    tables = [name for name, each in arrays.items() if each.dtype.kind in "biuf" and each.ndim > 1]
    if "vectors" not in arrays and len(tables) != 1:
        raise MorelikeError(f"Name the array 'vectors'. {file.name} has: {', '.join(arrays)}")
    vectors = arrays["vectors" if "vectors" in arrays else tables[0]]
    if path_list:
        lines = path_list.read_text("utf-8-sig", "surrogateescape").split("\n")
        return [line for line in lines if line.strip()], vectors
    if "paths" not in arrays or arrays["paths"].dtype.kind not in "US":
        raise MorelikeError(f"{file.name} has no array of text called 'paths'. Give a list of them")
    return list(map(os.fsdecode, arrays["paths"].ravel().tolist())), vectors
