"""A search as a value: its examples, its words and its settings."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, asdict, dataclass, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from ...features.errors import MorelikeError
from ..filters import Filter
from ..options import SearchOptions
from ..photos import Photo, Picture
from .photo_source import PhotoSource

if TYPE_CHECKING:
    from ..search.results import Results

Mark: TypeAlias = bool | None  # liked, unliked, or unmarked
_PLAIN_SETTINGS = ("text", "unlike_text", "method", "features", "ranker", "keep", "cutoff", "round")


@dataclass(frozen=True)
class Search(SearchOptions):
    like: tuple[Photo | Picture, ...] = ()
    unlike: tuple[Photo | Picture, ...] = ()
    _: KW_ONLY
    cutoff: int | None = None  # how many of the results count as found
    round: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("like", "unlike"):
            object.__setattr__(self, name, tuple(getattr(self, name)))

    @property
    def is_empty(self) -> bool:
        return not (self.like or self.unlike or self.text or self.unlike_text)

    @cached_property
    def _marks(self) -> dict[Photo | Picture, bool]:
        return dict.fromkeys(self.like, True) | dict.fromkeys(self.unlike, False)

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

    def settings(self) -> dict[str, Any]:
        """All but the examples, as values that suit JSON."""
        settings = {name: getattr(self, name) for name in _PLAIN_SETTINGS}
        where = self.where and _filter_settings(self.where)
        return settings | {"selector": _selector_settings(self.selector), "where": where or None}

    @classmethod
    def from_settings(
        cls,
        settings: Mapping[str, Any],
        like: Iterable[Photo | Picture] = (),
        unlike: Iterable[Photo | Picture] = (),
    ) -> Self:
        selector, where = settings["selector"], settings["where"]
        if isinstance(selector, dict):
            from ..selection import FixedScores

            selector = FixedScores.from_json(selector)
        return cls(
            tuple(like),
            tuple(unlike),
            selector=selector,
            where=where and _filter_from(where),
            **{name: settings[name] for name in _PLAIN_SETTINGS},
        )


def _selector_settings(selector: object) -> object:
    if selector is None or isinstance(selector, str):
        return selector
    from ..selection import FixedScores

    if not isinstance(selector, FixedScores):
        raise MorelikeError("A search whose selector is a function cannot be saved")
    return asdict(selector)


def _filter_settings(where: Filter) -> dict[str, Any]:
    return {
        "folder": where.folder and where.folder.as_posix(),
        "after": where.after and where.after.isoformat(),
        "before": where.before and where.before.isoformat(),
        "orientation": where.orientation,
        "formats": sorted(where.formats),
    }


def _filter_from(settings: Mapping[str, Any]) -> Filter:
    after, before = (
        date.fromisoformat(day[:10]) if day else None
        for day in (settings["after"], settings["before"])
    )
    formats = frozenset(settings["formats"])
    return Filter(settings["folder"], after, before, settings["orientation"], formats)
