"""The catalogue's tables, as ordered migrations. A new catalogue is made by running them all.

To change the tables, add an entry to STEPS. A released step is never edited, and takes nothing
from code that may change. The columns that the digests name are never dropped or renamed.
"""

import json
import sqlite3
from collections.abc import Iterator

from ...migrations import Step

PAGE_FILES = 1024

_FIRST_TABLES = f"""
CREATE TABLE state (
    epoch TEXT NOT NULL,          -- random: names this catalogue, as opposed to a rebuilt one
    generation INTEGER NOT NULL,  -- counts commits
    rows INTEGER NOT NULL,        -- matrix rows handed out, erased ones included
    digest INTEGER NOT NULL       -- of the small tables
);
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root INTEGER NOT NULL,
    path BLOB NOT NULL,           -- within the root, with forward slashes
    digest BLOB,                  -- of its listing, when `files` and `unread` last agreed with it
    volume TEXT,                  -- set where a drive may be attached: roots, mounts and links
    offline INTEGER NOT NULL DEFAULT 0,
    problem TEXT,                 -- why it cannot be listed; empty at the top of an absent drive
    UNIQUE (root, path)
);
CREATE TABLE contents (
    row INTEGER PRIMARY KEY,
    fingerprint BLOB NOT NULL UNIQUE,
    width INTEGER NOT NULL, height INTEGER NOT NULL, format INTEGER NOT NULL,
    taken INTEGER,                -- seconds since 1970 on the camera's clock
    camera TEXT,
    segment INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);
CREATE INDEX contents_by_segment ON contents (segment);
CREATE TABLE formats (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER NOT NULL, name BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,    -- seconds since 1970 on the local clock
    stamp INTEGER NOT NULL,       -- a hash of its size and times; 0 once they have changed
    row INTEGER,                  -- null while it has no readable content
    gone REAL                     -- when it was first missed
);
CREATE INDEX files_by_name ON files (folder, name);
CREATE INDEX files_by_row ON files (row);
CREATE INDEX files_gone ON files (gone) WHERE gone IS NOT NULL;
CREATE INDEX files_left ON files (row, name) WHERE gone IS NOT NULL OR stamp = 0;
CREATE TABLE unread (             -- new, changed and skipped files
    folder INTEGER NOT NULL, name BLOB NOT NULL,
    stamp INTEGER NOT NULL,
    due INTEGER NOT NULL,         -- 0 once its content is known to be at fault
    reason TEXT,
    PRIMARY KEY (folder, name)
) WITHOUT ROWID;
CREATE INDEX unread_skipped ON unread (due) WHERE reason IS NOT NULL;
CREATE TABLE segments (
    id INTEGER PRIMARY KEY, size INTEGER NOT NULL, stamp TEXT NOT NULL,
    stale INTEGER NOT NULL DEFAULT 0  -- holds a thumbnail that must go
);
CREATE TABLE matrices (
    name TEXT PRIMARY KEY, recipe INTEGER NOT NULL, size INTEGER NOT NULL, stem TEXT NOT NULL,
    count INTEGER NOT NULL, checksums TEXT NOT NULL, stamp TEXT NOT NULL
);
CREATE TABLE released (row INTEGER PRIMARY KEY);  -- rows that lost a file, and may need erasing
CREATE TABLE pages (              -- `files` as arrays, so that opening needs no scan
    id INTEGER PRIMARY KEY, generation INTEGER NOT NULL,
    digest INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL
);
CREATE TABLE stale_pages (id INTEGER PRIMARY KEY);
CREATE TRIGGER file_added AFTER INSERT ON files BEGIN
    INSERT OR IGNORE INTO stale_pages VALUES (new.id / {PAGE_FILES});
END;
CREATE TRIGGER file_changed AFTER UPDATE ON files BEGIN
    INSERT OR IGNORE INTO stale_pages VALUES (new.id / {PAGE_FILES});
    INSERT OR IGNORE INTO released SELECT old.row WHERE old.row NOT NULL AND old.row IS NOT new.row;
END;
CREATE TRIGGER file_erased AFTER DELETE ON files BEGIN
    INSERT OR IGNORE INTO stale_pages VALUES (old.id / {PAGE_FILES});
    INSERT OR IGNORE INTO released SELECT old.row WHERE old.row NOT NULL;
END;
INSERT INTO state VALUES (lower(hex(randomblob(8))), 0, 0, 0);
"""

