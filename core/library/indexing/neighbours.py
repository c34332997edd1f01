"""Recording what lies beside a folder's photos: their sidecars, and videos."""

import os
import sqlite3
from pathlib import Path

from ....features.decoding.suffixes import VIDEO_SUFFIXES
from ..companions import LIVE_VIDEO_BYTES, FolderCompanions
from ..shot_names import split_suffix
from ..store.records import file_stamp
from .walk import ONLINE_ONLY, Entry


def record_neighbours(
    db: sqlite3.Connection, folder: int, photos: list[Entry], others: list[Entry]
) -> None:
    entries = {entry[0]: entry for entry in others}
    companions = FolderCompanions(Path(), entries)
    videos = {name for name in entries if split_suffix(name)[1].lower() in VIDEO_SUFFIXES}
    query = "SELECT photo, name, stamp FROM sidecars WHERE folder = ?"
    known = {(photo, name): stamp for photo, name, stamp in db.execute(query, (folder,))}
    changed = []
    for photo, *_ in photos if others else ():
        for video in companions.videos_of(photo) if videos else ():
            if entries[video.path.name][1] <= LIVE_VIDEO_BYTES:
                videos.discard(video.path.name)
        for sidecar in companions.sidecars_of(photo, [".xmp"]):
            name, size, *times = entries[sidecar.path.name]
            key, stamp = (os.fsencode(photo), os.fsencode(name)), file_stamp(size, *times)
            if known.pop(key, None) != stamp and size != ONLINE_ONLY:
                changed.append((folder, *key, stamp))
    db.executemany(
        "INSERT INTO sidecars (folder, photo, name, stamp) VALUES (?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET stamp = excluded.stamp, due = 1",
        changed,
    )
    removed = [(folder, *key) for key in known]
    db.executemany("DELETE FROM sidecars WHERE (folder, photo, name) = (?, ?, ?)", removed)
    db.execute("UPDATE folders SET videos = ? WHERE id = ?", (len(videos), folder))
