"""A folder belongs to one collection, however collections come to overlap."""

import json
import posixpath
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from indexes import fill, random_codes, stored_bytes
from pictures import album, photo
from systems import ON_WINE, links, not_on_windows

from morelike.core import Busy, Collection, Filter, MorelikeError, current_id
from morelike.core.evaluation.studies import Studies
from morelike.core.library import manifest
from morelike.core.library.home import create_index, editing, home_folder
from morelike.core.library.store.writer import write_lock, writing
from morelike.core.work import Search


@pytest.fixture
def base(tmp_path):
    return (tmp_path / "disk").resolve()


@pytest.fixture
def make():
    """Make a collection as 0.1.0 did, whatever it overlaps. Photo n is the file n.jpg."""
    made = []

    def make(root, names, saved=None):
        with editing(home_folder()):
            made.append(collection := Collection(create_index(home_folder(), root)))
        for name in names:
            (root / f"{name}.jpg").parent.mkdir(parents=True, exist_ok=True)
            (root / f"{name}.jpg").touch()
        fill(collection, {f"{name}.jpg": {"seed": int(str(name).split("/")[-1])} for name in names})
        if saved:
            collection.work.save(saved, Search([collection.photo(root / f"{names[0]}.jpg")]))
        return collection

    yield make
    for collection in made:
        collection.close()


def listed():
    return sorted(info.roots for info in Collection.recent())


def likes(collection):
    return {name: [p.path for p in s.like] for name, s in collection.work.saved().items()}


def assert_codes_are_their_own(collection, name="look"):
    matrix = collection.snapshot().matrices[name]
    for hit in collection.browse():
        seed = int(hit.path.stem)
        assert collection.thumbnail_bytes(hit.photo).endswith(b"photo %d." % seed)
        if hit.photo.row < matrix.count:
            assert matrix.rows[hit.photo.row].tobytes() == random_codes(seed, name)


def test_a_child_opens_its_parent_and_keeps_to_itself(make, base):
    parent = make(base, ["a/1", "a/2", "a/3", "b/4", "b/1"], saved="Cups")
    if not ON_WINE:
        (base.parent / "link").symlink_to(base / "a")
    with Collection.open(base / "a" if ON_WINE else base.parent / "link") as child:
        inside = [base / "a" / f"{n}.jpg" for n in (1, 2, 3)]
        assert (child.id, child.subfolder, child.paths()) == (parent.id, base / "a", inside)
        for listing in (child.browse(), child.overview(), child.search([base / "b/4.jpg"])):
            assert sorted(hit.path for hit in listing) == inside
        assert (child.folders(), child.duplicates()) == ({base / "a": 3}, [])
        assert len(child.browse(Filter(base / "b"))) == 2
        assert list(likes(child)) == ["Cups"]
        with pytest.raises(MorelikeError, match="only a part"):
            child.forget()
    assert listed() == [(base,)]


def test_a_missing_child_opens_only_if_it_has_photos(make, base):
    make(base, ["a/1", "2"])
    shutil.rmtree(base / "a")
    assert Collection.open(base / "a").paths() == [base / "a/1.jpg"]
    with pytest.raises(MorelikeError, match="does not exist"):
        Collection.open(base / "typo")


def test_a_parent_takes_in_the_collections_below_it(make, base):
    first, second = make(base / "a", [1, 2, 3], "Cups"), make(base / "x/b", [4, 1], "Cups")
    old_id = second.id
    with Collection.open(base) as parent:
        assert listed() == [(base,)]
        assert likes(parent) == {"Cups": [base / "a/1.jpg"], "Cups (b)": [base / "x/b/4.jpg"]}
        assert len(parent.paths()) == 5
        assert len(parent.snapshot().live) == 4
        assert_codes_are_their_own(parent)
        assert '"Cups (b)"' in "".join(parent.take_notices())
        assert first.id == second.id == parent.id == current_id(old_id)
    with pytest.raises(MorelikeError, match="Nothing was deleted"):
        second.forget()
    first.close()
    second.close()
    Collection.open(base).forget()
    assert not list((home_folder() / "collections").glob("[!.]*"))


@pytest.mark.parametrize("child", [".hidden/a", "@eaDir", "home/demo/Demo"])
def test_a_child_that_a_scan_passes_over_stays_apart(make, base, monkeypatch, child):
    monkeypatch.setenv("MORELIKE_HOME", str(base / "home"))
    inner = make(base / child, [1])
    outer = Collection.open(base)
    assert Collection.open(base / child).id == inner.id != outer.id
    outer.add_root(base / child)
    assert [set(roots) for roots in listed()] == [{base, base / child}]


