"""Works out what depends on a file's name and neighbours: its shot, burst, date and tags.

The catalogue's triggers list each file that is new, moved, changed or gone in `unsettled`.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ....features.decoding.dates import Date
from ....features.decoding.tags import Tags
from ..errors import Damaged
from ..store.records import from_columns, from_seconds, to_columns, to_seconds
from ..store.thumbnail_packs import LOCATION_COLUMNS, PackLocation, read_thumbnail
from ..store.writer import Writer
from .bursts import link_frames
from .dating import choose_date, is_takeout, read_sidecar
from .shots import ShotFile, find_shots

_BATCH = 2000
_AMONG = "IN (SELECT value FROM json_each(?))"
_FILES = """
SELECT files.id, root, path, files.name, row, formats.name, taken, is_original, camera,
       rating, keywords
FROM files CROSS JOIN folders ON folder = folders.id CROSS JOIN contents USING (row)
           CROSS JOIN formats ON format = formats.id
WHERE gone IS NULL AND """
_SIDECARS = f"""
SELECT files.id, folder, sidecars.name, taken, is_original, rating, keywords, due AND NOT offline
FROM files CROSS JOIN sidecars USING (folder) CROSS JOIN folders ON folder = folders.id
WHERE photo = files.name AND files.id {_AMONG} ORDER BY length(sidecars.name) DESC"""
_RAW_WITH_SIDECAR = """
SELECT files.id FROM sidecars INDEXED BY sidecars_by_name CROSS JOIN files USING (folder)
    CROSS JOIN contents USING (row) CROSS JOIN formats ON format = formats.id
