import pytest
from systems import peer

from morelike.core.evaluation import User, evaluate, labels_from, pick_queries
from morelike.core.evaluation.reports import write_trec
from morelike.core.evaluation.tables import Table
from morelike.core.output_files import csv_lines


def test_ir_measures_gives_our_numbers_from_our_trec_files(collection, tmp_path):
    ir_measures = peer("ir_measures")
    measures = ir_measures.P @ 15, ir_measures.R @ 15, ir_measures.AP, ir_measures.Judged @ 15
    partial = labels_from({path: path.parent.name for path in collection.paths()[::2]})
    user = User(rounds=2, page=5, wrong=0.2)
    evaluation = evaluate(collection, pick_queries(partial, 4), ["auto", "prasad:keep=0.1"], user)
    write_trec(evaluation, collection, tmp_path)
    qrels = list(ir_measures.read_trec_qrels(str(tmp_path / "searches.qrels")))
    for method, stem in (("auto", "auto"), ("prasad:keep=0.1", "prasad_keep=0.1")):
        for round_ in range(3):
            run = ir_measures.read_trec_run(str(tmp_path / f"{stem}.round{round_}.run"))
            theirs = ir_measures.calc_aggregate(measures, qrels, run)
            precision, recall, average, unjudged = (
                evaluation.by_round(method, score)[round_].mean
                for score in ("precision", "recall", "average_precision", "unjudged")
            )
            ours = dict(zip(measures, (precision, recall, average, 1 - unjudged), strict=True))
            assert ours == pytest.approx(theirs)


def test_names_stay_text_in_tables():
    assert "".join(csv_lines([["=1+1", -0.5]])) == "'=1+1,-0.5\n"
    assert str(Table("T", ["a"], [["x|y"]])).endswith("| a    |\n| ---- |\n| x\\|y |")
