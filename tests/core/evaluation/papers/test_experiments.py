import numpy as np
import pytest

from morelike.core import MorelikeError
from morelike.core.evaluation import fit_relieff, labels_from
from morelike.core.evaluation.papers import synthetic
from morelike.core.selection.relieff import relieff


def test_our_rule_draws_the_paper_s_table_2_from_its_table_1_but_for_two_cells():
    differing = [
        (name, criterion)
        for name, scores in synthetic.PAPER_SCORES.items()
        for criterion, ours, theirs in zip(
            "ABCDE", synthetic.points(scores), synthetic.PAPER_POINTS[name], strict=True
        )
        if ours != theirs
    ]
    assert differing == [("membership", "E"), ("entropy-positive", "C")]


def test_the_scores_that_need_no_cluster_centres_are_the_paper_s():
    scores = synthetic.kind_scores(0)
    for name in ("inverse-sigma", "entropy-positive", "entropy-both"):
        for kind in (2, 3, 5):
            assert scores[name][kind] == pytest.approx(synthetic.PAPER_SCORES[name][kind], abs=0.03)
    assert "`membership` differs on" in str(synthetic.table_1(scores))


def test_separation_grows_with_the_samples():
    for curve in synthetic.separations(0, features=20).values():
        assert curve[0] < curve[4] < curve[-1]


def test_relieff_on_labels_sees_only_the_photos_that_it_is_given(collection, labels):
    paths = collection.paths()
    selector = fit_relieff(collection, labels, without=set(paths[::2]))
    table = collection.feature_table("wavelet", paths[1::2])
    expected = relieff(table.values, np.array([path.parent.name for path in paths[1::2]]))
    assert selector.scores == pytest.approx(expected, abs=1e-6)

    why = collection.search(paths[0], method="wavelet", selector=selector, keep=0.1).explanation
    assert why.selector == "relieff-labels"
    assert why.selected[0].name == table.names[expected.argmax()]


def test_relieff_needs_two_labels(collection):
    with pytest.raises(MorelikeError, match="two labels"):
        fit_relieff(collection, labels_from(dict.fromkeys(collection.paths(), "all")))
