"""A search's options. Every other value that has options derives from these."""

from dataclasses import dataclass, fields
from typing import Any

from ..features.errors import MorelikeError
from .filters import Filter

READINGS = ("whole", "thing", "look")


@dataclass(frozen=True, kw_only=True)
class RankingOptions:
    """How to rank. None leaves the method's own part."""

    method: str = "auto"
    features: tuple[str, ...] | None = None
    selector: Any = None  # a name, or a `Selector`
    ranker: Any = None  # a name, a `Ranker`, or its function
    keep: float | None = None
    follow: str | None = None  # one of READINGS; None lets the marks decide

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", as_texts(self.features) or None)
        if self.follow not in (None, *READINGS):
            raise MorelikeError(f"Cannot follow {self.follow!r}: choose from {', '.join(READINGS)}")

    @property
    def ranking_options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(RankingOptions)}


@dataclass(frozen=True, kw_only=True)
class SearchOptions(RankingOptions):
    """All that decides a search's order, besides its examples."""

    text: tuple[str, ...] = ()
    unlike_text: tuple[str, ...] = ()
    where: Filter | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("text", "unlike_text"):
            object.__setattr__(self, name, as_texts(getattr(self, name)))

    @property
    def search_options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(SearchOptions)}


def as_texts(given: Any) -> tuple[str, ...]:
    """One text, several or None, as a tuple."""
    return (given,) if isinstance(given, str) else tuple(given or ())
