import csv

import pytest
from labelled import indexed, labelled_folder
from pictures import photo
from systems import peer

from morelike.core import MorelikeError
from morelike.core.evaluation import read_labels
from morelike.core.evaluation.studies import Studies
from morelike.core.evaluation.study import Study, StudyQuery
from morelike.core.evaluation.study_reports import export_study, method_table, query_table
from morelike.core.work import Search


@pytest.fixture
def collection(tmp_path):
    with indexed(labelled_folder(tmp_path / "photos", 8)) as collection:
        yield collection


@pytest.fixture
def studies(collection):
    studies = Studies(collection)
    studies.create("Tints", ["auto", "wavelet"], depth=5)
    for path in collection.paths()[::8]:
        studies.add_query("Tints", path.parent.name, Search((collection.photo(path),)))
    return studies


def judge_all(studies):
    for case in studies.cases(studies.load("Tints")):
        studies.judge(case, case.photo.path.parent.name == case.query.name)


def test_the_report_by_hand():
    runs = {"a": ["x", "y"], "b": ["z", "x"]}
    queries = [StudyQuery(1, "q", runs, {"me": {"x": 1, "z": 1}})]
    study = Study(1, "s", 2, dict.fromkeys(runs), queries, [], "me", "")
    assert method_table(study).rows == [
        ["a", "0.500", "0.500", "0.500", "0.500", "0.613", "1.000", "0.500", "1"],
        ["b", *["1.000"] * 7, "0"],
    ]
    assert query_table(study).rows == [["q", "0.500", "1.000"]]


def test_a_pool_holds_each_method_s_best_once(collection, studies):
    study = studies.load("Tints")
    pooled = [case.photo for case in studies.cases(study) if case.query.name == "amber"]
    first = collection.paths()[0]
    best = {hit.photo for m in study.methods for hit in collection.search(first, method=m, limit=5)}
    assert sorted(pooled, key=str) == sorted(best, key=str)
    assert any(query.pool[:5] not in query.runs.values() for query in study.queries)


def test_judgements_follow_moved_photos_and_count_for_a_method_added_later(collection, studies):
    judge_all(studies)
    root = collection.roots[0]
    for path in collection.paths():
        path.rename(path.with_stem(path.stem + " renamed"))
    collection.update(["look"])
    collection.close()
    with indexed(root) as reopened:
        studies = Studies(reopened)
        studies.add_method("Tints", "auto:ranker=auto")
        first, _, added = method_table(studies.load("Tints")).rows
        assert added[1:] == first[1:]
        assert added[-1] == "0"


def test_the_export_gives_the_same_scores_in_ir_measures_and_reads_back(
    collection, studies, tmp_path
):
    ir_measures = peer("ir_measures")
    judge_all(studies)
    folder = export_study(studies, "Tints", tmp_path)
    assert export_study(studies, "Tints", tmp_path).name == "Tints 2"
    measures = [ir_measures.P @ 5, ir_measures.R @ 5, ir_measures.AP]
    for method, precision, recall, _, average, *_ in method_table(studies.load("Tints")).rows:
        qrels = ir_measures.read_trec_qrels(str(folder / "judgements.qrels"))
        run = ir_measures.read_trec_run(str(folder / f"{method}.run"))
        theirs = ir_measures.calc_aggregate(measures, qrels, run)
        assert [f"{theirs[each]:.3f}" for each in measures] == [precision, recall, average]
    for name in ("judgements.qrels", "judgements.csv"):
        found = read_labels(collection, folder / name)["sea blue"].relevant()
        assert {path.parent.name for path in found} == {"sea blue"}


def test_names_are_unique_and_deleting_leaves_nothing(collection, studies):
    with pytest.raises(MorelikeError, match="already a study"):
        studies.create("Tints", ["auto"])
    with pytest.raises(MorelikeError, match="already has a query"):
        studies.add_query("Tints", "amber", Search())
    judge_all(studies)
    studies.delete("Tints")
    assert collection.work.at_stake() == []


def test_a_half_judged_study_tells_nothing_of_its_methods(studies, tmp_path):
    first, *_ = cases = studies.cases(studies.load("Tints"))
    studies.judge(first, True)
    study = studies.load("Tints")
    assert study.waiting == len(cases) - 1
    for table in (method_table, query_table):
        with pytest.raises(MorelikeError, match="still to judge"):
            table(study)
    folder = export_study(studies, "Tints", tmp_path)
    written = {file.name for file in folder.iterdir()}
    assert written == {"judgements.qrels", "judgements.csv", "assessors.csv", "report.md"}
    assert "Precision" not in (folder / "report.md").read_text()


def test_a_photo_that_has_left_does_not_hold_back_the_scores(collection, studies):
    studies.cases(studies.load("Tints"))[0].photo.path.unlink()
    collection.update(["look"])
    judge_all(studies)
    assert any(row[-1] != "0" for row in method_table(studies.load("Tints")).rows)


def test_the_export_says_how_each_run_was_made(collection, studies, tmp_path):
    photo(collection.roots[0] / "moss/new.jpg", 999)
    collection.update(["look"])
    studies.add_method("Tints", "prasad:name=later")
    judge_all(studies)
    folder = export_study(studies, "Tints", tmp_path)
    with (folder / "scores.csv").open(encoding="utf-8-sig") as file:
        made = {(row["method"], row["scorer"], row["photos"]) for row in csv.DictReader(file)}
    assert made == {
        ("auto", "auto", "24"),
        ("wavelet", "contrast", "24"),
        ("later", "contrast", "25"),
    }
    report = (folder / "report.md").read_text()
    assert "changed between the methods' runs for: amber, moss, sea blue" in report
    assert "look (recipe " in report
