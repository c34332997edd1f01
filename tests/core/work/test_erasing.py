"""Nothing of a removed folder stays in the index folder, and nothing else is lost with it."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from pictures import photo

from morelike.core import Busy, Collection, Filter, MorelikeError, Picture
from morelike.core.evaluation.studies import Studies
from morelike.core.library.store import erase
from morelike.core.library.store.writer import write_lock
from morelike.core.work import Search, UnderWay

BOX = (0, 0, 0.5, 0.5)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    base = tmp_path_factory.mktemp("erasing")
    for n in range(3):
        photo(base / f"Family/{n}.jpg", n)
        photo(base / f"Secret/secret-trip/secret-{n}.jpg", 10 + n)
    with Collection.open(base / "Family", base / "Secret", private_home=base / "home") as photos:
        photos.update(["look"])
    return base


@pytest.fixture
def photos(template, tmp_path):
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    with Collection.open(template / "Family") as photos:
        for name in ("Family", "Secret"):
            photos.move_root(template / name, tmp_path / name)
        photos.update(["look"])
        yield photos


class Traces:
    """Work of every kind on the secret photos, and the bytes that would give them away."""

    def __init__(self, photos, base):
        work, self.folder = photos.work, photos.index_folder
        self.family = [photos.photo(path) for path in sorted(base.glob("Family/*"))]
        self.secret = secret = [photos.photo(path) for path in sorted(base.glob("Secret/*/*"))]
        crops = [
            Picture.read(secret[0].path, BOX, "a corner"),
            replace(Picture.read(secret[1].path, BOX, "Part of secret-1.jpg"), source=None),
        ]
        self.pasted = Picture.read(photo(base / "web.jpg", 77).read_bytes())
        self.search = Search(
            (self.family[0], secret[0], *crops, self.pasted),
            (secret[1],),
            where=Filter(secret[0].path.parent, orientation="landscape"),
        )
        self.left = Search((self.family[0], self.pasted), where=Filter(orientation="landscape"))
        work.save("Mixed", self.search)
        work.save("Only", Search(secret[2:]))
        work.save_current([Search(secret[:1]), self.search, self.search])
        work.remember(Search(secret[1:]))
        self.studies = studies = Studies(photos)
        studies.create("Trial", ["auto"])
        studies.add_query("Trial", "Family", Search(self.family[:1]))
        studies.add_query("Trial", "Other", Search(secret[:1]))
        self.cases = studies.cases(studies.load("Trial"))
        for case in self.cases:
            studies.judge(case, True)
        for name in ("work.version-1", "work.damaged-1", ".morelike-0a.part"):
            shutil.copy(self.folder / "work.sqlite", self.folder / name)
        thumbnails = [*map(photos.thumbnail_bytes, secret), *(crop.thumbnail for crop in crops)]
        self.needles = [b"secret-", *(each[-60:-10] for each in thumbnails)]
        assert all(each in (self.folder / "work.sqlite").read_bytes() for each in self.needles)

    def found_in(self, pattern="*"):
        files = [path for path in self.folder.rglob(pattern) if path.is_file()]
        return [f.name for f in files if any(each in f.read_bytes() for each in self.needles)]


@pytest.fixture
def traces(photos, tmp_path):
    return Traces(photos, tmp_path)


def remove(photos, base, how):
    if how == "removed":
        photos.remove_root(base / "Secret")
        return
    shutil.rmtree(base / ("Secret" if how == "offline" else "Secret/secret-trip"))
    if how != "offline":
        photo(base / "Secret/stays.jpg", 50)
        shutil.copy(base / "Family/2.jpg", base / "Secret")  # shows that it is the same drive
    photos.update(["look"])
    photos.confirm_deleted(base / "Secret")


@pytest.mark.parametrize("how", ["removed", "offline", "deleted"])
def test_no_trace_stays_and_the_rest_of_the_work_does(photos, traces, tmp_path, how):
    assert photos.work.lost_with(tmp_path / "Secret", only_missing=True) == []
    assert photos.work.lost_with(tmp_path / "Secret") == [
        "4 marks in the search under way",
        "4 marks in the album “Mixed”",
        "1 mark in the album “Only”",
        "2 marks in the history",
        "1 mark in studies' queries",
        "8 judgements",
        "the folder filter of 2 searches",
    ]
    remove(photos, tmp_path, how)
    if how == "removed":
        traces.needles.append(b"Secret")
    assert traces.found_in() == []
    assert photos.work.saved() == {"Mixed": traces.left}
    assert (photos.work.current()[-1], photos.work.history()) == (traces.left, [])
    (query,) = traces.studies.load("Trial").queries
    assert sorted(query.verdicts) == sorted(query.pool) and len(query.pool) == 2


@pytest.mark.parametrize("how", ["removed", "offline"])
def test_a_program_that_still_holds_them_cannot_write_them_back(photos, traces, tmp_path, how):
    with Collection.open(tmp_path / "Family") as window:
        held = window.work.saved()["Mixed"]
        remove(photos, tmp_path, how)
        window.work.writer(UnderWay()).save(UnderWay([held.marked(traces.secret[2], True)]))
        window.work.save("Again", held)
        window.work.remember(held)
        for case in traces.cases:
            Studies(window).judge(case, False)
    assert traces.found_in() == []
    assert photos.work.saved()["Again"] == traces.left
    assert list(traces.studies.load("Trial").queries[0].verdicts.values()) == [False, False]


def test_a_mark_goes_on_with_a_copy_or_a_photo_that_was_moved_out(photos, traces, tmp_path):
    copy = shutil.copy(traces.secret[2].path, tmp_path / "Family/copy.jpg")
    moved = traces.secret[1].path.rename(tmp_path / "Family/moved.jpg")
    photos.update(["look"])
    photos.remove_root(tmp_path / "Secret")
    saved = photos.work.saved()
    assert (saved["Only"].like[0].path, saved["Mixed"].unlike[0].path) == (copy, moved)
    assert b"secret-trip" not in (photos.index_folder / "work.sqlite").read_bytes()
    assert len(traces.studies.load("Trial").queries[0].verdicts) == 4


def test_work_that_came_with_a_merge_is_erased_too(photos, tmp_path, home):
    file = photo(tmp_path / "Phone/secret-call.jpg", 60)
    with Collection.open(file.parent) as phone:
        phone.update(["look"])
        example = phone.photo(file)
        search = Search([example, replace(Picture.read(file, BOX), source=example.ref)])
        phone.work.save_current([search])
        photos.add_root(file.parent)
        held = phone.work.examples_now(search.like)
        photos.remove_root(file.parent)
        phone.work.save("Again", Search(held))
    files = [each for each in home.rglob("*") if each.is_file()]
    assert not [each for each in files if b"secret-call" in each.read_bytes()]


def test_no_name_stays_in_the_spare_room_of_the_catalogues_pages(photos, tmp_path):
    dice, folder = random.Random(0), tmp_path / "Family"
    for _ in range(5):  # names that arrive out of order split the pages
        for _ in range(900):
            suffix = "secret-" if dice.random() < 0.3 else ""
            shutil.copy(folder / "0.jpg", folder / f"{dice.random()}{suffix}x.jpg")
        photos.update(["look"])
    for path in folder.glob("*secret-*"):
        path.unlink()
    photos.update(["look"])
    photos.confirm_deleted(folder)
    assert b"secret-x" not in (photos.index_folder / "catalogue.sqlite").read_bytes()
    assert photos.update(["look"], verify=True).decoded == 0


def test_a_refused_removal_erases_nothing(photos, traces, tmp_path):
    with pytest.raises(MorelikeError, match="only a part"):
        photos.remove_root(tmp_path / "Secret/secret-trip")
    with write_lock(photos.index_folder), pytest.raises(Busy):
        photos.remove_root(tmp_path / "Secret")
    assert photos.work.saved()["Mixed"] == traces.search


@pytest.mark.parametrize("step", ["store.erase.erase_folders", "home.edit_manifest"])
def test_a_killed_removal_leaves_none_in_the_saved_work(photos, traces, tmp_path, step):
    script = (
        "import os, sys, morelike.core as core\n"
        "photos = core.Collection.open(sys.argv[1])\n"
        f"core.library.{step} = lambda *_, **__: os._exit(9)\n"
        "photos.remove_root(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "Secret"]).returncode == 9
    assert traces.found_in("work.*") == []
    photos.update(["look"])
    again = Search([photos.photo(traces.secret[0].path)])  # the root is still there
    photos.work.save("Again", again)
    assert photos.work.saved()["Again"] == again
    photos.remove_root(tmp_path / "Secret")
    assert traces.found_in() == []


def test_time_alone_erases_no_mark_but_confirming_then_does(photos, traces, tmp_path, monkeypatch):
    monkeypatch.setattr(erase, "KEEP_GONE_SECONDS", -10)
    thumbnail = photos.thumbnail_bytes(traces.secret[2])
    traces.secret[2].path.unlink()
    photos.update(["look"])
    assert photos.work.saved()["Only"].like == (Picture(thumbnail, "secret-2.jpg"),)
    photos.confirm_deleted(tmp_path / "Family")
    assert "Only" in photos.work.saved()
    photos.confirm_deleted(tmp_path / "Secret/secret-trip")
    traces.needles = [b"secret-2", thumbnail[-60:-10]]
    assert traces.found_in() == []
    assert photos.work.saved() == {"Mixed": traces.search}


@pytest.mark.parametrize("what", ["search", "history", "study"])
def test_deleted_work_stays_in_no_backup(photos, what):
    work, search = photos.work, Search(text="private words")
    if what == "search":
        work.save("Mine", search)
    elif what == "history":
        work.remember(search)
    else:
        Studies(photos).create("private words", ["auto"])
    path = photos.index_folder / "work.sqlite"
    for suffix in (".version-1", ".damaged-2"):
        with closing(sqlite3.connect(path)) as db:
            db.execute("VACUUM INTO ?", (str(path.with_suffix(suffix)),))
    if what == "search":
        work.delete("Mine")
    elif what == "history":
        work.clear_history()
    else:
        Studies(photos).delete("private words")
    assert not [f for f in path.parent.glob("work*") if b"private words" in f.read_bytes()]
