import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from indexes import fill, ranking, stored_bytes
from pictures import album
from systems import limits

from morelike.core import Busy, Collection
from morelike.core.library.store import catalogue
from morelike.core.library.store.schema import STEPS
from morelike.core.library.store.writer import write_lock

NEW_COLUMN = "ALTER TABLE contents ADD COLUMN lens TEXT"


@pytest.fixture
def older(photos, root, monkeypatch):
    """The ranking in an index that a later Morelike, with one more migration, is about to open."""
    before = ranking(photos, root / "a/000.jpg")
    photos.close()
    monkeypatch.setitem(STEPS, "lenses", NEW_COLUMN)
    return before


def version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("table", ["state", "folders", "contents", "files", "unread", "pages"])
def test_a_new_column_decodes_nothing_and_keeps_offline_photos(older, root, table):
    STEPS["lenses"] = f"ALTER TABLE {table} ADD COLUMN lens TEXT"
    shutil.rmtree(root)
    with Collection.open(root) as photos:
        assert ranking(photos, root / "a/000.jpg") == older
        assert photos.update(["look"], verify=True).decoded == 0
        assert ranking(photos, root / "a/000.jpg") == older
        (backup,) = photos.index_folder.glob("catalogue.version-*")
        assert version(backup) + 1 == version(photos.index_folder / catalogue.FILE) == len(STEPS)


def test_a_migrated_catalogue_takes_new_and_skipped_files(older, root):
    STEPS["lenses"] = ";".join(
        f"ALTER TABLE {table} ADD COLUMN lens TEXT"
        for table in ("contents", "files", "unread", "pages", "matrices", "segments", "formats")
    )
    album(root / "c", 1, first_seed=30)
    (root / "odd.jpg").write_text("no picture")
    with Collection.open(root) as photos:
        report = photos.update(["look"])
        assert (report.decoded, report.skipped) == (1, 1)
        assert photos.update(["look"], verify=True).decoded == 0


def test_migrating_does_not_seal_damage_that_left_the_stamp_alone(older, photos, root):
    path = photos.index_folder / catalogue.FILE
    path.write_bytes(damaged := path.read_bytes().replace(b"005.jpg", b"005.jpf"))
    catalogue.trust(photos.index_folder)
    with Collection.open(root) as reopened:
        assert reopened.paths() == []
    assert [kept.read_bytes() for kept in path.parent.glob("*.damaged-*")] == [damaged]


def test_an_older_index_waits_for_the_writer_that_holds_it(older, photos, root):
    with write_lock(photos.index_folder):
        waiting = Collection.open(root)
        with pytest.raises(Busy, match="needs upgrading"):
            waiting.paths()
        assert version(photos.index_folder / catalogue.FILE) == len(STEPS) - 1
    assert ranking(waiting, root / "a/000.jpg") == older


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        pytest.param(
            "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (20_000, 20_000))",
            "Cannot write the index",
            marks=limits,
        ),
        ("catalogue.seal = lambda db: os._exit(print('killed', flush=True) or 9)", "killed"),
    ],
)
def test_a_full_disk_or_a_kill_during_a_migration_loses_nothing(older, photos, root, fault, said):
    script = f"""
import os, sys
from morelike.core import Collection, MorelikeError
from morelike.core.library.store import catalogue, schema
schema.STEPS["lenses"] = {NEW_COLUMN!r}
{fault}
photos = Collection.open(sys.argv[1])
try:
    photos.paths()
except MorelikeError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script, root], capture_output=True, text=True)
    assert done.stdout.startswith(said), done.stderr
    assert version(photos.index_folder / catalogue.FILE) == len(STEPS) - 1
    with Collection.open(root) as reopened:
        assert ranking(reopened, root / "a/000.jpg") == older


def test_erasing_photos_deletes_the_copies_that_name_them(older, photos, root):
    shutil.rmtree(root / "b")
    photos.update(["look"])
    (backup,) = photos.index_folder.glob("catalogue.version-*")
    shutil.copy(backup, backup.with_suffix(".damaged-1"))
    photos.confirm_deleted(root / "b")
    assert b"005.jpg" not in stored_bytes(photos)


def test_a_manifest_keeps_fields_that_it_does_not_know(photos, tmp_path):
    path = photos.index_folder / "collection.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"colour": ["teal"]}))
    (tmp_path / "more").mkdir()
    photos.add_root(tmp_path / "more")
    fields = json.loads(path.read_text())
    assert (fields["colour"], len(fields["roots"])) == (["teal"], 2)


def test_a_home_may_have_any_name(root, tmp_path):
    name = "a#b %41 é" + ("?mode=ro" if os.name == "posix" else "")
    with Collection.open(root, private_home=tmp_path / name) as photos:
        fill(photos, {"one.jpg": {}})
        assert photos.paths() == [root / "one.jpg"]


def test_sqlite_gets_no_host_for_a_windows_share():
    assert catalogue.sqlite_uri(PureWindowsPath(r"\\nas\my home\c")) == "file:////nas/my%20home/c"
    assert catalogue.sqlite_uri(PureWindowsPath(r"C:\home\c")) == "file:///C:/home/c"
