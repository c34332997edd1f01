import io
import json
import os
import shutil
import sys
from datetime import datetime

import pytest
from pictures import album, photo
from systems import ODD, ON_WINDOWS, TWO_LINES

from morelike.app.cli import main
from morelike.app.cli.desktop import exec_quoted
from morelike.core import Collection
from morelike.core.library.home import create_index
from morelike.core.library.store.writer import write_lock
from morelike.core.work import Search

RED, BLUE = (230, 20, 20), (20, 20, 230)


@pytest.fixture
def morelike(capfdbinary):
    """Run a command, check its exit code, and return the lines of its output and its notes."""

    def run(*words, code=0):
        try:
            actual = main([str(word) for word in words])
        except SystemExit as exit:
            actual = exit.code
        out, err = map(os.fsdecode, capfdbinary.readouterr())
        assert actual == code, err
        return out.splitlines(), err

    return run


def make_photos(root):
    album(root / "red", 4, tint=RED, taken=datetime(2020, 6, 30, 23))
    album(root / "blue", 4, 4, tint=BLUE, taken=datetime(2021, 1, 1))
    (root / "broken.jpg").touch()
    return root


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indexed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MORELIKE_HOME", str(folder / "home"))
        assert main(["index", str(make_photos(folder / "photos")), "--features", "look"]) == 0
    return folder


@pytest.fixture
def root(indexed, home):
    """Each test has its own copy of the index, but shares the photos."""
    shutil.copytree(indexed / "home", home)
    return indexed / "photos"


def parsed(result):
    return json.loads("".join(result[0]))


def folders_of(result):
    return [os.path.basename(os.path.dirname(line)) for line in result[0]]


def test_search_prints_the_best_first(morelike, root):
    query = "search", root, "--like", root / "red/000.jpg", "--unlike", "blue/004.jpg"
    assert folders_of(morelike(*query)) == ["red"] * 3 + ["blue"] * 3
    hits = parsed(morelike(*query, "--json"))
    assert [hit["path"] for hit in hits[:2]] == morelike(*query, "--top", 2)[0]
    assert morelike(*query, "--scores")[0][0] == f"{hits[0]['score']:.4f}\t{hits[0]['path']}"
    with Collection.open(root) as collection:
        results = collection.search(root / "red/000.jpg", root / "blue/004.jpg")
        assert [hit["score"] for hit in hits] == [hit.score for hit in results]


def test_parts_of_the_method_reach_the_round(morelike, root, tmp_path):
    outside = photo(tmp_path / "web.png", 50, tint=BLUE)
    options = ["--selector=delta-mean", "--ranker=nearest", "--features=colour", "--keep=10%"]
    query = "search", root, "--like", outside, "--unlike", "red/000.jpg", "--explain"
    query += "--like", "blue/004.jpg", "--unlike", "red/001.jpg"
    result = morelike(*query, "--method", "prasad", *options)
    assert folders_of(result)[:3] == ["blue"] * 3
    assert "Method prasad: selector delta-mean, ranker nearest.\nFamilies: colour 100%" in result[1]
    assert "relieff" in morelike(*query, "--fit-labels")[1].lower()


def test_filters(morelike, root):
    def found(*options, folder=root):
        return folders_of(morelike("search", folder, "--like", root / "red/000.jpg", *options))

    assert found("--in", "blue") == found(folder=root / "blue") == ["blue"] * 4
    assert found("--before", "2020-06") == found("--before", "2020") == ["red"] * 3
    assert (
        found("--after", "2021", "--type", "JPG,png", "--orientation", "landscape") == ["blue"] * 4
    )
    assert found("--orientation", "portrait") == found("--type", "raw") == []


