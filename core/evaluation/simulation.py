"""A seeded simulated user, who looks at a page, marks it by the labels and searches again."""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal

from ...features.errors import MorelikeError
from ...features.sets import Box
from ..collection import Collection
from ..photos import Example, Picture
from ..search.listings import Hit
from .labels import Label, Labels
from .setups import Setup
from .stopping import Stopping, measure_stopping


@dataclass(frozen=True)
class User:
    """How the simulated user behaves.

    Round 0 is the search from the first examples, and `rounds` more follow it. Each shows `page`
    photos not shown before. The user marks them from the top, up to `marks` in all, of which up
    to `likes` liked and `unlikes` unliked, and misjudges each with probability `wrong`.
    With `judged_only`, unjudged photos are left out of every ranking; otherwise they are misses.
    A page is the top of the ranking or, with `answers="doubtful"`, the photos that it asks about.
    """

    rounds: int = 5
    page: int = 20
    marks: int | None = None
    likes: int | None = None
    unlikes: int | None = None
    wrong: float = 0.0
    seed: int = 0
    judged_only: bool = False
    answers: Literal["top", "doubtful"] = "top"

    def __post_init__(self) -> None:
        counts = (self.rounds, self.marks, self.likes, self.unlikes)
        if self.page < 1 or any(count < 0 for count in counts if count is not None):
            raise MorelikeError("A page needs a photo, and rounds and marks cannot be negative.")
        if not 0 <= self.wrong <= 1:
            raise MorelikeError(f"The share of wrong marks is from 0 to 1, not {self.wrong:g}.")
        if self.answers not in ("top", "doubtful"):
            raise MorelikeError(f"The user answers 'top' or 'doubtful', not {self.answers!r}.")


@dataclass(frozen=True)
class Query:
    """What a search is for, and what it starts from."""

    label: Label
    like: tuple[Path, ...]
    unlike: tuple[Path, ...] = ()
    text: tuple[str, ...] = ()
    boxes: tuple[Box, ...] = ()  # one for each of `like`, of which only that part is the example
    seed: int | None = field(default=None, compare=False)  # that picked it, for reports

    @property
    def wanted(self) -> int:
        """How many relevant photos there are to find. The first examples are not among them."""
        return self.label.size - sum(bool(self.label.verdict(path)) for path in self.examples)

    @property
    def examples(self) -> set[Path]:
        """The photos that it starts from, which no list has."""
        return set(map(self.label.counted_as, (*self.like, *self.unlike)))

    def first_likes(self) -> list[Example]:
        boxed = [
            Picture.read(path, box=box) for path, box in zip(self.like, self.boxes, strict=False)
        ]
        return [*(boxed or self.like)]


@dataclass(frozen=True)
class Round:
    """`listed` is the pages shown before this round, in order, then its ranking of the rest.

    A photo keeps the place at which the user met it, so it gains nothing from being marked.
    """

    listed: list[Path]
    verdicts: list[bool | None]
    page_precision: float
    found: int  # relevant photos on the pages so far, this round's included
    scorer: str  # the selector that really ran
    marks: int  # given before this round, the first examples aside
    stopping: Stopping | None  # None if the method gives no chances


def pick_queries(
    labels: Labels,
    count: int,
    seed: int = 0,
    likes: int = 1,
    unlikes: int = 0,
    words: bool = False,
    boxes: bool = False,
) -> list[Query]:
    """Take the labels in turn, with seeded examples. With `words`, a label's name is the text.

    With `boxes`, each like is the label's box in that photo. A label gives no more queries than it
    has photos, so there may be fewer than `count`; one that every photo has gives none.
    """
    if count < 1 or min(likes, unlikes) < 0 or not (likes or words):
        raise MorelikeError("An evaluation needs a search, and a search needs a like or words.")
    if boxes and not (likes and any(label.boxes for label in labels.values())):
        raise MorelikeError("Starting from a box needs a like, and labels with boxes, as COCO's.")
    rng = random.Random(seed)
    usable = [
        label
        for label in labels.values()
        if likes < label.size != label.source.photos and (not boxes or len(label.boxes) >= likes)
    ]
    rng.shuffle(usable)

    def sample(label: Label, size: int) -> list[Path]:
        if boxes:
            return rng.sample(sorted(label.boxes, key=str), min(size, len(label.boxes)))
        return label.sample(rng, size)

    def queries_of(label: Label) -> Iterator[Query]:
        others = label.irrelevant() if unlikes else []
        text = (label.name.rpartition("/")[2].replace("_", " "),) if words else ()
        # Single likes are dealt without repeats; larger sets are drawn afresh.
        for first in sample(label, count if likes else 1):
            if len(others) >= unlikes:
                like = [first] if likes == 1 else sample(label, likes)
                unlike = tuple(rng.sample(others, unlikes))
                parts = tuple(label.boxes[path] for path in like) if boxes else ()
                yield Query(label, tuple(like), unlike, text, parts, seed)

    decks, queries = deque(map(queries_of, usable)), []
    while decks and len(queries) < count:
        deck = decks.popleft()
        if query := next(deck, None):
            queries.append(query)
            decks.append(deck)
    if not queries:
        needed = f"more than {likes} relevant and {unlikes or 'some'} other"
        raise MorelikeError(f"No label has {needed} photos, so there is nothing to search for.")
    return queries