WHERE (folder, sidecars.name) = (?, ?) AND files.name = photo AND gone IS NULL
    AND formats.name = 'raw'"""

Sidecar = tuple[int, bytes, Date | None, Tags]  # its folder, name, date and tags


def list_unread_sidecars(writer: Writer) -> None:
    """Have the photos settled whose sidecars are new, changed, or could not be read last time."""
    writer.db.execute(
        "INSERT OR IGNORE INTO unsettled SELECT files.id "
        "FROM sidecars INDEXED BY sidecars_due CROSS JOIN folders ON sidecars.folder = folders.id "
        "CROSS JOIN files ON (files.folder, files.name) = (sidecars.folder, photo) "
        "WHERE due AND NOT offline AND gone IS NULL AND row IS NOT NULL"
    )


def count_unsettled(writer: Writer) -> int:
    return writer.db.execute("SELECT count(*) FROM unsettled").fetchone()[0]


def settle(writer: Writer, roots: dict[int, Path]) -> int:
    """Settle a batch of files, the newest first, and return how many."""
    query = "SELECT file FROM unsettled ORDER BY file DESC LIMIT ?"
    batch = [file for (file,) in writer.db.execute(query, (_BATCH,)).fetchall()]
    if batch:
        _Batch(writer, roots).run(batch)
        writer.db.execute(f"DELETE FROM unsettled WHERE file {_AMONG}", (json.dumps(batch),))
    return len(batch)


def _date(seconds: int | None, is_original: int) -> Date | None:
    return None if seconds is None else Date(from_seconds(seconds), bool(is_original))


class _Batch:
    def __init__(self, writer: Writer, roots: dict[int, Path]) -> None:
        self._writer, self._db, self._roots = writer, writer.db, roots
        self._tags: dict[int, Tags] = {}  # each file's own

    def run(self, batch: list[int]) -> None:
        files = self._with_relatives(batch)
        sidecars = self._sidecars(files)
        changes = []
        thumbnail = lru_cache(256)(self._thumbnail)
        for shot in find_shots(files.values(), thumbnail):
            dates, tags = zip(
                *(self._facts_of(file, shot, sidecars.get(file.id, [])) for file in shot),
                strict=True,
            )
            shared = next((date for date in dates if date and date.is_original), None)
            leader = shot[0].id if len(shot) > 1 else None
            for file, date, its_tags in zip(shot, dates, tags, strict=True):
                date = date if date and date.is_original else shared or date
                differs = date and date.moment != (file.date and file.date.moment)
                seconds = to_seconds(date.moment) if date and differs else None
                changes.append((*file.keys, leader, seconds, *to_columns(its_tags), file.id))
        columns, values = "(place_key, time_key, shot, dated, rated, tagged)", "(?1,?2,?3,?4,?5,?6)"
        self._db.executemany(
            f"UPDATE files SET {columns} = {values} WHERE id = ?7 AND {columns} IS NOT {values}",
            changes,
        )
        link_frames(self._db, files.values(), thumbnail)

    def _with_relatives(self, batch: list[int]) -> dict[int, ShotFile]:
        """These files, and all that may be of one shot with them or were so until now."""
        files: dict[int, ShotFile] = {}
        seen: set[int] = set()
        ids = set(batch)
        while ids:
            seen |= ids
            chosen = json.dumps(list(ids))
            found = self._db.execute(f"{_FILES} files.id {_AMONG}", (chosen,)).fetchall()
            new = [
                ShotFile(id, root, os.fsdecode(path), os.fsdecode(name), row, format, date, camera)
                for id, root, path, name, row, format, taken, is_original, camera, *_ in found
                for date in [_date(taken, is_original)]
            ]
            self._tags.update((record[0], from_columns(*record[-2:])) for record in found)
            files.update((file.id, file) for file in new)
            shots = self._db.execute(f"SELECT shot FROM files WHERE id {_AMONG}", (chosen,))
            ids = self._having("shot", (shot for (shot,) in shots))
            ids |= self._having("place_key", (file.keys[0] for file in new))
            ids |= self._having("time_key", (file.keys[1] for file in new))
            ids -= seen
        return files

    def _having(self, column: str, values: Iterable[int | None]) -> set[int]:
        chosen = json.dumps([value for value in set(values) if value is not None])
        query = f"SELECT id FROM files WHERE {column} {_AMONG}"
        return {id for (id,) in self._db.execute(query, (chosen,))}

    def _thumbnail(self, row: int) -> bytes | None:
        self._writer.thumbnails.flush()
        query = f"SELECT {LOCATION_COLUMNS} FROM contents WHERE row = ?"
        place = PackLocation(*self._db.execute(query, (row,)).fetchone())
        with suppress(Damaged):  # the next update decodes it again, and so comes back here
            return read_thumbnail(self._writer.folder, place)
        return None

    def _sidecars(self, files: dict[int, ShotFile]) -> dict[int, list[Sidecar]]:
        """Each file's sidecars, NAME.ext.xmp before NAME.xmp. New ones are read now."""
        sidecars: dict[int, list[Sidecar]] = {}
        found = self._db.execute(_SIDECARS, (json.dumps(list(files)),)).fetchall()
        for id, folder, name, taken, is_original, rating, keywords, due in found:
            date, tags, file = _date(taken, is_original), from_columns(rating, keywords), files[id]
            if due and file.root in self._roots:
                with suppress(OSError):  # it stays due, and its earlier date holds meanwhile
                    path = os.path.join(self._roots[file.root], file.folder, os.fsdecode(name))
                    date, tags = read_sidecar(path)
                    values = (to_seconds(date.moment), date.is_original) if date else (None, False)
                    self._db.execute(
                        "UPDATE sidecars SET (taken, is_original, rating, keywords, due) "
                        "= (?, ?, ?, ?, 0) WHERE (folder, photo, name) = (?, ?, ?)",
                        (*values, *to_columns(tags), folder, os.fsencode(file.name), name),
                    )
            if date or tags != Tags():
                sidecars.setdefault(id, []).append((folder, name, date, tags))
        return sidecars

    def _facts_of(
        self, file: ShotFile, shot: list[ShotFile], sidecars: list[Sidecar]
    ) -> tuple[Date | None, Tags]:
        xmp, takeout, tags = [], None, Tags()
        for folder, name, date, its_tags in sidecars:
            if is_takeout(os.fsdecode(name)):
                takeout = date
                continue
            # NAME.xmp beside a RAW is the RAW's, and says nothing of an unrelated NAME.jpg.
            raws = {id for (id,) in self._db.execute(_RAW_WITH_SIDECAR, (folder, name))}
            if not raws or any(each.id in raws for each in shot):
                xmp, tags = xmp + [date] * bool(date), tags.over(its_tags)
        return choose_date(file.date, xmp, takeout, file.name), tags.over(self._tags[file.id])
