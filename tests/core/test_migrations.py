import sqlite3
from contextlib import closing

import pytest

from morelike.core.migrations import backups, migrate, version_of

FIRST = {
    "notes": """
        CREATE TABLE notes (text TEXT);  -- a comment; with a semicolon
        CREATE TABLE log (text TEXT);
        CREATE TRIGGER noted AFTER INSERT ON notes BEGIN INSERT INTO log VALUES (new.text); END;
        INSERT INTO notes VALUES ('a;b')
    """
}
SECOND = FIRST | {
    "stars": "ALTER TABLE notes ADD COLUMN stars INTEGER",
    "five stars": lambda db: db.execute("UPDATE notes SET stars = 5"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "notes.sqlite"


@pytest.fixture
def db(path):
    with closing(sqlite3.connect(path)) as db:
        assert migrate(db, path, FIRST) == 0
        yield db


def test_steps_run_once_in_order_after_a_backup(db, path):
    assert backups(path) == []
    assert [migrate(db, path, SECOND) for _ in range(2)] == [1, 3]
    assert db.execute("SELECT * FROM notes, log").fetchall() == [("a;b", 5, "a;b")]
    (backup,) = backups(path)
    with closing(sqlite3.connect(backup)) as old:
        assert (version_of(old), old.execute("SELECT * FROM notes").fetchall()) == (1, [("a;b",)])


def test_a_failing_step_undoes_them_all(db, path):
    with pytest.raises(sqlite3.OperationalError):
        migrate(db, path, SECOND | {"wrong": "DROP TABLE nothing_here"})
    assert (version_of(db), db.execute("SELECT * FROM notes").fetchall()) == (1, [("a;b",)])


def test_a_newer_file_is_left_alone(db, path):
    migrate(db, path, SECOND)
    before = path.read_bytes()
    assert migrate(db, path, FIRST) == 3
    assert path.read_bytes() == before
