"""The search under way as a value: its rounds, its pending marks, and its saved search."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from ....core.work import Search, UnderWay
from .following import can_follow
from .found import Line
from .paging import PhotoOrPicture

Markable = PhotoOrPicture | str  # A string is a phrase.
Changes = Mapping[Markable, bool | None]


def marks_of(search: Search) -> dict[Markable, bool]:
    liked, unliked = (*search.like, *search.text), (*search.unlike, *search.unlike_text)
    return dict.fromkeys(liked, True) | dict.fromkeys(unliked, False)


def marked(search: Search, changes: Iterable[tuple[Markable, bool | None]]) -> Search:
    """`Search.with_marks`, for phrases as well."""
    changed = dict(changes)
    phrases = {e: liked for e, liked in (marks_of(search) | changed).items() if isinstance(e, str)}
    return replace(
        search.with_marks((e, liked) for e, liked in changed.items() if not isinstance(e, str)),
        text=tuple(phrase for phrase, liked in phrases.items() if liked),
        unlike_text=tuple(phrase for phrase, liked in phrases.items() if liked is False),
    )


@dataclass(eq=False)
class SavedName:
    """Shared by all the states since a saved search was opened. None once that is deleted.

    Writes read and change it as they run, so that a renaming takes effect in its turn.
    """

    text: str | None
    origin: str = ""  # The collection in which it has that name: a merge may give it another.


@dataclass(frozen=True)
class OpenSaved:
    """The saved search that new marks go into. Removing an example that it had leaves it there."""

    name: SavedName
    had: Search
    added: Search = field(default_factory=Search)

    def changes_to(self, other: "OpenSaved") -> Changes:
        before, after = (marks_of(each.had) | marks_of(each.added) for each in (self, other))
        return {e: after.get(e) for e in after | before if before.get(e) != after.get(e)}


@dataclass(frozen=True)
class SearchState:
    """A step of the undo history. `index` is the round that is shown."""

    search: Search = field(default_factory=Search)  # With the marks that await the next round.
    rounds: tuple[Search, ...] = ()
    index: int = -1
    saved: OpenSaved | None = None

    @classmethod
    def restored(cls, stored: UnderWay) -> Self:
        *rounds, search = stored.searches or [Search()]
        saved = None
        if stored.saved:
            had = [mark for each in (*rounds[-1:], search) for mark in marks_of(each).items()]
            saved = OpenSaved(SavedName(stored.saved), marked(Search(), had))
        return cls(search, tuple(rounds), stored.shown, saved).changed(lambda each: each)

    @property
    def stored(self) -> UnderWay:
        return UnderWay(
            [*self.rounds, self.search], self.index, self.saved and self.saved.name.text
        )

    @property
    def searches(self) -> list[Search]:
        saved = (self.saved.had, self.saved.added) if self.saved else ()
        return [self.search, *self.rounds, *saved]

    @property
    def shown_round(self) -> Search | None:
        return self.rounds[self.index] if self.rounds else None

    @property
    def round_number(self) -> int:
        """Of the round shown. The first search is round 0, as in `morelike evaluate`."""
        return self.rounds[self.index].round - 1 if self.rounds[self.index].round else self.index

    @cached_property
    def marks(self) -> dict[Markable, bool]:
        return marks_of(self.search)

    @cached_property
    def pending(self) -> int:
        """How many marks differ from those of the round shown."""
        used = marks_of(self.shown_round) if self.shown_round else {}
        return len({example for example, _ in self.marks.items() ^ used.items()})

    @property
    def latest(self) -> list[Search]:
        """Where its newest marks are. What only earlier rounds have, the user has taken back."""
        if self.index == len(self.rounds) - 1:
            return [self.search]
        return [self.rounds[-1], self.search] if self.pending else [self.rounds[-1]]

    def lost_in(self, other: "SearchState") -> list[Search]:
        """The searches whose marks would be lost by going from this state to the other."""
        kept = [marks_of(each).items() for each in (other.search, *other.latest)]
        return [s for s in self.latest if not any(marks_of(s).items() <= each for each in kept)]

    def with_marks(self, changes: Changes) -> Self:
        saved = self.saved and replace(self.saved, added=marked(self.saved.added, changes.items()))
        return replace(self, search=marked(self.search, changes.items()), saved=saved)

    def refined(self) -> Self:
        if not self.marks:
            return type(self)(replace(self.search, **Line()._asdict()))
        search = replace(self.search, round=self.shown_round.round + 1 if self.shown_round else 1)
        if not can_follow(search, search.follow):
            search = replace(search, follow=None)
        rounds = (*self.rounds[: self.index + 1], search)
        return replace(self, search=search, rounds=rounds, index=self.index + 1)

    def changed(self, change: Callable[[Search], Search]) -> Self:
        """With every search changed so. A round that is left without marks is dropped."""
        rounds = [change(each) for each in self.rounds]
        kept = tuple(each for each in rounds if not each.is_empty)
        index = sum(not each.is_empty for each in rounds[: self.index + 1]) - 1
        saved = self.saved and OpenSaved(
            self.saved.name, change(self.saved.had), change(self.saved.added)
        )
        return type(self)(change(self.search), kept, max(index, 0) if kept else -1, saved)
