"""Links each frame of a burst to the one before it."""

import io
import sqlite3
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

import numpy as np

from .shots import ShotFile

SECONDS_APART = 2
LEAST_CORRELATION = 0.7  # of the frames' rough shapes, which a moving subject hardly changes
_MOST_NEAR = 400  # no camera takes more in a few seconds: these were dated by hand
_NEAR = f"""
SELECT files.id, row, taken FROM contents INDEXED BY contents_by_time CROSS JOIN files USING (row)
WHERE camera NOT NULL AND camera = ?1 AND is_original AND gone IS NULL AND folder = ?2
    AND taken BETWEEN ?3 - {SECONDS_APART} AND ?3 + {SECONDS_APART}
ORDER BY taken, name LIMIT {_MOST_NEAR}"""


def link_frames(
    db: sqlite3.Connection, files: Iterable[ShotFile], thumbnail: Callable[[int], bytes | None]
) -> None:
    """Work out again what these files follow, and what follows them."""
    shape = cache(lambda row: _rough_shape(thumbnail(row)))
    links: dict[int, int | None] = {}
    moments = set()
    for file in files:
        links[file.id] = None
        if file.is_timed and file.camera:
            query = "SELECT camera, folder, taken FROM files JOIN contents USING (row) WHERE id = ?"
            moments.add(db.execute(query, (file.id,)).fetchone())
    settling = set(links)
    for moment in moments:
        frames = db.execute(_NEAR, moment).fetchall()
        for (before, its_row, its_time), (id, row, time) in pairwise(frames):
            if time >= moment[2] and len(frames) < _MOST_NEAR and {before, id} & settling:
                soon = time - its_time <= SECONDS_APART
                alike = soon and shape(row) @ shape(its_row) >= LEAST_CORRELATION
                links[id] = before if alike else None
    db.executemany(
        "UPDATE files SET follows = ?2 WHERE id = ?1 AND follows IS NOT ?2", links.items()
    )


def _rough_shape(jpeg: bytes | None) -> np.ndarray:
    from PIL import Image, JpegImagePlugin  # most updates never need Pillow here

    if jpeg is None:
        return np.zeros(144)
    image = JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg))
    image.draft("L", (24, 24))
    pixels = np.frombuffer(image.resize((12, 12), Image.Resampling.BOX).tobytes(), np.uint8)
    centred = pixels - pixels.sum() / len(pixels)
    return centred / max((centred @ centred) ** 0.5, 1e-6)
