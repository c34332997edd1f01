import json

import pytest
from labelled import labelled_folder
from PIL import Image

from morelike.app.cli import main


@pytest.fixture
def folder(tmp_path):
    folder = str(labelled_folder(tmp_path / "photos", 4))
    assert main(["index", folder, "--features", "look"]) == 0
    return folder


def test_a_selector_that_a_method_already_names_runs_once(folder, capsys):
    capsys.readouterr()
    options = ["--selector", "relieff", "--features", "look", "--searches", "2", "--json"]

    assert main(["evaluate", folder, "--methods", "auto:selector=relieff", *options]) == 0
    methods = json.loads(capsys.readouterr().out)["methods"]
    assert [each["features"] for each in methods.values()] == [["look"]]


def test_a_study_name_that_is_not_utf_8_is_refused_in_a_line(folder, capsys):
    assert main(["study", folder, "caf\udce9"]) == 1
    assert 'There is no study called "caf?"' in capsys.readouterr().err


def test_an_example_that_is_not_indexed_is_tried_from_the_folder(folder, capsys):
    Image.new("RGB", (64, 48), "teal").save(f"{folder}/not indexed.jpg")
    capsys.readouterr()

    assert main(["search", folder, "--like", "not indexed.jpg", "--top", "3"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 3
