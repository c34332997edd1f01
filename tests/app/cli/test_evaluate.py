import csv
import io
import json
import shutil
from importlib.metadata import version

import pytest
from labelled import TINTS, labelled_folder
from pictures import album
from PIL import Image

from morelike.app.cli import main
from morelike.core import Collection
from morelike.core.evaluation import evaluate, pick_queries, read_labels

SMALL = ("--searches", "3", "--rounds", "1", "--page", "4")


@pytest.fixture
def folder(tmp_path):
    return labelled_folder(tmp_path / "photos", 6)


@pytest.fixture
def morelike(capsys):
    def run(*words):
        code = main(list(map(str, words)))
        return code, *capsys.readouterr()

    return run


def test_evaluate_prints_the_same_scores_in_every_form(morelike, folder, tmp_path):
    command = "evaluate", folder, "--methods", "prasad,wavelet", *SMALL
    code, table, _ = morelike(*command, "--out", tmp_path / "out")
    summary = json.loads(morelike(*command, "--json")[1])
    rows = list(csv.DictReader(io.StringIO(morelike(*command, "--csv")[1])))

    mean = summary["methods"]["wavelet"]["average_precision"][1]["mean"]
    last = [row for row in rows if (row["method"], row["round"]) == ("wavelet", "1")]
    assert code == 0
    assert mean == pytest.approx(sum(float(row["average_precision"]) for row in last) / 3)
    assert f"{mean:.3f} ±" in table
    assert "Lead on prasad" in table
    assert json.loads((tmp_path / "out/scores.json").read_text("utf-8")) == summary
    assert Image.open(tmp_path / "out/by-round.png").width > 500
    assert str(tmp_path) not in (tmp_path / "out/wavelet.round1.run").read_text("utf-8")


def test_evaluate_names_what_is_wrong(morelike, folder, tmp_path):
    (tmp_path / "labels.csv").write_text("photo,label\namber/000.jpg,a\nlost.jpg,b\n")
    for words, message in [
        (("--labels", tmp_path / "labels.csv"), "labels.csv, line 3"),
        (("--methods", "best"), "no method called 'best'"),
        (("--wrong", "10"), "from 0 to 1"),
        (("--out", folder / "plots"), "would be indexed as photos"),
        (("--labels", tmp_path / "searches.qrels", "--out", tmp_path), "would be overwritten"),
    ]:
        code, _, error = morelike("evaluate", folder, "--features", "look", *words)
        assert code == 1
        assert message in error


def test_reproduce_writes_every_table_and_plot(morelike, tmp_path):
    folder, out = labelled_folder(tmp_path / "photos", 23), tmp_path / "out"
    code, printed, _ = morelike("reproduce", folder, "--searches", "1", "--find", "3", "--out", out)
    assert code == 0
    for title in ("Table 1", "Table 2", "Figure 1", "Table 3: rounds to find 3", "wavelet paper"):
        assert title in printed
        assert title in (out / "report.md").read_text("utf-8")
    for fact in ("Morelike: ", str(folder), "69 photos", "look (recipe", "moss (23)", "Seed: 0"):
        assert fact in printed
        assert fact in (out / "report.md").read_text("utf-8")
    assert ",morelike,seed,collection," in (out / "wavelet-shares.csv").read_text("utf-8")
    assert {file.stem for file in out.glob("*.png")} == {"prasad-figure-1", "wavelet-shares"}


def test_replay_fails_once_the_rankings_differ(morelike, folder, tmp_path):
    file = tmp_path / "search.json"
    morelike("index", folder, "--features", "look")
    morelike("search", folder, "--like", "moss/100.jpg", "--fit-labels", "--export", file)
    assert morelike("replay", folder, file)[:2] == (0, "The search gave the same rankings.\n")
    (folder / "moss/101.jpg").unlink()
    morelike("index", folder, "--features", "look")
    code, printed, _ = morelike("replay", folder, file)
    assert code == 1
    assert "had 18 photos and now has 17" in printed


def test_every_output_says_how_it_was_made(morelike, folder, tmp_path):
    labels, out = tmp_path / "mine.csv", tmp_path / "out"
    rows = (f"{path.name},{path.parent.name},dull\n" for path in sorted(folder.glob("*/*")))
    labels.write_text("file,class,mood\n" + "".join(rows))
    options = "--labels", labels, "--features", "colour", "--seed", 71, "--wrong", 0.25
    command = "evaluate", folder, *options, *SMALL
    _, table, _ = morelike(*command, "--out", out)
    _, printed, told = morelike(*command, "--csv")

    assert (out / "scores.md").read_text("utf-8") == table
    assert (out / "scores.csv").read_text("utf-8-sig") == printed
    for text in (table, printed):
        for fact in (version("morelike"), "photos", "look (recipe", "colour", "mine.csv", "25%"):
            assert fact in text
    for text in (table, told):
        assert "labels from 'class'. Not used: 'mood'. 3 labels: amber (6)," in text
    summary = json.loads((out / "scores.json").read_text("utf-8"))
    row = next(csv.DictReader(io.StringIO(printed)))
    assert (summary["seed"], row["seed"], summary["photos"], row["photos"]) == (71, "71", 18, "18")
    assert summary["contents"] == row["contents"]
    assert (summary["morelike"], summary["folders"]) == (version("morelike"), [str(folder)])
    assert summary["methods"]["auto"]["features"] == ["colour"]
    assert summary["labels"][0]["sizes"] == {"amber": 6, "moss": 6, "sea blue": 6}


def test_a_subfolder_scores_as_it_does_alone(morelike, folder, tmp_path):
    command = "--methods", "prasad", *SMALL, "--csv"
    _, alone, _ = morelike("evaluate", folder, *command)
    inside = shutil.copytree(folder, tmp_path / "all" / folder.name)
    album(tmp_path / "all/others", 9, 500)
    morelike("index", tmp_path / "all", "--features", "look")
    known = {info.roots for info in Collection.recent()}

    _, printed, told = morelike("evaluate", inside, *command)
    assert printed == alone
    assert f"Measuring only {inside}" in told
    assert {info.roots for info in Collection.recent()} == known
    with Collection.open(inside) as part:
        labels = read_labels(part)
        made = evaluate(part, pick_queries(labels, 1), ["prasad"]).made
    assert (list(labels), made.photos, made.folders) == (list(TINTS), 18, [str(inside)])

    printed = morelike("reproduce", inside, "--searches", "1", "--out", tmp_path / "out")[1]
    assert f"({inside}): 18 photos" in printed