def test_a_private_home_is_left_alone(make, base):
    make(base / "a", [1])
    private = Collection.open(base / "a", private_home=base / "private")
    assert Collection.open(base).id != private.id
    assert private.roots == (base / "a",)


@pytest.mark.parametrize("how", ["add", "add a child", "open both"])
@pytest.mark.parametrize("larger", ["Phone", "Pictures"])
def test_adding_another_collections_folder_merges_the_two(make, base, how, larger):
    phone = make(base / "Phone", [1, 2, 3][: 3 if larger == "Phone" else 1], "Dogs")
    make(base / "Pictures", ["x/4", "x/5"], "Cups")
    if how == "open both":
        Collection.open(base / "Phone", base / "Pictures")
    else:
        phone.add_root(base / "Pictures" / ("x" if how == "add a child" else ""))
    assert [set(roots) for roots in listed()] == [{base / "Phone", base / "Pictures"}]
    assert likes(phone) == {"Cups": [base / "Pictures/x/4.jpg"], "Dogs": [base / "Phone/1.jpg"]}
    assert_codes_are_their_own(phone)


def test_roots_within_one_collection_never_nest(make, base):
    collection = make(base / "a", ["x/1"], "Cups")
    before = collection.photo(base / "a/x/1.jpg")
    collection.add_root(base / "a/x")
    assert collection.roots == (base / "a",)
    collection.add_root(base)
    assert (collection.roots, collection.photo(base / "a/x/1.jpg")) == ((base,), before)
    with pytest.raises(MorelikeError, match="only a part"):
        collection.remove_root(base / "a")


@pytest.mark.parametrize("onto", ["", "Trips"])
def test_relocating_onto_another_collection_keeps_work_and_filters(make, base, onto):
    old, new = make(base / "Old", ["x/1", "x/2"]), base / "New" / onto
    liked = old.photo(base / "Old/x/1.jpg")
    old.work.save("Cups", Search([liked], where=Filter(base / "Old/x")))
    shutil.move(base / "Old", new)
    make(base / "New", [posixpath.join(onto, name) for name in ("x/1", "x/2", "3")], "Dogs")
    old.move_root(base / "Old", new)
    assert listed() == [(base / "New",)]
    assert old.paths() == [new / "3.jpg", new / "x/1.jpg", new / "x/2.jpg"]
    assert likes(old) == {"Cups": [new / "x/1.jpg"], "Dogs": [new / "x/1.jpg"]}
    assert old.work.saved()["Cups"].where.folder == new / "x"


@links
def test_a_link_left_at_the_old_place_is_the_same_folder(make, base):
    old = make(base / "Old", [1], "Cups")
    (base / "Old").rename(base / "New")
    (base / "Old").symlink_to(base / "New")
    assert Collection.open(base / "New").id == Collection.open(base / "Old").id == old.id
    old.move_root(base / "Old", base / "New")
    assert likes(old) == {"Cups": [base / "New/1.jpg"]}


@pytest.mark.parametrize("opened", ["", "a"])
def test_twins_and_nested_collections_of_earlier_versions_are_merged(make, base, opened):
    make(base / "a", [1, 9], "Child")
    (base / "a/9.jpg").unlink()
    make(base, ["a/1", "2"], "Same")
    make(base, ["a/1", "2", "3"], "Same")
    collection = Collection.open(base / opened)
    collection.subfolder = None
    assert listed() == [(base,)]
    assert collection.paths() == [base / "2.jpg", base / "3.jpg", base / "a/1.jpg"]
    assert likes(collection) == {"Child": [base / "a/1.jpg"], "Same": [base / "a/1.jpg"]}


def test_all_kinds_of_saved_work_are_kept(make, base):
    both = make(base / "a", [1, 2, 3, 4]), make(base / "b", [5, 6, 7])
    for collection in both:
        one, two, three = (hit.photo for hit in collection.browse(order="folder")[:3])
        collection.work.remember(Search([two]))
        collection.work.save_current([Search([one]), Search([one], [three])])
        studies = Studies(collection)
        studies.create("Study", ["auto"], depth=2)
        studies.add_query("Study", "Query", Search([one]))
        for number, case in enumerate(studies.cases(studies.load("Study"))):
            studies.judge(case, bool(number))

    def verdicts(collection, name):
        studies = Studies(collection)
        cases = studies.cases(studies.load(name))
        return {case.photo.path: case.query.verdicts[case.key] for case in cases}

    def marks(search):
        return [[each.path.stem for each in side] for side in (search.like, search.unlike)]

    before = [verdicts(collection, "Study") for collection in both]
    merged = Collection.open(base)
    assert [verdicts(merged, name) for name in ("Study", "Study (b)")] == before
    assert marks(merged.work.current()[-1]) == [["1"], ["3"]]
    history = sorted(marks(search) for _, search in merged.work.history())
    assert history == [[["2"], []], [["5"], ["7"]], [["6"], []]]


