import csv
import shutil
from urllib.parse import unquote

import pytest
from labelled import labelled_folder
from systems import peer

from morelike.core import Collection, MorelikeError
from morelike.core.evaluation.measures import holm, kappa
from morelike.core.evaluation.setups import Setup
from morelike.core.evaluation.studies import Studies
from morelike.core.evaluation.study_files import add_trec_run, read_study, take_study, write_study
from morelike.core.evaluation.study_reports import agreement_table, export_study, pair_table
from morelike.core.work import Search


@pytest.fixture
def homes(tmp_path):
    labelled_folder(tmp_path / "ours", 8)
    shutil.copytree(tmp_path / "ours", tmp_path / "theirs")
    with (
        Collection.open(tmp_path / "ours", private_home=tmp_path / "our home") as ours,
        Collection.open(tmp_path / "theirs", private_home=tmp_path / "their home") as theirs,
    ):
        ours.update(["look"]), theirs.update(["look"])
        studies = Studies(ours)
        studies.create("Tints", ["auto", "wavelet"], depth=9)
        studies.set_assessor("Tints", "first")
        for path in ours.paths()[::8]:
            studies.add_query("Tints", path.parent.name, Search((ours.photo(path),)), "Its tint")
        yield ours, theirs


def judge(collection, strict=False, to_settle=False):
    studies = Studies(collection)
    for case in studies.cases(studies.load("Tints"), to_settle):
        fits = case.photo.path.parent.name == case.query.name
        studies.judge(case, fits * (1 if strict else 1 + int(case.photo.path.stem[-1]) % 2))
    return studies.load("Tints")


def send(sender, receiver, file, assessor=""):
    write_study(sender, "Tints", file)
    take_study(receiver, read_study(receiver, file), assessor)
    return Studies(receiver).load("Tints")


def test_the_queries_needed_grow_with_the_tests(homes):
    # Six queries give 2 / 64 at best. Three tests triple that, so they need 3 * 2 / 128.
    ours, _ = homes
    assert "at least 6 queries" in pair_table(judge(ours)).notes[0]
    Studies(ours).add_method("Tints", Setup("prasad"))
    assert "at least 7 queries" in pair_table(judge(ours)).notes[0]


def test_kappa_and_holm_by_hand():
    assert kappa([1, 1, 0, 0], [1, 0, 0, 0]) == pytest.approx((0.75 - 0.5) / 0.5)
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_a_study_goes_to_a_colleague_and_back_and_differences_are_settled(homes, tmp_path):
    (ours, theirs), file = homes, tmp_path / "sent"
    judged = judge(ours)
    received = send(ours, theirs, file, "second")
    assert str(tmp_path) not in file.read_text()
    assert received.queries[0].description == "Its tint"
    assert received.waiting == sum(len(query.pool) for query in judged.queries)
    judge(theirs, strict=True)
    back = send(theirs, ours, file)
    high = sum(list(query.grades.values()).count(2) for query in judged.queries)
    ((one, other, _, differ, graded, binary),) = agreement_table(back).rows
    assert (one, other, int(differ), binary) == ("first", "second", high, "1.000")
    assert 0 < float(graded) < 1
    settled = judge(ours, to_settle=True)
    assert [q.grades for q in settled.queries] == [q.grades for q in judged.queries]
    assert not any(query.unsettled for query in settled.queries)


def test_ir_measures_agrees_with_every_score_of_ours_and_of_an_outside_run(homes, tmp_path):
    ir_measures = peer("ir_measures")
    ours, run = homes[0], tmp_path / "other.run"
    names = [ours.photo(path).relative.replace(" ", "%20") for path in ours.paths()[1::2]]
    queries = [query.name.replace(" ", "%20") for query in Studies(ours).load("Tints").queries]
    run.write_text(
        "".join(f"{q} Q0 {n} 0 {-at} other\n" for q in queries for at, n in enumerate(names))
    )
    add_trec_run(ours, "Tints", run)
    assert len(pair_table(judge(ours)).rows) == 3
    out = export_study(Studies(ours), "Tints", tmp_path)
    qrels = list(ir_measures.read_trec_qrels(str(out / "judgements.qrels")))
    theirs = {"precision": "P@9", "recall": "R@9", "average_precision": "AP", "ndcg": "nDCG@9"}
    theirs |= {"reciprocal_rank": "RR", "bpref": "Bpref"}
    rows = list(csv.DictReader((out / "scores.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 3 * len(queries)
    for row in rows:
        ranked = list(ir_measures.read_trec_run(str(out / f"{row['method']}.run")))
        for column, name in theirs.items():
            scores = ir_measures.iter_calc([ir_measures.parse_measure(name)], qrels, ranked)
            value = next(each.value for each in scores if unquote(each.query_id) == row["query"])
            assert float(row[column]) == pytest.approx(value), name
    assert "\\begin{tabular}" in (out / "report.tex").read_text()


@pytest.mark.parametrize("text", ["", "[]", '{"format": "morelike-study", "version": 1}'])
def test_another_file_is_refused(homes, tmp_path, text):
    (tmp_path / "sent").write_text(text)
    with pytest.raises(MorelikeError, match="sent"):
        read_study(homes[1], tmp_path / "sent")


def test_an_assessor_cannot_send_the_same_judgements_under_two_names(homes):
    judge(homes[0])
    with pytest.raises(MorelikeError, match='already carry the name "first"'):
        Studies(homes[0]).set_assessor("Tints", "other", rename=True)
