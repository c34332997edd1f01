from collections import Counter

import pytest

from morelike.core import Collection
from morelike.core.demo import demo_description, demo_labels, is_demo, open_demo


@pytest.fixture(scope="module")
def demo_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MORELIKE_HOME", str(home))
        with open_demo() as collection:
            collection.update(["look"])
    return home


@pytest.fixture
def demo(demo_home, monkeypatch):
    monkeypatch.setenv("MORELIKE_HOME", str(demo_home))
    with open_demo() as collection:
        yield collection


def test_labels_cut_across_each_other(demo):
    subjects, treatments = demo_labels(demo, "subject"), demo_labels(demo, "treatment")
    cells = Counter((subjects[path], treatments[path]) for path in demo.paths())
    assert set(treatments.values()) == {"warm", "cold", "black and white", "soft"}
    assert (len(cells), set(cells.values())) == (11 * 4, {8, 30})
    assert "704 pictures" in demo_description()
    assert "Stefan van der Walt" in demo_description()


@pytest.mark.parametrize("first", ["cat/cold 1.jpg", "coffee/warm 2.jpg", "rocket/soft 3.jpg"])
def test_the_same_first_photo_leads_to_two_results(demo, first):
    first, pages = demo.roots[0] / first, []
    for kind in ("subject", "treatment"):
        labels = demo_labels(demo, kind)
        like, unlike = [first], []
        for _ in range(3):
            for hit in demo.search(like, unlike, limit=7):
                (like if labels[hit.path] == labels[first] else unlike).append(hit.path)
        page = [hit.path for hit in demo.search(like, unlike, limit=10)]
        assert sum(labels[path] == labels[first] for path in page) >= 8
        pages.append(set(page))
    assert len(pages[0] & pages[1]) <= 2


def test_demo_keeps_apart_from_the_users_collections(demo, tmp_path):
    assert is_demo(demo)
    assert Collection.recent() == []
    with Collection.open(tmp_path) as own:
        assert not is_demo(own)
        own.forget()


def test_photos_are_made_once_and_again_if_lost(demo):
    steps = []
    open_demo(lambda *step: steps.append(step)).close()
    assert steps == []
    lost = demo.paths()[0]
    before = lost.read_bytes()
    lost.unlink()
    open_demo(lambda *step: steps.append(step)).close()
    assert (steps[-1], lost.read_bytes()) == ((704, 704), before)
