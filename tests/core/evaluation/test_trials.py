import shutil
import threading
from dataclasses import replace

import pytest
from labelled import indexed, labelled_folder
from pictures import photo

from morelike.core import MorelikeError
from morelike.core.evaluation import Setup, User, evaluate, pick_queries, read_labels, reports
from morelike.core.evaluation.studies import Studies
from morelike.core.evaluation.trials import depth_for
from morelike.core.work import Search
from morelike.features.sets import SETS

SHORT = User(rounds=1, page=80)


@pytest.fixture
def own(tmp_path):
    with indexed(labelled_folder(tmp_path / "photos", 4)) as collection:
        yield collection


def test_two_methods_never_share_a_name_or_a_file(collection, labels, tmp_path):
    methods = [
        Setup("prasad", selector=lambda examples: examples.liked[0]),
        Setup("prasad", selector=lambda examples: -examples.liked[0]),
        Setup("prasad", name="a/b"),
        Setup("wavelet", name="A:B"),
    ]
    evaluation = evaluate(collection, pick_queries(labels, 1), methods, User(rounds=0))
    reports.write_trec(evaluation, collection, tmp_path)
    written = "prasad:selector=<lambda>"
    assert list(evaluation.trials) == [written, f"{written} (2)", "a/b", "A:B"]
    assert len({file.name.lower() for file in tmp_path.glob("*.run")}) == 4
    for twins in (["auto", "auto"], ["auto:name=x", "svm:name=x"]):
        with pytest.raises(MorelikeError, match=r"twice|have the name 'x'"):
            evaluate(collection, evaluation.queries, twins)


def test_reports_name_the_scorer_that_ran(collection, labels):
    def gap(examples):
        return examples.liked.min(axis=0) - examples.unliked.max(axis=0)

    evaluation = evaluate(
        collection, pick_queries(labels, 2), [Setup(selector=gap, name="mine")], SHORT
    )
    assert [row[-1] for row in reports.tables(evaluation)[0].rows] == ["contrast", "gap"]
    method = reports.as_json(evaluation, collection)["methods"]["mine"]
    assert method["scorers"] == [{"contrast": 2}, {"gap": 2}]
    header, *rows = reports.csv_rows(evaluation)
    assert [row[header.index("scorer")] for row in rows] == ["contrast", "gap"] * 2


def test_copies_count_as_one_photo(own):
    def scores():
        query = replace(first, label=read_labels(own)[first.label.name])
        evaluation = evaluate(own, [query], ["prasad"], SHORT)
        (trial,) = evaluation.trials["prasad"]
        return evaluation.queries[0].wanted, trial.rounds[0].verdicts

    (first,) = pick_queries(read_labels(own), 1)
    before = scores()
    for path in first.label.relevant():
        shutil.copy(path, path.with_stem(path.stem + " copy"))
    own.update(["look"])
    assert scores() == before


def test_lists_are_as_deep_as_the_labels_need():
    assert list(map(depth_for, (30, 2600, 10**6))) == [1000, 5200, 20_000]


def refused_everywhere(collection, studies, queries, method, message):
    search = Search((collection.photo(collection.paths()[0]),))
    for attempt in (
        lambda: evaluate(collection, queries, [method], SHORT),
        lambda: studies.add_method("S", method),
        lambda: studies.add_query(studies.create("T", [method]).name, "q", search),
    ):
        with pytest.raises(MorelikeError, match=message):
            attempt()
    assert list(studies.load("S").methods) == ["wavelet"]
    assert not studies.load("T").queries


@pytest.fixture
def begun(own):
    studies = Studies(own)
    studies.create("S", ["wavelet"])
    studies.add_query("S", "q", Search((own.photo(own.paths()[0]),)))
    return own, studies, pick_queries(read_labels(own), 1)


def test_a_named_set_that_is_absent_is_refused(begun):
    refused_everywhere(*begun, "auto:features=look+subject", "'subject' are not indexed yet")


def test_a_half_indexed_set_is_refused(begun):
    collection = begun[0]
    collection.update(["subject"])
    photo(collection.roots[0] / "moss/new.jpg", 999)
    collection.update(["look"])
    refused_everywhere(*begun, "auto", "'subject' cover 12 of 13 photos")
    assert evaluate(collection, begun[2], ["prasad"], SHORT).made.recipes == {
        "look": SETS["look"].recipe
    }


def test_an_outdated_set_is_refused(begun, monkeypatch):
    monkeypatch.setitem(SETS, "look", replace(SETS["look"], recipe=99))
    refused_everywhere(*begun, "prasad", "'look' are from another version")


def test_files_that_are_still_to_be_read_are_waited_for(begun):
    collection, cancel = begun[0], threading.Event()
    photo(collection.roots[0] / "moss/new.jpg", 999)
    collection.update(
        ["look"], cancel=cancel, progress=lambda at: at.stage == "look" and cancel.set()
    )
    refused_everywhere(*begun, "prasad", "1 file still to read")


def test_a_collection_that_changes_meanwhile_is_refused(begun):
    collection, _, queries = begun

    def add_photo():
        photo(collection.roots[0] / "moss/new.jpg", 999)
        collection.update(["look"])

    with pytest.raises(MorelikeError, match="changed while the methods ran"):
        evaluate(collection, queries, ["prasad"], SHORT, progress=add_photo)