def test_a_window_on_the_collection_that_is_taken_in_goes_on_saving(make, base):
    make(base / "a", [1, 2, 3])
    window = make(base / "b", [4, 5])
    four, five = (hit.photo for hit in window.browse(order="folder"))
    window.work.save_current([Search([four])])
    merged = Collection.open(base)
    assert [each.path for each in merged.work.current()[-1].like] == [four.path]
    window.work.save_current([Search([four, five])])
    window.work.save("Later", Search([five]))
    assert [each.path for each in merged.work.current()[-1].like] == [four.path, five.path]
    assert likes(merged) == {"Later": [five.path]}
    assert len(window.search([four])) == 4


@pytest.mark.parametrize("has_set", ["a", "b"])
def test_a_set_that_only_one_had_is_not_computed_again(make, base, has_set):
    both = {"a": make(base / "a", [1, 2, 3]), "b": make(base / "b", [4, 5])}
    paths, index = both[has_set].paths(), both[has_set].index_folder
    with writing(index) as writer:
        for path in paths:
            writer.matrix("words").append(random_codes(int(path.stem), "words"))
        writer.commit()
    manifest.save(index, replace(manifest.load(index), features=("look", "words")))
    merged = Collection.open(base)
    assert "words" in merged.features
    assert merged.status().coverage["words"] == len(paths)
    for name in ("look", "words"):
        assert_codes_are_their_own(merged, name)


def test_a_merge_waits_for_a_running_writer(make, base):
    first, second = make(base / "a", [1, 2], "Cups"), make(base / "b", [3], "Dogs")
    with write_lock(second.index_folder):
        with pytest.raises(Busy):
            first.add_root(base / "b")
        assert listed() == [(base / "a",), (base / "b",)]
        parent = Collection.open(base)
        assert "will be merged" in "".join(parent.take_notices())
        with pytest.raises(Busy):
            parent.update(["look"])
    assert list(likes(Collection.open(base / "b"))) == ["Cups", "Dogs"]


def test_a_newer_versions_collection_is_left_alone(make, base):
    file = make(base / "a", [1]).index_folder / manifest.FILE
    file.write_text(json.dumps(json.loads(file.read_text()) | {"version": 99}))
    Collection.open(base)
    assert listed() == [(base,), (base / "a",)]