def test_saved_search(morelike, root):
    with Collection.open(root) as collection:
        collection.work.save("Blues", Search(like=[collection.photo(root / "blue/004.jpg")]))
    assert folders_of(morelike("search", root, "--saved", "Blues", "--top", 3)) == ["blue"] * 3
    assert '"Blues"' in morelike("search", root, "--saved", "Reds", code=1)[1]


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ("", 1, "--like"),
        ("--like nothing.jpg", 1, "nothing.jpg"),
        ("--like red/000.jpg --unlike red/000.jpg", 1, "both"),
        ("--like red/000.jpg --selector best", 1, "delta-mean"),
        ("--like red/000.jpg --in green", 1, "no photos in"),
        ("--like red/000.jpg --after 2021 --before 2020", 1, "later"),
        ("--text bus", 1, "words"),
        ("--top -3", 2, "--top"),
        ("--keep nan", 2, "--keep"),
        ("--after 01/02/2020", 2, "2024-06-30"),
        ("--type doc", 2, "jpeg"),
        ("--lik a.jpg", 2, "--lik"),
    ],
)
def test_errors_take_one_line(morelike, root, options, code, cause):
    out, err = morelike("search", root, *options.split(), code=code)
    assert (out, err.count("\n")) == ([], 1)
    assert cause in err


@pytest.mark.parametrize("command", ["search", "status", "duplicates", "forget", "remove"])
def test_reading_makes_no_collection(morelike, command, tmp_path, home):
    assert "does not exist" in morelike(command, tmp_path / "Pictuers", code=1)[1]
    assert "morelike index" in morelike(command, tmp_path, code=1)[1]
    assert "empty" in morelike(command, "", code=1)[1]
    assert not home.exists()


def test_mistyped_command_opens_no_window(morelike):
    assert "Did you mean 'search'" in morelike("serch", code=1)[1]
    assert "Did you mean 'search'" in morelike("serch", "x", "--like", "a.jpg", code=1)[1]


def test_any_file_name(morelike, tmp_path):
    names = ["a.jpg", "日本.jpg", f"{ODD}.jpg", f"{TWO_LINES}.jpg"]
    root = tmp_path / ODD
    first, *others = (str(photo(root / name, seed)) for seed, name in enumerate(names))
    assert parsed(morelike("index", root, "--features", "look", "--json"))["photos"] == 4
    query = "search", root, "--like", first
    assert {hit["path"] for hit in parsed(morelike(*query, "--json"))} == set(others)
    assert set("\n".join(morelike(*query, "-0")[0]).split("\0")) == {*others, ""}
    assert set(morelike(*query)[0]) == {
        *others[:2],
        others[2] if ON_WINDOWS else json.dumps(others[2]),
    }
    assert parsed(morelike("status", root, "--json"))["roots"] == [str(root)]


def test_status_gives_reasons(morelike, root):
    assert f"Skipped     {root / 'broken.jpg'}: the file is empty" in morelike("status", root)[0]
    status = parsed(morelike("status", root, "--json"))
    assert (status["photos"], status["coverage"]) == (8, {"look": 8, "subject": 0})
    assert status["skipped"] == [{"path": str(root / "broken.jpg"), "reason": "the file is empty"}]
    assert morelike("status")[0] == ["photos", f"  {root}"]


def test_videos_are_said_not_to_be_searched(morelike, tmp_path):
    (tmp_path / "films").mkdir()
    (tmp_path / "films/clip.mp4").touch()
    assert "1 video not searched" in morelike("index", tmp_path / "films", "--features", "look")[1]
    assert "Videos      1, not searched" in morelike("status", tmp_path / "films")[0]


def test_index_and_duplicates(morelike, tmp_path):
    root = make_photos(tmp_path / "photos")
    larger = photo(root / "larger.png", 0, (360, 240), tint=RED)
    out, err = morelike("index", root, "--features", "look")
    assert out == ["9 photos: 9 new, 9 read."]
    assert "1 file skipped" in err
    assert morelike("duplicates", root)[0] == [str(larger), str(root / "red/000.jpg")]
    for subfolder in ("blue", "red"):
        assert parsed(morelike("duplicates", root / subfolder, "--json")) == []


def test_adding_relocating_and_deleting_folders(morelike, root, tmp_path):
    def index():
        return parsed(morelike("index", root, "--features", "look", "--json"))

    album(tmp_path / "card", 2, 20)
    morelike("add", root, tmp_path / "card")
    assert index()["photos"] == 10
    drive = shutil.move(tmp_path / "card", tmp_path / "drive")
    assert index()["offline"] == [str(tmp_path / "card")]
    assert "confirm-deleted" in morelike("status", tmp_path / "card")[1]
    morelike("relocate", tmp_path / "card", drive)
    assert [index()[key] for key in ("photos", "decoded", "offline")] == [10, 0, []]
    assert "No photo" in morelike("confirm-deleted", drive)[1]
    shutil.rmtree(drive)
    index()
    assert "Erased 2 photos" in morelike("confirm-deleted", drive)[1]
    morelike("remove", drive)
    assert parsed(morelike("status", "--json"))[0]["roots"] == [str(root)]


