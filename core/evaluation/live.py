"""Scores for a search that a person is making, whose pages seen are not known."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..collection import Collection
from ..photos import Photo
from ..work import Search
from .copies import StackMembers
from .labels import Label, Labels
from .measures import Verdicts
from .trials import depth_for

MIN_LIST_DEPTH = 3000


class LiveScores(NamedTuple):
    rounds: list[Verdicts]
    left: int  # relevant photos that the last round has not marked


def likely_label(labels: Labels, search: Search) -> Label | None:
    """The label that most of the first few likes have, if they have any; of equals, the rarest."""
    liked = [example.path for example in search.like if isinstance(example, Photo)][:5]

    def votes(label: Label) -> int:
        return sum(bool(label.verdict(path)) for path in liked)

    best = max(labels.values(), key=lambda label: (votes(label), -label.size), default=None)
    return best if best and votes(best) else None


class LiveScorer:
    """Judges every round on the same photos: those that the last one has not marked.

    The last round's list is then the one that it shows, the rounds can be compared, and a mark
    never counts as a find. Rankings are remembered from one call to the next, and a new round
    costs one search. A stack counts as one photo.
    """

    def __init__(self) -> None:
        self._rankings: dict[tuple[str, str, Search, int], list[Path]] = {}
        self._stacks: dict[tuple[str, str], StackMembers] = {}

    def counted_once(self, collection: Collection, label: Label) -> Label:
        """The label with one verdict for each stack."""
        state = collection.id, collection.version
        self._stacks = {state: self._stacks.get(state) or StackMembers(collection)}
        return self._stacks[state].counted_once(label)

    def score(self, collection: Collection, rounds: Sequence[Search], label: Label) -> LiveScores:
        state, label = (collection.id, collection.version), self.counted_once(collection, label)
        depth = max(MIN_LIST_DEPTH, depth_for(label.size))
        keys = [(*state, search, depth) for search in rounds]
        self._rankings = {
            key: self._rankings.get(key)
            or [label.counted_as(hit.path) for hit in key[2].run(collection, stacked=True)[:depth]]
            for key in keys
        }
        examples = (*rounds[-1].like, *rounds[-1].unlike)
        marked = {label.counted_as(each.path) for each in examples if isinstance(each, Photo)}
        verdicts: list[Verdicts] = [
            [label.verdict(path) for path in self._rankings[key] if path not in marked]
            for key in keys
        ]
        return LiveScores(verdicts, label.size - sum(bool(label.verdict(path)) for path in marked))
