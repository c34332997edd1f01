"""What version 0.1.0 stored opens whole. `tests/released/make.py` made the archive with it."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from photo_files import xmp

from morelike.core import Collection, Filter, Photo, Picture
from morelike.core.evaluation import replay_search
from morelike.core.evaluation.studies import Studies
from morelike.core.work import Search


@pytest.fixture
def photos(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "released/0.1.0.zip", tmp_path)
    for file in tmp_path.glob("home/collections/*/collection*.json"):
        fields = json.loads(file.read_text())
        roots = {n: str(tmp_path / Path(root).name) for n, root in fields["roots"].items()}
        file.write_text(json.dumps(fields | {"roots": roots}))
    with Collection.open(tmp_path / "Pictures") as photos:
        yield photos


def names(examples):
    return [each.relative if isinstance(each, Photo) else each.name for each in examples]


@pytest.mark.parametrize("updated", [False, True])
def test_photos_and_work_are_all_there(photos, tmp_path, updated):
    if updated:
        report = photos.update()
        assert (report.decoded, report.added, report.removed, report.missing) == (0, 0, 0, {})
    status = photos.status()
    assert (status.photos, status.coverage) == (12, {"look": 12, "subject": 12})
    assert status.offline == [tmp_path / "Drive"]
    assert list(photos.skipped()) == [tmp_path / "Pictures/broken.jpg"]
    assert all(max(photos.thumbnail(path).size) == 128 for path in photos.paths())

    cats = photos.work.saved()["Cats"]
    assert names(cats.like) == ["Pictures/cat/warm 1.jpg", "Part of warm 1.jpg"]
    assert isinstance(cats.like[1], Picture)
    assert (names(cats.unlike), cats.unlike[0].offline) == (["Drive/coins/warm 1.jpg"], True)
    assert (cats.keep, cats.cutoff, cats.round) == (0.5, 2, 2)
    assert cats.where == Filter(folder=tmp_path / "Pictures/cat")
    assert [hit.path.parent.name for hit in cats.run(photos)] == ["cat"] * 3

    assert names(photos.work.albums.photos("Cats")) == ["Pictures/cat/warm 1.jpg"]

    first, pending = photos.work.current()
    assert (first.like, names(pending.unlike)) == (cats.unlike, ["Pictures/coffee/warm 1.jpg"])
    assert [hit.path.parent.name for hit in first.run(photos)[:3]] == ["coins"] * 3
    assert [search for _, search in photos.work.history()] == [
        Search(like=pending.unlike, method="prasad")
    ]

    studies = Studies(photos)
    study = studies.load("Trial")
    assert list(study.methods) == ["auto", "prasad:keep=0.2"]
    verdicts = {case.photo.relative: case.query.verdicts[case.key] for case in studies.cases(study)}
    assert len(verdicts) == len(study.queries[0].pool) >= 3
    assert all(relevant == ("coins" in name) for name, relevant in verdicts.items())


def test_an_exported_search_replays(photos, tmp_path):
    assert replay_search(photos, tmp_path / "cats.json").rounds == [photos.work.saved()["Cats"]]


def test_an_update_dates_photos_by_their_sidecars(photos, tmp_path):
    path = tmp_path / "Pictures/cat/warm 1.jpg"
    path.with_suffix(".xmp").write_bytes(xmp(exif_DateTimeOriginal="1984-07-20T15:00:00"))
    assert photos.update(["look"]).decoded == 0
    assert photos.photo(path).taken == datetime(1984, 7, 20, 15)
    assert photos.work.saved()["Cats"].like[0].path == path