_LOOK_1 = {
    "colour": {
        "palette": 125, "hues": 25, "zones": 81, "correlogram": 54, "colour borders": 27,
        "layout": 48, "layout spread": 48,
    },
    "texture": {
        "gabor": 24, "gabor balance": 24, "gabor ranks": 24, "gabor patchiness": 24,
        "gabor quarters": 96, "gabor layout": 64, "patterns": 118, "pattern kinds": 90,
        "colour patterns": 60, "co-occurrence": 20,
    },
    "shape": {
        "edge directions": 24, "edge strengths": 24, "edge turns": 30, "edge layout": 128,
        "outline layout": 128,
    },
    "wavelet": {"wavelet norms": 576},
}  # fmt: skip
_SETS_OF_VERSION_1 = {
    ("look", 1): {
        "title": "Colour, texture and shape",
        "groups": [
            [group, family, size]
            for family, groups in _LOOK_1.items()
            for group, size in groups.items()
        ],
        "prior_weights": {"colour": 0.24, "texture": 0.24, "shape": 0.24, "wavelet": 0.04},
    },
    ("subject", 3): {
        "title": "Recognise subjects",
        "groups": [["object", "object", 384], ["scene", "scene", 384]],
        "prior_weights": {"object": 1.0, "scene": 0.2},
    },
    ("words", 2): {
        "title": "Better results, and search by words",
        "groups": [["words", "words", 768]],
        "prior_weights": {"words": 1.6},
        "phrase_space": "siglip-base-patch16-224",
    },
}


def _describe_matrices(db: sqlite3.Connection) -> None:
    stored = db.execute("SELECT name, recipe, size, stem, count, checksums, stamp FROM matrices")
    matrices = stored.fetchall()
    db.execute("DROP TABLE matrices")
    db.execute("""
        CREATE TABLE matrices (
            name TEXT NOT NULL, recipe INTEGER NOT NULL,
            description TEXT NOT NULL,  -- JSON: enough to search the set without its code
            stem TEXT NOT NULL, count INTEGER NOT NULL, checksums TEXT NOT NULL,
            stamp TEXT NOT NULL,
            failed TEXT NOT NULL,       -- JSON: the rows whose features could not be computed
            PRIMARY KEY (name, recipe)
        )""")
    for name, recipe, size, *files in matrices:
        plain = {"title": name, "groups": [[name, name, size]], "prior_weights": {name: 1.0}}
        description = json.dumps(_SETS_OF_VERSION_1.get((name, recipe), plain))
        values = (name, recipe, description, *files)
        db.execute("INSERT INTO matrices VALUES (?, ?, ?, ?, ?, ?, ?, '[]')", values)


_DATES_AND_SHOTS = f"""
ALTER TABLE contents ADD COLUMN is_original INTEGER NOT NULL DEFAULT 1;  -- of `taken`
ALTER TABLE contents ADD COLUMN header_due INTEGER NOT NULL DEFAULT 1;
CREATE INDEX contents_header_due ON contents (row) WHERE header_due;
ALTER TABLE folders ADD COLUMN videos INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN evicted INTEGER NOT NULL DEFAULT 0;  -- online only, since it was read
ALTER TABLE files ADD COLUMN dated INTEGER;      -- from a sidecar, its name or its shot
ALTER TABLE files ADD COLUMN shot INTEGER;       -- the id of its shot's first file, unless alone
ALTER TABLE files ADD COLUMN place_key INTEGER;  -- hashes that the files of a shot may share
ALTER TABLE files ADD COLUMN time_key INTEGER;
CREATE INDEX files_by_shot ON files (shot) WHERE shot IS NOT NULL;
CREATE INDEX files_by_place_key ON files (place_key) WHERE place_key IS NOT NULL;
CREATE INDEX files_by_time_key ON files (time_key) WHERE time_key IS NOT NULL;
CREATE TABLE sidecars (
    folder INTEGER NOT NULL, photo BLOB NOT NULL, name BLOB NOT NULL,
    stamp INTEGER NOT NULL,
    due INTEGER NOT NULL DEFAULT 1,  -- 0 once it is read
    taken INTEGER, is_original INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (folder, photo, name)
) WITHOUT ROWID;
CREATE INDEX sidecars_by_name ON sidecars (folder, name);
CREATE INDEX sidecars_due ON sidecars (due) WHERE due;
CREATE TABLE unsettled (file INTEGER PRIMARY KEY);  -- whose `dated` and `shot` need working out
INSERT INTO unsettled SELECT id FROM files;
CREATE TRIGGER unsettle_added AFTER INSERT ON files BEGIN
    INSERT OR IGNORE INTO unsettled VALUES (new.id);
END;
CREATE TRIGGER unsettle_changed AFTER UPDATE OF folder, name, stamp, row, gone ON files
WHEN (new.folder, new.name, new.stamp, new.row IS NULL, new.gone)
    IS NOT (old.folder, old.name, old.stamp, old.row IS NULL, old.gone) BEGIN
    INSERT OR IGNORE INTO unsettled VALUES (new.id);
END;
CREATE TRIGGER unsettle_erased AFTER DELETE ON files WHEN old.shot NOT NULL BEGIN
    INSERT OR IGNORE INTO unsettled SELECT id FROM files WHERE shot = old.shot;
END;
CREATE TRIGGER unsettle_folder AFTER UPDATE OF root, path ON folders BEGIN
    INSERT OR IGNORE INTO unsettled SELECT id FROM files WHERE folder = new.id;
END;
CREATE TRIGGER header_changed AFTER UPDATE OF taken, is_original, camera, width, height ON contents
WHEN (new.taken, new.is_original, new.camera, new.width, new.height)
    IS NOT (old.taken, old.is_original, old.camera, old.width, old.height) BEGIN
    INSERT OR IGNORE INTO unsettled SELECT id FROM files WHERE row = new.row;
    INSERT OR IGNORE INTO stale_pages SELECT id / {PAGE_FILES} FROM files WHERE row = new.row;
END;
CREATE TRIGGER sidecar_removed AFTER DELETE ON sidecars BEGIN
    INSERT OR IGNORE INTO unsettled
        SELECT id FROM files WHERE (folder, name) = (old.folder, old.photo);
END;
CREATE TRIGGER folder_erased AFTER DELETE ON folders BEGIN
    DELETE FROM sidecars WHERE folder = old.id;
END;
"""