def simulate(
    collection: Collection, query: Query, setup: Setup, user: User, depth: int = 0
) -> Iterator[Round]:
    """Play one search, a round at a time. Each list is cut at `depth`, but holds all the pages."""
    like, unlike, shown = query.first_likes(), list(query.unlike), []
    verdict_of = cache(query.label.verdict)
    errs = _mistakes(collection, query, user)
    marks: dict[Path, bool] = {}

    def counts_as(path: Path) -> bool | None:
        return verdict_of(path) if user.judged_only else bool(verdict_of(path))

    def unseen(hits: Iterable[Hit]) -> Iterator[Path]:
        paths = (query.label.counted_as(hit.path) for hit in hits)
        return _unseen((p for p in paths if counts_as(p) is not None), {*query.examples, *shown})

    for _ in range(user.rounds + 1):
        results = collection.search(like, unlike, text=query.text, **setup.ranking_options)
        rest = list(islice(unseen(results), max(depth - len(shown), user.page)))
        page = list(unseen(results.doubtful(user.page))) if user.answers == "doubtful" else rest
        listed, page = shown + rest, page[: user.page]
        shown += page
        likes, marked = [path for path in marks if marks[path]], {*query.examples, *marks}
        yield Round(
            listed,
            list(map(verdict_of, listed)),
            sum(bool(verdict_of(path)) for path in page) / user.page,
            sum(bool(verdict_of(path)) for path in shown),
            results.explanation.selector,
            len(marks),
            measure_stopping(results, query.label, counts_as, likes, marked, query.wanted, depth),
        )

        judged = [(p, v != errs(p)) for p in page if (v := verdict_of(p)) is not None]
        for path, liked in _within_limits(judged, user):
            (like if liked else unlike).append(path)
            marks[path] = liked


def _unseen(paths: Iterable[Path], seen: set[Path]) -> Iterator[Path]:
    for path in paths:
        if path not in seen:
            seen.add(path)
            yield _shared(path)


@lru_cache(maxsize=1 << 17)
def _shared(path: Path) -> Path:
    """One object for equal paths, since an evaluation keeps thousands of long lists."""
    return path


def _mistakes(collection: Collection, query: Query, user: User) -> Callable[[Path], bool]:
    """A mistake depends on the query and the photo alone, so all methods meet the same ones."""
    if not user.wrong:
        return lambda _: False
    start = [query.label.name, *(collection.relative_name(path) for path in query.like)]

    def errs(path: Path) -> bool:
        seed = ascii([user.seed, start, collection.relative_name(path)])
        return random.Random(seed).random() < user.wrong

    return errs


def _within_limits(judged: Sequence[tuple[Path, bool]], user: User) -> list[tuple[Path, bool]]:
    likes = [mark for mark in judged if mark[1]][: user.likes]
    unlikes = [mark for mark in judged if not mark[1]][: user.unlikes]
    allowed = {*likes, *unlikes}
    return [mark for mark in judged if mark in allowed][: user.marks]


def rounds_to_find(rounds: Iterable[Round], goal: int) -> int | None:
    """How many pages the user saw before having `goal` relevant photos; None for a failure."""
    return next((pages for pages, round_ in enumerate(rounds, 1) if round_.found >= goal), None)
