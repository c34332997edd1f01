"""Sets stored by another version of Morelike: in a lower or higher recipe, or unknown to us."""

import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest
from indexes import fill, let_go, ranking
from pictures import photo

from morelike.core import Collection, MorelikeError
from morelike.core.library.store.erase import erase_folders
from morelike.core.library.store.matrix import Matrix
from morelike.core.library.store.writer import writing
from morelike.features.networks import models
from morelike.features.sets import SETS, FeatureSet, numbered_group

UNKNOWN = FeatureSet("smell", "Smells", 1, (numbered_group("nose", 80),), {"nose": 0.5})


def other_recipe(name, step, **changes):
    groups = (numbered_group(SETS[name].families[0].name, 100),)
    return replace(SETS[name], recipe=SETS[name].recipe + step, **{"groups": groups} | changes)


def store(photos, feature_set, rows=None):
    with writing(photos.index_folder) as writer:
        matrix = Matrix.new(writer.folder, feature_set)
        matrix.append(np.random.default_rng(0).bytes((rows or writer.rows) * feature_set.row_bytes))
        writer.matrices[feature_set.name, feature_set.recipe] = matrix
        writer.commit()


def stored(photos):
    with writing(photos.index_folder) as writer:
        return {key: matrix.count for key, matrix in writer.matrices.items() if matrix.count}


def test_a_lower_recipe_is_searched_until_its_replacement_is_complete(photos, root, tmp_path):
    models.prepare("subject")
    old, recipe = other_recipe("subject", -1), SETS["subject"].recipe
    store(photos, old)
    before = ranking(photos, root / "a/000.jpg")
    assert photos.search(root / "a/000.jpg").explanation.family_weights["object"] > 0
    store(photos, SETS["subject"], rows=5)
    photos.update(["look"], verify=True)
    assert ranking(photos, root / "a/000.jpg") == before
    assert (photos.status().coverage["subject"], photos.status().outdated) == (8, ["subject"])

    outside = photo(tmp_path / "outside.jpg", 30)
    explanation = photos.search(outside).explanation
    assert "object" not in explanation.family_weights
    assert "until an update" in explanation.notices[0]
    with pytest.raises(MorelikeError, match="until an update"):
        photos.search(outside, features="subject")

    assert photos.update().decoded == 0
    assert stored(photos) == {("look", SETS["look"].recipe): 8, ("subject", recipe): 8}
    del explanation
    let_go(photos)
    assert len(list(photos.index_folder.glob("features/subject-*.rows"))) == 1
    assert photos.status().outdated == []
    assert photos.search(outside).explanation.notices == []


def test_a_new_recipe_of_look_is_computed_without_the_originals(photos, root, monkeypatch):
    before = ranking(photos, root / "a/000.jpg")
    shutil.rmtree(root)
    monkeypatch.setitem(SETS, "look", replace(SETS["look"], recipe=1000))
    cancelled = threading.Event()
    cancelled.set()
    with Collection.open(root) as upgraded:
        upgraded.update(["look"], cancel=cancelled)
        assert ranking(upgraded, root / "a/000.jpg") == before
        with pytest.raises(MorelikeError, match="update the collection"):
            upgraded.duplicates()
        assert upgraded.update(["look"]).decoded == 0
        assert stored(upgraded) == {("look", 1000): 8}
        assert ranking(upgraded, root / "a/000.jpg") == before
        assert upgraded.duplicates() == []


def test_a_higher_recipe_and_an_unknown_set_are_kept(photos, root):
    store(photos, higher := other_recipe("look", 1))
    store(photos, UNKNOWN)
    results = photos.search(root / "a/000.jpg", features="smell")
    assert list(results.explanation.family_weights) == ["nose"]
    outside = photo(root.parent / "new.jpg", 30)
    assert "cannot compute" in photos.search(outside).explanation.notices[0]
    shutil.move(outside, root)
    photos.update(["look"], verify=True)
    ours = ("look", SETS["look"].recipe)
    assert stored(photos) == {ours: 9, ("look", higher.recipe): 8, ("smell", 1): 8}
    assert photos.snapshot().sets == {"look": SETS["look"], "smell": UNKNOWN}
    assert photos.status().coverage["smell"] == 8


def test_erasing_compacting_and_repairing_reach_every_matrix(empty, root):
    fill(empty, {f"{n}/{n}.jpg": {} for n in range(10)})
    store(empty, UNKNOWN)
    before = empty.snapshot().matrices["smell"].rows.copy()

    def erase(folders):
        with writing(empty.index_folder) as writer:
            erase_folders(writer, [writer.folder_id(1, folder) for folder in folders])
        return empty.snapshot().matrices["smell"].rows

    assert not erase("0")[0].any()
    assert np.array_equal(erase("123"), before[4:])
    empty.close()
    let_go(empty)
    (path,) = empty.index_folder.glob("features/smell-*.rows")
    path.write_bytes(bytes(path.stat().st_size))
    assert "smell" not in empty.snapshot().matrices


def test_a_phrase_is_matched_only_in_its_own_space(photos, monkeypatch):
    from morelike.features.networks import words

    monkeypatch.setattr(words, "phrase_vector", lambda _: np.ones(768, np.float32))
    store(photos, other_recipe("words", -2, groups=SETS["words"].groups))
    assert len(photos.search(text="a bus")) == 8
    store(photos, other_recipe("words", -1, phrase_space="another"))
    with pytest.raises(MorelikeError, match="update the collection"):
        photos.search(text="a bus")


@pytest.mark.parametrize("earlier_build", [True, False])
def test_a_new_recipe_needs_no_network(photos, tmp_path, monkeypatch, earlier_build):
    models.prepare("subject")
    store(photos, other_recipe("subject", -1))
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("morelike.core.search.warm_up.load_kernels", lambda: None)
    built = models.model_folder("subject")
    higher = built.with_name("subject-1000")
    if earlier_build:
        higher.mkdir(parents=True)
        built.with_name("subject-1").mkdir()
    assert photos.update(download=False).missing == {}
    assert photos.status().outdated == []
    assert set(models.builds("subject")) == ({built, higher} if earlier_build else {built})


def test_an_update_builds_a_damaged_model_again(photos, tmp_path, monkeypatch):
    models.prepare("subject")
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("morelike.core.search.warm_up.load_kernels", lambda: None)
    models.model_folder("subject").mkdir(parents=True)
    (models.model_folder("subject") / "dinov2.onnx").touch()
    assert photos.update(download=False).missing == {}
    assert photos.status().coverage["subject"] == 8
