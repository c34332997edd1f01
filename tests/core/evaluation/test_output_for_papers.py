from pathlib import Path

import numpy as np
from labelled import indexed, labelled_folder

from morelike.core.evaluation import Setup, User, evaluate, pick_queries, read_labels
from morelike.core.evaluation.reports import facts, write_all
from morelike.core.evaluation.tables import Table


def test_a_table_is_safe_latex_and_plain_numbers():
    table = Table("Scores", ["Method", "AP"], [["a_b & 5%", "0.500 ±0.020"]])
    assert r"a\_b \& 5\%" in table.latex()
    assert table.plain_rows()[1][0] == "a_b & 5%"
    assert [float(cell) for cell in table.plain_rows()[1][1:]] == [0.5, 0.02]


def test_plots_come_as_vectors_and_each_method_names_its_own_features(tmp_path):
    with indexed(labelled_folder(tmp_path / "photos", 8)) as photos:
        paths = photos.paths()
        photos.add_features("mine", paths, np.random.default_rng(0).random((len(paths), 8)))
        methods = ["auto", Setup(features=("mine",), name="ours")]
        result = evaluate(photos, pick_queries(read_labels(photos), 3), methods, User(rounds=1))
        write_all(result, photos, tmp_path)
    assert "auto on look;" in facts(result)["Methods"]
    assert Path(tmp_path, "precision-recall.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in Path(tmp_path, "by-round.svg").read_text()
    assert "% Morelike: " in Path(tmp_path, "scores.tex").read_text()
