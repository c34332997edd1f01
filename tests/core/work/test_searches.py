import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest
from pictures import album, photo

from morelike.core import Collection, Filter, MorelikeError, NewerIndex, Picture
from morelike.core.selection import FixedScores
from morelike.core.work import Search, Work, history, schema, settings


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    album(folder / "photos" / "trip", 5)
    with Collection.open(folder / "photos", private_home=folder / "home") as collection:
        collection.update(["look"])
    return folder


@pytest.fixture
def collection(template, tmp_path):
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    with Collection.open(template / "photos") as collection:
        collection.move_root(template / "photos", tmp_path / "photos")
        collection.update(["look"])
        yield collection


@pytest.fixture
def photos(collection):
    return [collection.photo(path) for path in collection.paths()]


def stored_examples(work):
    with work.transaction() as connection:
        return connection.execute("SELECT count(*) FROM examples").fetchone()[0]


def test_marking_is_pure_and_keeps_order():
    a, b, c = (Picture(b"", name) for name in "abc")
    empty = Search()
    search = empty.with_marks([(a, True), (b, False), (c, True)])
    assert empty.is_empty and not search.is_empty
    assert search.marked(a, True) == search
    assert search.marked(b, True).like == (a, c, b)
    assert search.marked(a, None) == Search(like=[c], unlike=[b])
    assert [search.mark_of(b), search.mark_of(c), empty.mark_of(a)] == [False, True, None]


def test_every_part_of_a_search_comes_back(collection, photos, tmp_path):
    pasted = Picture.read(photo(tmp_path / "web.png", 9), box=(0, 0, 0.5, 0.5))
    where = Filter(tmp_path / "photos/trip", date(2020, 1, 2), None, "square", frozenset(["raw"]))
    fitted = FixedScores("relieff", ("a", "b"), (0.5, 1.0))
    search = Search(
        (photos[1], pasted), (photos[0],), text=("red bus",), unlike_text=("'; --",),
        method="prasad", features=("colour",), selector=fitted, ranker="ratio", keep=0.3,
        where=where, cutoff=7, round=2,
    )  # fmt: skip
    collection.work.save(" Trip ", search)
    collection.work.save_current([Search(like=photos[:1]), search])
    collection.close()
    assert collection.work.saved() == {"Trip": search}
    assert collection.work.current() == [Search(like=photos[:1]), search]


def test_saved_search_finds_photos_added_later(collection, photos):
    collection.work.save("mine", Search(like=photos[:1]))
    later = photo(collection.roots[0] / "later.jpg", 0, size=(150, 100))
    collection.update(["look"])
    assert collection.work.saved()["mine"].run(collection)[0].path == later


def test_marks_follow_moves_edits_and_relocation(collection, photos, tmp_path):
    trip = Filter(collection.roots[0] / "trip")
    collection.work.save("mine", Search(like=photos[:2], where=trip))
    photos[0].path.rename(photos[0].path.with_name("renamed.jpg"))
    photo(photos[1].path, 99)
    collection.update(["look"])
    collection.move_root(tmp_path / "photos", shutil.move(tmp_path / "photos", tmp_path / "moved"))
    search = collection.work.saved()["mine"]
    assert [each.path for each in search.like] == [
        tmp_path / "moved/trip/renamed.jpg",
        tmp_path / "moved/trip/001.jpg",
    ]
    assert search.where.folder == tmp_path / "moved/trip"


def test_deleted_example_stays_as_a_picture_until_it_returns(collection, photos, tmp_path):
    work, thumbnail = collection.work, collection.thumbnail_bytes(photos[0])
    work.save_current([Search(like=photos[:1])])
    away = photos[0].path.rename(tmp_path / "trash.jpg")
    collection.update(["look"])
    (search,) = work.current()
    assert search.like == (Picture(thumbnail, "000.jpg"),)
    assert len(search.run(collection)) == 4
    work.save_current([search.marked(photos[1], False)])
    away.rename(photos[0].path)
    collection.update(["look"])
    assert work.current()[0].like[0].path == photos[0].path


def test_one_more_mark_writes_two_rows(collection):
    marks = [Picture(bytes(100), str(number)) for number in range(1001)]
    rounds = [Search(like=marks[:count]) for count in range(100, 1001, 100)]
    work = collection.work
    work.save_current(rounds)
    statements = []
    with work.transaction() as connection:
        connection.set_trace_callback(statements.append)
        before = connection.total_changes
    rounds[-1] = rounds[-1].marked(marks[-1], False)
    work.save_current(rounds)
    assert connection.total_changes - before == 2
    assert len(statements) < 10
    assert work.current() == rounds


def test_names(collection, photos):
    work = collection.work
    for name in ("b", "A"):
        work.save(name, Search(like=photos[:1]))
    with pytest.raises(MorelikeError, match="already"):
        work.rename("b", "A")
    with pytest.raises(MorelikeError, match="needs a name"):
        work.save(" ", Search())
    work.rename("b", "C")
    assert list(work.saved()) == ["A", "C"]
    work.delete("A")
    assert list(work.saved()) == ["C"]


