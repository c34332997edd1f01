import json
import shutil
from base64 import b64encode

import pytest
from labelled import indexed, labelled_folder
from pictures import photo

from morelike.core import Filter, MorelikeError, Picture
from morelike.core.evaluation import export_search, fit_relieff, read_labels, replay_search
from morelike.core.work import Search


@pytest.fixture
def exported(tmp_path):
    """A collection of its own, and the file of a search of two rounds."""
    folder, file = labelled_folder(tmp_path / "photos", 5), tmp_path / "search.json"
    with indexed(folder) as collection:
        first, second, *_, last = map(collection.photo, collection.paths())
        pasted = Picture.read(photo(tmp_path / "outside.jpg", 999))
        fitted = fit_relieff(collection, read_labels(collection))
        narrow = {"method": "wavelet", "selector": fitted, "where": Filter(folder / "moss")}
        rounds = [Search((first,)), Search((first, second, pasted), (last,), **narrow)]
        export_search(collection, rounds, file)
        yield collection, folder, file


def test_a_search_replays_on_a_copy_of_the_photos_elsewhere(exported, tmp_path):
    _, folder, file = exported
    assert str(tmp_path) not in file.read_text()
    with indexed(shutil.copytree(folder, tmp_path / "elsewhere")) as copy:
        replay = replay_search(copy, file)
        assert (replay.same, replay.changes) == (True, [])
        assert {hit.path.parent.name for hit in replay.rounds[1].run(copy)} == {"moss"}


def test_a_moved_example_is_followed(exported):
    collection, folder, file = exported
    (folder / "amber/000.jpg").rename(folder / "amber/first.jpg")
    collection.update(["look"])
    replay = replay_search(collection, file)
    assert replay.same
    assert replay.changes == ["The example amber/000.jpg is now amber/first.jpg."]


def test_what_has_changed_is_named(exported):
    collection, folder, file = exported
    (folder / "amber/001.jpg").unlink()
    photo(folder / "sea blue/204.jpg", 777)
    collection.update(["look"])
    replay = replay_search(collection, file)
    assert not replay.same
    assert replay.changes[:3] == [
        "The collection had 15 photos and now has 14.",
        "The example amber/001.jpg is gone, and was left out.",
        "The example sea blue/204.jpg was edited or replaced.",
    ]
    assert replay.changes[3].startswith("Round 0: the order differs")


def test_other_files_are_refused(exported):
    collection, _, file = exported
    good = json.loads(file.read_text())
    for content, message in [
        ("[1, 2", "not a search"),
        ("[]", "not a search"),
        (json.dumps(good | {"rounds": [{"like": 3}]}), "not a search"),
        (json.dumps(good | {"version": 2}), "newer"),
    ]:
        file.write_text(content)
        with pytest.raises(MorelikeError, match=message):
            replay_search(collection, file)


def test_boxes_travel_and_are_saved_with_their_pictures(exported, tmp_path):
    collection, _, file = exported
    indexed_box = collection.boxed(collection.photo(collection.paths()[0]), (0, 0, 0.5, 0.5))
    outside_box = Picture.read(tmp_path / "outside.jpg", (0.25, 0.5, 1, 1))
    search = Search([indexed_box], [outside_box], follow="whole")
    export_search(collection, [search], file)
    assert replay_search(collection, file).rounds == [search]
    assert b64encode(indexed_box.whole) not in file.read_bytes()  # only what was in the box
    collection.work.save("boxes", search)
    collection.close()
    assert collection.work.saved() == {"boxes": search}