def _keep_raw_pairs(db: sqlite3.Connection) -> None:
    """So that the pairs which agree in name and time stay stacked until the next update."""
    query = """
        SELECT files.id, folder, files.name, taken
        FROM files JOIN contents USING (row) JOIN formats ON format = formats.id
        WHERE gone IS NULL AND taken NOT NULL AND (formats.name = 'raw') = ?"""

    def by_stem(raw: bool) -> Iterator[tuple[tuple[int, bytes, int], int]]:
        for id, folder, name, taken in db.execute(query, (raw,)):
            yield (folder, name.rpartition(b".")[0].lower(), taken), id

    if raws := dict(by_stem(raw=True)):
        pairs = [(id, raws[key]) for key, id in by_stem(raw=False) if key in raws]
        db.executemany("UPDATE files SET shot = ?1 WHERE id IN (?1, ?2)", pairs)


_TAGS_AND_BURSTS = """
ALTER TABLE contents ADD COLUMN rating INTEGER;
ALTER TABLE contents ADD COLUMN keywords TEXT;  -- JSON
ALTER TABLE sidecars ADD COLUMN rating INTEGER;
ALTER TABLE sidecars ADD COLUMN keywords TEXT;
ALTER TABLE files ADD COLUMN rated INTEGER;     -- these two: from its content and its sidecars
ALTER TABLE files ADD COLUMN tagged TEXT;
ALTER TABLE files ADD COLUMN follows INTEGER;   -- the id of the frame before it in a burst
CREATE INDEX files_by_rating ON files (rated) WHERE rated NOT NULL;
CREATE INDEX files_by_keywords ON files (tagged) WHERE tagged NOT NULL;
CREATE INDEX contents_by_time ON contents (taken) WHERE camera NOT NULL;
CREATE TRIGGER tags_changed AFTER UPDATE OF rating, keywords ON contents
WHEN (new.rating, new.keywords) IS NOT (old.rating, old.keywords) BEGIN
    INSERT OR IGNORE INTO unsettled SELECT id FROM files WHERE row = new.row;
END;
UPDATE contents SET header_due = 1;
UPDATE sidecars SET due = 1;
INSERT OR IGNORE INTO unsettled SELECT id FROM files;
"""

STEPS: dict[str, Step] = {
    "first tables": _FIRST_TABLES,
    "a matrix for each recipe, with its description": _describe_matrices,
    "the decoders that skipped a file": "ALTER TABLE unread ADD COLUMN decoders TEXT",
    "dates from sidecars and names, shots, videos and online-only files": _DATES_AND_SHOTS,
    "the first shots": _keep_raw_pairs,
    "ratings, keywords and bursts": _TAGS_AND_BURSTS,
}
