import numpy as np
import pytest

from morelike.core import MorelikeError
from morelike.core.evaluation import Query, Setup, User, evaluate, labels_from, pick_queries
from morelike.core.evaluation.live import LiveScorer, likely_label
from morelike.core.evaluation.simulation import rounds_to_find, simulate
from morelike.core.work import Search


def marks_seen(collection, query, user):
    """The numbers of likes and unlikes that each round's selector was given."""
    counts = []

    def counting(examples):
        counts.append((len(examples.liked), len(examples.unliked)))
        return np.ones(examples.liked.shape[1])

    return list(simulate(collection, query, Setup("prasad", selector=counting), user)), counts


@pytest.fixture
def query(labels):
    return Query(labels["moss"], tuple(labels["moss"].relevant()[:1]))


def test_queries_take_the_labels_in_turn_and_follow_the_seed(labels):
    queries = pick_queries(labels, 6, seed=1)
    assert sorted(query.label.name for query in queries[:3]) == sorted(labels)
    assert queries == pick_queries(labels, 6, seed=1) != pick_queries(labels, 6, seed=2)
    assert len({query.like for query in pick_queries(labels, 1000)}) == 90
    (query,) = pick_queries(labels, 1, likes=5, unlikes=4)
    assert list(map(query.label.verdict, query.like + query.unlike)) == [True] * 5 + [False] * 4
    assert query.wanted == 25


def test_a_marked_photo_keeps_its_place_and_the_example_is_never_listed(collection, query):
    rounds = list(simulate(collection, query, Setup(), User(rounds=3, page=8, likes=2), 1000))
    for at, round_ in enumerate(rounds):
        assert round_.listed[: 8 * at] == rounds[at - 1].listed[: 8 * at]
        assert sorted(round_.listed) == sorted(set(collection.paths()) - set(query.like))
        assert round_.found == sum(round_.verdicts[: 8 * (at + 1)])
        assert round_.page_precision == sum(round_.verdicts[8 * at : 8 * (at + 1)]) / 8
    assert rounds_to_find(rounds, rounds[0].found + 1) > 1
    assert rounds_to_find(rounds, 30) is None


@pytest.mark.parametrize(
    ("limits", "marks"),
    [({"likes": 2, "unlikes": 3}, (3, 3)), ({"likes": 1, "unlikes": 0}, (2, 0))],
)
def test_marks_stay_within_their_limits(collection, query, limits, marks):
    assert marks_seen(collection, query, User(1, 50, **limits))[1] == [(1, 0), marks]
    assert sum(marks_seen(collection, query, User(1, 50, marks=4))[1][1]) == 5


def test_wrong_marks_follow_their_share_and_the_seed(collection, query):
    assert marks_seen(collection, query, User(1, 89))[1][1] == (30, 60)
    assert marks_seen(collection, query, User(1, 89, wrong=1))[1][1] == (61, 29)
    some, again = (marks_seen(collection, query, User(1, 89, wrong=0.3)) for _ in range(2))
    assert some == again
    assert 30 < some[1][1][0] < 55


def test_unjudged_photos_are_never_marked(collection, labels):
    moss, amber = labels["moss"].relevant(), labels["amber"].relevant()
    few = labels_from(dict.fromkeys(moss[:4], "moss") | dict.fromkeys(amber[:2], "amber"))
    query = Query(few["moss"], (moss[0],))
    assert marks_seen(collection, query, User(1, 89, wrong=0.0))[1][1] == (4, 2)
    assert sum(marks_seen(collection, query, User(1, 89, wrong=0.5))[1][1]) == 6


def test_feedback_raises_the_score(collection, labels):
    evaluation = evaluate(collection, pick_queries(labels, 9), ["auto"], User(rounds=3, page=6))
    first, *_, last = evaluation.by_round("auto")
    assert last.mean > first.mean


def test_a_setup_reads_as_it_is_written():
    text = "prasad:features=colour+texture:selector=relieff:keep=0.2"
    assert Setup.read(text) == Setup(
        "prasad", features=("colour", "texture"), selector="relieff", keep=0.2
    )
    assert str(Setup.read(text)) == text
    with pytest.raises(MorelikeError, match="keep=lots"):
        Setup.read("auto:keep=lots")


def test_live_scores_leave_out_the_marks_of_every_round(collection, labels):
    moss, amber = ([*map(collection.photo, labels[n].relevant())] for n in ("moss", "amber"))
    rounds = [Search(moss[:1]), Search(moss[:5], amber[:2])]
    assert likely_label(labels, rounds[0]) is labels["moss"]
    scores = LiveScorer().score(collection, rounds, labels["moss"])
    assert scores.left == 25
    assert [(len(verdicts), sum(verdicts)) for verdicts in scores.rounds] == [(83, 25)] * 2


def test_a_user_who_answers_doubtful_photos_is_scored_on_what_they_hold(collection, query):
    first, second = simulate(collection, query, Setup(), User(1, 8, answers="doubtful"), 1000)
    asked = [hit.path for hit in collection.search(query.like).doubtful(8)]
    assert (second.listed[:8], first.marks, second.marks) == (asked, 0, 8)
    like = [path for path in asked if query.label.verdict(path)]
    results = collection.search([*query.like, *like], set(asked) - set(like))
    held = like + [hit.path for hit in results.found]
    right = sum(bool(query.label.verdict(path)) for path in held)
    assert second.stopping.f1 == pytest.approx(2 * right / (len(held) + 29))
    hits, chances, belong = second.stopping.bins.sum(axis=1)
    assert (hits, chances, belong) == pytest.approx((81, results.expected, 29 - len(like)))


def test_only_methods_with_chances_are_scored_on_found(collection, query):
    evaluation = evaluate(collection, [query], ["auto", "wavelet"], User(2, 5))
    assert [marks for marks, _ in evaluation.found_f1("auto")] == [0, 5, 10]
    assert sum(point.hits for point in evaluation.reliability("auto")) == 84 + 79
    assert evaluation.found_f1("wavelet") == evaluation.reliability("wavelet") == []
    with pytest.raises(MorelikeError, match="gives no chances"):
        evaluate(collection, [query], ["wavelet"], User(answers="doubtful"))