def test_history_is_bounded_and_clearing_it_erases_its_pictures(collection, photos, monkeypatch):
    monkeypatch.setattr(history, "SIMPLE_SEARCHES_KEPT", 2)
    work = collection.work
    private = Search(like=[Picture(b"something private" * 500, "pasted")])
    searches = [Search(like=[each]) for each in photos]
    work.save("kept", searches[0])
    for search in (*searches, private, searches[4], Search()):
        work.remember(search)
    assert [search for _, search in work.history()] == [searches[4], private, searches[3]]
    assert work.at_stake() == ["1 album", "3 searches in the history"]
    work.clear_history()
    assert (work.history(), stored_examples(work)) == ([], 1)
    assert b"something private" not in (collection.index_folder / "work.sqlite").read_bytes()


def test_another_programs_tidying_loses_no_mark(collection, photos):
    first = Search(like=photos[:2])
    collection.work.save_current([first])
    with closing(Work(collection)) as other:
        other.current()
        other.save_current([])
        assert stored_examples(other) == 0
    rounds = [first, first.marked(photos[2], False)]
    collection.work.save_current(rounds)
    assert collection.work.current() == rounds


def test_two_processes_save_at_once(collection, photos):
    script = (
        "import sys\nfrom morelike.core import Collection\nfrom morelike.core.work import Search\n"
        "photos = Collection.open(sys.argv[1])\n"
        "for n in range(15):\n"
        "    example = photos.photo(photos.paths()[n % 5])\n"
        "    photos.work.save(f'{sys.argv[2]}{n}', Search(like=[example]))"
    )
    command = [sys.executable, "-c", script, collection.roots[0]]
    writers = [subprocess.Popen([*command, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    saved = collection.work.saved()
    assert saved == {f"{w}{n}": Search(like=[photos[n % 5]]) for w in "ab" for n in range(15)}


def test_failed_save_changes_nothing(collection, photos):
    good = Search(like=photos[:1])
    collection.work.save_current([good])
    more = good.marked(photos[1], True)
    with pytest.raises(MorelikeError, match="function"):
        collection.work.save_current([more, replace(good, selector=print)])
    assert collection.work.current() == [good]
    collection.work.save_current([more])
    assert collection.work.current() == [more]


def test_migration_follows_a_backup_and_a_newer_file_is_refused(collection, photos, monkeypatch):
    path = collection.index_folder / "work.sqlite"
    collection.work.save("mine", Search(like=photos[:1]))
    collection.close()
    with monkeypatch.context() as later:
        later.setitem(schema.MIGRATIONS, "notes", "ALTER TABLE saved ADD COLUMN note TEXT")
        assert list(collection.work.saved()) == ["mine"]
        collection.close()
    copy = path.with_suffix(f".version-{len(schema.MIGRATIONS)}")
    with closing(sqlite3.connect(copy)) as backup:
        assert len(backup.execute("SELECT * FROM saved").fetchone()) == 4
    before = path.read_bytes()
    with pytest.raises(NewerIndex):
        collection.work.save_current([])
    assert path.read_bytes() == before


def test_a_stored_search_outlives_new_fields_and_changed_meanings(collection, photos, monkeypatch):
    work = collection.work
    work.save("mine", Search(like=photos[:1], keep=0.5, where=Filter(orientation="square")))
    with work.transaction() as connection:  # as if these fields had been added since
        connection.execute(
            "UPDATE saved SET search = json_remove(search, '$.version', '$.round', '$.where.after')"
        )
    with monkeypatch.context() as later:
        later.setitem(settings.MIGRATIONS, "halve", lambda old: old | {"keep": old["keep"] / 2})
        later.setitem(settings.MIGRATIONS, "add", lambda old: old | {"keep": old["keep"] + 0.5})
        expected = Search(like=photos[:1], keep=0.75, where=Filter(orientation="square"))
        assert work.saved() == {"mine": expected}
        work.save("mine", expected)
        assert work.saved() == {"mine": expected}
    with pytest.raises(MorelikeError, match="newer Morelike"):
        work.saved()


def test_a_file_that_is_no_database_is_kept_and_work_goes_on(collection, photos):
    path = collection.index_folder / "work.sqlite"
    path.write_bytes(noise := b"not a database" * 100)
    assert collection.work.current() == []
    assert "work.damaged-1" in collection.work.repair_notice
    assert path.with_suffix(".damaged-1").read_bytes() == noise
    collection.work.save("new", Search(like=photos[:1]))
    assert list(collection.work.saved()) == ["new"]


@pytest.mark.parametrize("damage", ["a zeroed page", "a garbled search", "a lost end"])
def test_damage_costs_only_what_it_hit(collection, photos, damage):
    searches = {f"{n:03}": Search(like=photos[:2], text=f"<{n:03}>" + " " * 900) for n in range(60)}
    for name, search in searches.items():
        collection.work.save(name, search)
    collection.close()
    path = collection.index_folder / "work.sqlite"
    data = bytearray(path.read_bytes())
    at = data.index(b"<030>")
    if damage == "a zeroed page":
        data[at - at % 4096 : at - at % 4096 + 4096] = bytes(4096)
    elif damage == "a garbled search":
        data[at] = ord('"')
    else:
        del data[-4096:]
    path.write_bytes(data)
    rescued = collection.work.saved()
    assert 56 <= len(rescued) < 60
    assert rescued == {name: searches[name] for name in rescued}
    assert path.with_suffix(".damaged-1").read_bytes() == data


def test_a_locked_file_is_not_taken_for_a_damaged_one(collection, photos, monkeypatch):
    collection.work.save("mine", Search(like=photos[:1]))
    collection.close()
    monkeypatch.setattr("morelike.core.work.repair.WAIT_SECONDS", 0)
    with closing(sqlite3.connect(collection.index_folder / "work.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(MorelikeError, match="locked"):
            collection.work.saved()
    assert (list(collection.work.saved()), collection.work.repair_notice) == (["mine"], "")


def test_the_history_pushes_out_only_what_one_click_makes_again(collection, photos, monkeypatch):
    monkeypatch.setattr(history, "SIMPLE_SEARCHES_KEPT", 1)
    kept = [Search(photos[:2]), Search([Picture(b"x", "pasted")]), Search(photos[:1], text="a")]
    for search in (*kept, Search(text="b"), *(Search([each]) for each in photos)):
        collection.work.remember(search)
    assert [s for _, s in collection.work.history()] == [Search(photos[-1:]), *kept[::-1]]


def test_killed_processes_that_mark_in_turn_leave_both_their_searches(collection, photos):
    script = (
        "import sys\nfrom morelike.core import Collection\nfrom morelike.core.work import Search\n"
        "photos, search = Collection.open(sys.argv[1]), Search()\n"
        "photos.work.current()\n"
        "for line in sys.stdin:\n"
        "    search = search.marked(photos.photo(line.strip()), True)\n"
        "    photos.work.save_current([search])\n"
        "    print(flush=True)"
    )
    command, pipe = [sys.executable, "-c", script, collection.roots[0]], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as first,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as second,
    ):
        for process, each in zip([first, second] * 2, photos[:4], strict=True):
            print(each.path, file=process.stdin, flush=True)
            process.stdout.readline()
        first.kill()
        second.kill()
    assert collection.work.current() == [Search(photos[1:4:2])]
    assert [search for _, search in collection.work.history()] == [Search(photos[0:4:2])]


def test_reading_needs_no_write_lock_and_holds_up_no_save(collection, photos, monkeypatch):
    work, search = collection.work, Search(photos[:2])
    work.save("mine", search)
    work.remember(search)
    with closing(sqlite3.connect(collection.index_folder / "work.sqlite", timeout=0)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert (work.saved(), work.current(), len(work.at_stake())) == ({"mine": search}, [], 2)
        other.rollback()
        whereabouts, looks = collection.whereabouts, []

        def while_photos_are_looked_up():
            other.execute("BEGIN EXCLUSIVE")  # fails if the file is locked in any way
            other.rollback()
            with ThreadPoolExecutor() as thread:
                looks.append(thread.submit(work.saved_names).result(60))
            return whereabouts()

        monkeypatch.setattr(collection, "whereabouts", while_photos_are_looked_up)
        assert work.history()[0][1] == work.saved()["mine"] == search
    assert looks == [["mine"]] * 2


def test_a_filter_follows_its_folder_even_if_stored_by_an_older_version(collection, photos):
    root, work = collection.roots[0], collection.work
    work.save("mine", Search(photos[:1], where=Filter(root / "trip")))
    with work.transaction() as connection:
        connection.execute("UPDATE saved SET search = json_remove(search, '$.landmarks')")
    collection.close()
    collection.update(["look"])
    (root / "2020").mkdir()
    (root / "trip").rename(root / "2020/Italy")
    (root / "2020/Italy/004.jpg").rename(root / "stray.jpg")
    collection.update(["look"])
    collection.close()
    search = collection.work.saved()["mine"]
    assert search.where.folder == root / "2020/Italy"
    assert len(search.run(collection)) == 3


def test_a_rebuilt_catalogue_finds_a_photo_that_was_edited_and_then_moved(collection, photos):
    collection.work.save("mine", Search(photos[:1]))
    photo(photos[0].path, 99)
    collection.update(["look"])
    moved = photos[0].path.rename(collection.roots[0] / "moved.jpg")
    (collection.index_folder / "catalogue.sqlite").unlink()
    collection.update(["look"])
    assert collection.work.saved()["mine"].like[0].path == moved
