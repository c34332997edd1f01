"""Indexes for tests that are not about decoding, made without starting a worker."""

import gc
from datetime import datetime

import numpy as np
from pictures import picture
from systems import ON_WINDOWS

from morelike.core.library.indexing.settle import settle
from morelike.core.library.store.records import DecodedPhoto, FileState, to_seconds
from morelike.core.library.store.writer import writing
from morelike.features.sets import SETS
from morelike.features.thumbnail import encode_thumbnail

THUMBNAIL = encode_thumbnail(picture())


def random_codes(seed, name="look"):
    return np.random.default_rng(seed).bytes(SETS[name].row_bytes)


def fill(collection, files):
    """Add files given as {relative path: facts}. Those with the same `seed` are copies."""
    with writing(collection.index_folder) as writer:
        for number, (path, facts) in enumerate(files.items()):
            seed = facts.get("seed", 10**6 + number)
            fingerprint = random_codes(seed)[:16]
            content = DecodedPhoto(
                THUMBNAIL + b"photo %d." % seed,
                *facts.get("size", (300, 200)),
                facts.get("format", "jpeg"),
                facts.get("taken"),
                None,
                {"look": random_codes(seed)},
            )
            row = writer.row_of(fingerprint)
            row = writer.add_content(fingerprint, content) if row is None else row
            folder, _, name = path.rpartition("/")
            modified = to_seconds(facts.get("modified", datetime(2001, 1, 1)))
            state = FileState(1000, modified, 1 + number)
            writer.add_file(writer.folder_id(1, folder), name.encode(), state, row)
        while settle(writer, {}):
            pass
        writer.commit()


def stored_bytes(collection):
    return b"".join(p.read_bytes() for p in collection.index_folder.rglob("*") if p.is_file())


def ranking(collection, like):
    return [(hit.photo.relative, hit.score) for hit in collection.search([like])]


def let_go(collection):
    """Windows deletes a replaced matrix only at the first write after its last map is gone."""
    if ON_WINDOWS:
        collection.close()
        gc.collect()
        with writing(collection.index_folder) as writer:
            writer.sweep()
