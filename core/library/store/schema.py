"""The catalogue's tables, as ordered migrations. A new catalogue is made by running them all.

To change the tables, add an entry to STEPS. A released step is never edited, and takes nothing
from code that may change. The columns that the digests name are never dropped or renamed.
"""

import json
import sqlite3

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


STEPS: dict[str, Step] = {
    "first tables": _FIRST_TABLES,
    "a matrix for each recipe, with its description": _describe_matrices,
    "the decoders that skipped a file": "ALTER TABLE unread ADD COLUMN decoders TEXT",
}
