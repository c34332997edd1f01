"""A search as a value: its examples, its words and its settings."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from ..options import SearchOptions
from ..photos import Photo, Picture
from .photo_source import PhotoSource

if TYPE_CHECKING:
    from ..search.results import Results

Mark: TypeAlias = bool | None  # liked, unliked, or unmarked


@dataclass(frozen=True)
class Search(SearchOptions):
    like: tuple[Photo | Picture, ...] = ()
    unlike: tuple[Photo | Picture, ...] = ()
    _: KW_ONLY
    cutoff: int | None = None  # how many results the user put above the line
    # Which those were, in the window's encoding. They stay found when the order changes.
    included: str | None = field(default=None, repr=False)
    # The fingerprints of the photos that were offered for a second look.
    reviewed: tuple[str, ...] = field(default=(), repr=False)
    round: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("like", "unlike", "reviewed"):
            object.__setattr__(self, name, tuple(getattr(self, name)))

    @property
    def is_empty(self) -> bool:
        return not (self.like or self.unlike or self.text or self.unlike_text)

    @cached_property
    def _marks(self) -> dict[Photo | Picture, bool]:
        return dict.fromkeys(self.like, True) | dict.fromkeys(self.unlike, False)

    @cached_property
    def liked_boxes(self) -> list[Picture]:
        return [each for each in self.like if isinstance(each, Picture) and each.box]

    def mark_of(self, example: Photo | Picture) -> Mark:
        return self._marks.get(example)

    def marked(self, example: Photo | Picture, mark: Mark) -> Self:
        return self.with_marks([(example, mark)])

    def with_marks(self, changes: Iterable[tuple[Photo | Picture, Mark]]) -> Self:
        """A copy with these marks. Examples stay in the order in which they got their mark."""
        marks: dict[Photo | Picture, Mark] = dict(self._marks)
        for example, mark in changes:
            if marks.get(example) != mark:
                marks.pop(example, None)
                marks[example] = mark
        return replace(
            self,
            like=tuple(example for example, mark in marks.items() if mark),
            unlike=tuple(example for example, mark in marks.items() if mark is False),
        )

    def run(self, collection: PhotoSource, **more: Any) -> "Results":
        """`more` adds to the arguments of `Collection.search`, or overrides them."""
        arguments: dict[str, Any] = {"like": self.like, "unlike": self.unlike} | self.search_options
        return collection.search(**arguments | more)