def test_forgetting_names_the_work_at_stake_first(morelike, root, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    with Collection.open(root) as collection:
        collection.work.save("Reds", Search(text="red"))
    err = morelike("forget", root, code=1)[1]
    assert "1 album" in err and "--yes" in err
    morelike("forget", root / "red", "--yes", code=1)
    monkeypatch.setattr("sys.stdin", Terminal("\ny\n"))
    morelike("forget", root, code=1)
    assert collection.index_folder.exists()
    morelike("forget", root)
    assert not collection.index_folder.exists()
    assert (root / "red/000.jpg").exists()


def test_busy_collection_can_be_read_but_not_indexed(morelike, root):
    with Collection.open(root) as collection, write_lock(collection.index_folder):
        morelike("index", root, "--features", "look", code=3)
        assert len(morelike("search", root, "--like", "red/000.jpg")[0]) == 7


def test_without_the_model(morelike, root, tmp_path, monkeypatch):
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path / "cache"))
    assert "88 MB" in morelike("index", root, "--no-download")[1]
    morelike("index", root, "--no-download", "--features", "subject", code=1)
    assert "model.safetensors" in morelike("index", root, "--subject-weights", root, code=1)[1]
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    told = morelike("index", root, "--features", "words", code=1)[1].splitlines()[0]
    assert "813 MB" in told and "seconds for each 1,000 photos" in told


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has desktop entries")
def test_desktop_entry(morelike, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    morelike("desktop-entry")
    entry = tmp_path / "applications/morelike.desktop"
    assert '" -P -m morelike.app.cli %F\n' in entry.read_text()
    assert "<svg" in (tmp_path / "icons/hicolor/scalable/apps/morelike.svg").read_text()
    morelike("desktop-entry", "--remove")
    assert not entry.exists()
    assert exec_quoted("/a b/$x%") == r'"/a b/\\$x%%"'


def test_a_subfolder_shares_its_parents_index_and_results_keep_to_it(morelike, root):
    assert "is part of" in morelike("index", root / "red", "--features", "look")[1]
    assert len(Collection.recent()) == 1
    with Collection.open(root) as photos:
        photos.work.save("Blue", Search([photos.photo(root / "blue/004.jpg")]))
    found, _ = morelike("search", root / "red", "--saved", "Blue")
    assert sorted(found) == sorted(map(str, (root / "red").iterdir()))


def test_results_from_other_roots_are_told_of(morelike, root, tmp_path, caplog):
    morelike("add", root, photo(tmp_path / "more/1.jpg").parent)
    assert (
        "all the folders"
        in morelike("search", tmp_path / "more", "--like", root / "red/000.jpg")[1]
    )
    morelike("add", root, root / "red")
    assert "already part" in caplog.text


def test_forget_takes_only_the_collection_that_is_named(morelike, root, home):
    create_index(home, root / "red")  # as 0.1.0 could leave them
    create_index(home, root / "blue")
    create_index(home, root / "blue")
    morelike("forget", root / "red", "--yes")
    assert "2 collections" in morelike("forget", root / "blue", "--yes", code=1)[1]
    morelike("forget", root, "--yes")
    assert [info.roots for info in Collection.recent()] == [(root / "blue",)] * 2


def test_evaluating_a_subfolder_measures_only_that_and_leaves_no_index(morelike, tmp_path):
    make_photos(tmp_path / "photos/part")
    album(tmp_path / "photos/other", 3, 20)
    Collection.open(tmp_path / "photos").close()
    out, err = morelike("evaluate", tmp_path / "photos/part", "--features", "look", "--json")
    assert "Measuring only" in err
    assert "red" in "".join(out)
    assert "other" not in "".join(out)
    assert len(Collection.recent()) == 1