# It dies at the nth of the steps that reach the disk.
KILLED = """
import os, sqlite3, sys
from morelike.core import Collection

def step():
    global left
    left -= 1
    if left < 0:
        os._exit(9)

def connect(*arguments, connect=sqlite3.connect, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(lambda statement: statement == "COMMIT" and step())
    return db

import morelike.core.work.merge
for left in map(int, sys.stdin):
    if not (child := os.fork()):
        sqlite3.connect = connect
        sys.addaudithook(lambda event, _: event == "os.rename" and step())
        Collection.open(sys.argv[1])
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@not_on_windows("cannot fork, and a new process for each step would take minutes")
def test_a_merge_survives_a_kill_at_every_step(make, base, home, tmp_path):
    make(base / "a", [1, 2, 3], "Cups").close()
    make(base / "b", [4, 1], "Cups").close()
    shutil.copytree(home, tmp_path / "before")
    command = [sys.executable, "-c", KILLED, base]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for steps in count():
            shutil.rmtree(home)
            shutil.copytree(tmp_path / "before", home)
            print(steps, file=run.stdin, flush=True)
            code = int(run.stdout.readline())
            with Collection.open(base) as merged:
                assert listed() == [(base,)]
                assert sorted(likes(merged).values()) == [[base / "a/1.jpg"], [base / "b/4.jpg"]]
                assert len(merged.paths()) == 5
                assert_codes_are_their_own(merged)
            assert len(list(home.rglob("*.sqlite"))) == 2
            if code != 9:
                break
    assert code == 0
    assert steps > 8


def test_roots_of_one_name_keep_their_labels_and_numbers_are_not_reused(make, base):
    collection = make(base / "a/Photos", [1])
    for folder in ("b/Photos", "Photos (2)", "c/Photos"):
        (base / folder).mkdir(parents=True)
    collection.add_root(base / "b/Photos")
    collection.add_root(base / "Photos (2)")
    labels = {root: collection.relative_name(root) for root in collection.roots}
    assert len(set(labels.values())) == 3
    collection.remove_root(base / "a/Photos")
    assert all(collection.relative_name(root) == labels[root] for root in collection.roots)
    collection.remove_root(base / "Photos (2)")
    collection.add_root(base / "c/Photos")
    assert list(manifest.load(collection.index_folder).roots) == [2, 4]


def test_removing_a_root_that_was_merged_in_leaves_none_of_it(make, base, home):
    collection = make(base / "a", [1, 2])
    make(base / "b", ["private/3"])
    collection.add_root(base / "b")
    collection.remove_root(base / "b")
    everything = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"photo 1." in stored_bytes(collection)
    assert b"private" not in everything
    assert b"photo 3." not in everything


def indexed(folder, count, first_seed):
    album(folder, count, first_seed)
    collection = Collection.open(folder)
    collection.update(["look"])
    return collection


def test_after_a_merge_nothing_is_decoded_and_offline_photos_stay(base, tmp_path):
    with indexed(base / "a", 4, 0), indexed(base / "b", 3, 4) as second:
        second.work.save("Cups", Search([second.photo(base / "b/004.jpg")]))
    (base / "b").rename(tmp_path / "b")
    with Collection.open(base) as merged:
        assert merged.update(["look"]).decoded == 0
        assert (merged.status().photos, merged.status().offline) == (7, [base / "b"])
        (tmp_path / "b").rename(base / "renamed")
        photo(base / "renamed/004.jpg", 99)
        merged.move_root(base / "b", base / "renamed")
        assert merged.update(["look"], verify=True).decoded == 1
        assert (merged.roots, merged.status().offline) == ((base,), [])
        assert likes(merged) == {"Cups": [base / "renamed/004.jpg"]}
        with Collection.open(base, private_home=tmp_path / "fresh") as fresh:
            fresh.update(["look"])
            scores = [[h.score for h in c.search([base / "a/000.jpg"])] for c in (merged, fresh)]
        assert np.array_equal(*scores)


@links
def test_a_linked_folder_belongs_to_the_collection_that_follows_the_link(make, base):
    album(base / "Drive/x", 2, 10)
    (base / "Pictures").mkdir()
    (base / "Pictures/link").symlink_to(base / "Drive")
    with indexed(base / "Pictures", 2, 0) as pictures:
        inner = Collection.open(base / "Drive/x")
        assert (inner.id, inner.subfolder) == (pictures.id, base / "Pictures/link/x")
        make(base / "Drive", ["y/1"], "Cups")
        assert list(likes(Collection.open(base / "Drive"))) == ["Cups"]
        assert pictures.update(["look"]).decoded == 0
        assert (len(listed()), len(pictures.paths()), pictures.status().offline) == (1, 4, [])


def test_results_from_before_a_merge_say_so(make, base):
    make(base / "a", [1, 2, 3])
    earlier = make(base / "b", [4, 5]).browse()
    Collection.open(base)
    with pytest.raises(MorelikeError, match="merged with another"):
        list(earlier)


def test_a_parent_is_not_taken_for_another_drive_if_the_childs_photos_all_changed(base):
    indexed(base / "a", 1, 0).close()
    photo(base / "a/000.jpg", 98)
    photo(base / "b/001.jpg", 99)
    with Collection.open(base) as parent:
        assert parent.update(["look"]).decoded == 2
        assert (parent.status().photos, parent.status().offline) == (2, [])


def test_a_new_file_stacks_with_one_that_a_parent_took_in(base):
    photo(base / "a/IMG_1.jpg", 1)
    indexed(base / "a", 0, 0).close()
    with Collection.open(base) as parent:
        parent.update(["look"])
        photo(base / "a/IMG_1.png", 1)
        photo(base / "a/IMG_1-edited.jpg", 1, size=(240, 160))
        parent.update(["look"])
        assert [len(hit.stack) for hit in parent.browse(stacked=True)] == [2]


def test_judging_goes_on_in_the_right_study_through_two_merges(make, base):
    both = make(base / "x/a", [1, 2, 3, 4]), make(base / "x/b", [5, 6, 7])
    make(base / "c", range(10, 20))
    for collection in both:
        studies = Studies(collection)
        studies.create("Study", ["auto"], depth=2)
        studies.add_query("Study", "Query", Search([collection.browse()[0].photo]))
    first, second = studies.cases(studies.load("Study"))
    Collection.open(base / "x")
    studies.judge(first, True)
    Collection.open(base)
    studies.judge(second, False)
    ours = studies.cases(studies.load("Study (b)"))
    verdicts = {case.photo.path: case.query.verdicts[case.key] for case in ours}
    assert verdicts == {first.photo.path: True, second.photo.path: False}
    studies.remove_queries([first.query])
    assert studies.load("Study (b)").queries == []
    assert [query.verdicts for query in studies.load("Study").queries] == [{}]
