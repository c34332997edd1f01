"""The tables of the saved work, as the migrations that make them."""

from ..migrations import Step

# In order, and never edited once released. The file's version is how many it has had.
MIGRATIONS: dict[str, Step] = {
    "searches and studies": """
        CREATE TABLE examples (
            id INTEGER PRIMARY KEY AUTOINCREMENT, identity TEXT NOT NULL UNIQUE, thumbnail BLOB
        );
        CREATE TABLE rounds (position INTEGER PRIMARY KEY, search TEXT NOT NULL);
        CREATE TABLE saved (name TEXT PRIMARY KEY, search TEXT NOT NULL);
        CREATE TABLE history (id INTEGER PRIMARY KEY, made TEXT NOT NULL, search TEXT NOT NULL);
        CREATE TABLE studies (
            id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, depth INTEGER NOT NULL,
            methods TEXT NOT NULL
        );
        CREATE TABLE study_queries (
            id INTEGER PRIMARY KEY, study INTEGER NOT NULL, name TEXT NOT NULL,
            search TEXT NOT NULL, runs TEXT NOT NULL, UNIQUE (study, name)
        );
        CREATE TABLE judgements (
            query INTEGER NOT NULL, photo TEXT NOT NULL, relevant INTEGER NOT NULL,
            PRIMARY KEY (query, photo)
        )
    """,
    "several windows, and erased photos": """
        CREATE TABLE under_way (      -- at most one row, about `rounds`
            id INTEGER PRIMARY KEY CHECK (id = 0),
            writer TEXT NOT NULL,     -- random: names the window that wrote them
            shown INTEGER NOT NULL,   -- the position of the round shown
            saved TEXT                -- the saved search that new marks go into
        );
        -- Set while the entry is another window's search under way.
        ALTER TABLE history ADD COLUMN writer TEXT;
        CREATE TABLE erased (         -- runs of file ids that must not be written again
            catalogue TEXT NOT NULL,  -- empty for ids of `examples`
            first INTEGER NOT NULL, last INTEGER NOT NULL
        )
    """,
    "how a study's runs were made": (
        "ALTER TABLE study_queries ADD COLUMN records TEXT NOT NULL DEFAULT '{}'"
    ),
    "the pictures that boxes are on": "ALTER TABLE examples ADD COLUMN whole BLOB",
    "what merged collections called their work": """
        CREATE TABLE merged (         -- for windows that were open on such a collection
            origin TEXT NOT NULL,     -- its id
            kind TEXT NOT NULL,       -- 'saved' for a search's name, 'query' for a query's id
            old NOT NULL, new NOT NULL,
            PRIMARY KEY (origin, kind, old)
        )
    """,
    "albums": """
        -- A row of `saved` is an album. It holds its search's likes and these, less its unlikes.
        CREATE TABLE album_photos (
            album TEXT NOT NULL,
            catalogue TEXT NOT NULL, file INTEGER NOT NULL,
            content INTEGER NOT NULL, -- the start of its fingerprint, which shows an edit
            belongs INTEGER NOT NULL, -- 0 if it was taken out or turned down
            photo TEXT NOT NULL,      -- JSON: a PhotoRef
            UNIQUE (album, catalogue, file)
        );
        -- Files of this catalogue from this id on came after the album. If null, all did.
        ALTER TABLE saved ADD COLUMN catalogue TEXT;
        ALTER TABLE saved ADD COLUMN first_new INTEGER
    """,
    "assessors, grades and topics": """
        ALTER TABLE studies ADD COLUMN assessor TEXT NOT NULL DEFAULT 'First assessor';
        ALTER TABLE studies ADD COLUMN uid TEXT NOT NULL DEFAULT '';  -- the same in its copies
        UPDATE studies SET uid = lower(hex(randomblob(8)));
        ALTER TABLE study_queries ADD COLUMN description TEXT NOT NULL DEFAULT '';
        ALTER TABLE judgements RENAME TO ungraded;
        CREATE TABLE judgements (
            query INTEGER NOT NULL, photo TEXT NOT NULL,
            relevant INTEGER NOT NULL,  -- a grade: 0, 1, or 2 for highly relevant
            assessor TEXT NOT NULL,     -- empty for the grade that settles a difference
            PRIMARY KEY (query, photo, assessor)
        );
        INSERT INTO judgements SELECT *, 'First assessor' FROM ungraded;
        DROP TABLE ungraded
    """,
}

# The columns that hold JSON, by table.
JSON_COLUMNS = {
    "examples": ("identity",),
    "rounds": ("search",),
    "saved": ("search",),
    "album_photos": ("photo",),
    "history": ("search",),
    "studies": ("methods",),
    "study_queries": ("search", "runs"),
}

SEARCH_TABLES = [table for table, columns in JSON_COLUMNS.items() if "search" in columns]

# The ids of the examples that any search names.
USED_EXAMPLES = """
    WITH searches AS (
        SELECT search FROM rounds UNION SELECT search FROM saved
        UNION SELECT search FROM history UNION SELECT search FROM study_queries
    )
    SELECT value FROM searches, json_each(search, '$.like')
    UNION SELECT value FROM searches, json_each(search, '$.unlike')
"""
