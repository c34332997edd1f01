"""Makes a large collection from real photos' feature rows, perturbed.

    python benchmarks/synthetic.py FOLDER [FOLDER ...] COUNT NEW_FOLDER

Each made-up photo is mostly one real photo, whose label, thumbnail and boxes it takes, partly
another, and partly noise. Two made from one photo are then about as alike as real neighbours. A
label is a subfolder's name or, in a FOLDER without any, a cluster of its photos. The files in
NEW_FOLDER are empty; the index goes to MORELIKE_HOME as usual.
"""

import argparse
import os
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np

from morelike.core import Collection
from morelike.core.library import manifest
from morelike.core.library.indexing.settle import settle
from morelike.core.library.store.records import DecodedPhoto, FileState
from morelike.core.library.store.writer import writing
from morelike.core.ranking.geometry import clusters, unit_rows
from morelike.features.sets import DEFAULT_SETS, SETS, FeatureSet

OWN, OTHER, NOISE = 0.75, 0.55, 0.35
BATCH = 4096
FOLDER_SIZE = 500
CLUSTERS = 10


class RealPhoto(NamedTuple):
    label: str
    size: tuple[int, int]
    thumbnail: bytes
    codes: dict[str, np.ndarray]


def real_photos(source: Path, sets: Sequence[str]) -> list[RealPhoto]:
    with Collection.open(source) as real:
        real.update(sets)
        photos = [hit.photo for hit in real.browse(order="folder")]
        matrices = real.snapshot().matrices
        labels = [photo.path.parent.name for photo in photos]
        if len(set(labels)) == 1:
            features = matrices[sets[-1]].features[[photo.row for photo in photos]]
            units = unit_rows(features - features.mean(axis=0, dtype=np.float32))
            nearest = clusters(units @ units.T, CLUSTERS).argmax(axis=0)
            labels = [f"{labels[0]} {number}" for number in nearest]
        return [
            RealPhoto(
                label,
                (photo.width, photo.height),
                real.thumbnail_bytes(photo),
                {name: matrices[name].rows[photo.row].copy() for name in sets},
            )
            for label, photo in zip(labels, photos, strict=True)
        ]


def enlarged(
    sources: Sequence[Path],
    count: int,
    folder: Path,
    sets: Sequence[str] = DEFAULT_SETS,
    files: bool = True,
) -> Collection:
    """Open the collection at `folder`, filling it first if it is empty."""
    folder.mkdir(parents=True, exist_ok=True)
    collection = Collection.open(folder)
    if collection.status().photos:
        return collection
    photos = [photo for source in sources for photo in real_photos(source, sets)]
    collection.update(sets)
    root = manifest.load(collection.index_folder).number_of(collection.roots[0])
    rng = np.random.default_rng(0)
    mixers = {
        name: _Mixer(SETS[name], np.array([p.codes[name] for p in photos]), rng) for name in sets
    }
    with writing(collection.index_folder) as writer:
        for first in range(0, count, BATCH):
            own, other, noise = rng.integers(len(photos), size=(3, min(BATCH, count - first)))
            codes = {name: mixer.mix(own, other, noise) for name, mixer in mixers.items()}
            for n, index in enumerate(own.tolist()):
                photo, number = photos[index], first + n
                place = f"{photo.label}/{number % (1 + count // 100 // FOLDER_SIZE)}"
                path = f"{folder}/{place}/{number}.jpg"
                taken = datetime(2005, 1, 1) + timedelta(days=7300 * number / count)
                facts = (*photo.size, "jpeg", taken, None)
                its_codes = {name: matrix[n].tobytes() for name, matrix in codes.items()}
                fingerprint = blake2b(b"%d" % number, digest_size=16).digest()
                row = writer.add_content(
                    fingerprint, DecodedPhoto(photo.thumbnail, *facts, its_codes)
                )
                state = _empty_file(path) if files else FileState(1, 0, number)
                writer.add_file(writer.folder_id(root, place), b"%d.jpg" % number, state, row)
            while settle(writer, {}):
                pass
            if first % (4 * BATCH) == 0:
                writer.commit()
        writer.commit()
    return collection


class _Mixer:
    def __init__(
        self, feature_set: FeatureSet, matrix: np.ndarray, rng: np.random.Generator
    ) -> None:
        mean = matrix.mean(axis=0, dtype=np.float32)
        centred = matrix - mean
        self._own = OWN * centred + mean + 0.5
        self._other = OTHER * centred
        self._noise = NOISE * centred.std(axis=0) * rng.standard_normal(matrix.shape, np.float32)
        if parts := feature_set.parts:
            boxes = np.s_[:, -4 * parts.count :]
            self._own[boxes], self._other[boxes], self._noise[boxes] = matrix[boxes], 0, 0

    def mix(self, own: np.ndarray, other: np.ndarray, noise: np.ndarray) -> np.ndarray:
        mixed = self._own[own] + self._other[other] + self._noise[noise]
        return np.clip(mixed, 0, 255, out=mixed).astype(np.uint8)


def _empty_file(path: str) -> FileState:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    Path(path).touch()
    return FileState.of(path, os.stat(path))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("count", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--features", default=",".join(DEFAULT_SETS))
    args = parser.parse_args()
    enlarged(args.sources, args.count, args.folder.resolve(), args.features.split(",")).close()
