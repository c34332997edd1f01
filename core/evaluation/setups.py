"""A method with any of its parts replaced, and the way to write one on a single line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, Self

from ...features.errors import MorelikeError
from ..methods import METHODS
from ..options import RankingOptions


@dataclass(frozen=True)
class Setup(RankingOptions):
    """Ranking options that can be written on one line. The method may be given by position.

    `name` is what reports call it; by default, that line.
    """

    method: str = "auto"
    name: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method not in METHODS:
            known = ", ".join(METHODS)
            raise MorelikeError(f"There is no method called {self.method!r}. Choose from: {known}.")

    @classmethod
    def read(cls, text: "str | Setup") -> "Setup":
        """Read `prasad`, or `prasad:selector=relieff:keep=0.2:features=colour+texture`."""
        if isinstance(text, Setup):
            return text
        method, *parts = (part.strip() for part in _pieces(text))
        given: dict[str, Any] = {}
        for part in parts:
            name, _, value = part.partition("=")
            name, value = name.lower(), value if name == "name" or ":" in value else value.lower()
            if name in ("selector", "ranker", "follow", "name") and value:
                given[name] = value
            elif name == "features" and value:
                given[name] = tuple(value.split("+"))
            elif name == "keep" and value.replace(".", "", 1).isdecimal():
                given[name] = float(value)
            else:
                raise MorelikeError(
                    f"cannot read {part!r} in {text!r}: after the method write :selector=NAME, "
                    ":ranker=NAME, :keep=SHARE, :features=NAME+NAME, :follow=READING or :name=TITLE"
                )
        return cls(method.lower(), **given)

    @classmethod
    def of(cls, search: RankingOptions) -> Self:
        """The setup of a saved or running search."""
        return cls(**search.ranking_options)

    @property
    def matched_on(self) -> tuple[str, ...] | None:
        """The sets or families that it uses; None for all that are indexed."""
        return self.features or METHODS[self.method].features

    @property
    def parts(self) -> str:
        """The method and its replaced parts, on one line."""
        parts = {**self.ranking_options, "features": self.features and "+".join(self.features)}
        return parts.pop("method") + "".join(
            f":{name}={_part_name(part)}" for name, part in parts.items() if part
        )

    def __str__(self) -> str:
        return self.name or self.parts


def by_name(methods: Iterable[str | Setup]) -> dict[str, Setup]:
    """Different methods that are written alike, as two lambdas are, get numbers."""
    named: dict[str, Setup] = {}
    for setup in map(Setup.read, methods):
        if setup in named.values():
            raise MorelikeError(f"The method {setup} is there twice.")
        if setup.name in named:
            raise MorelikeError(f"Two of the methods have the name {setup.name!r}.")
        names = (f"{setup} ({copy})" if copy > 1 else str(setup) for copy in count(1))
        named[next(name for name in names if name not in named)] = setup
    return named


def _pieces(text: str) -> list[str]:
    """Split at colons, but not at that of a selector's or a ranker's `module:function`."""
    return re.findall(r"(?:selector|ranker)=[\w.]+:\w+(?=:|$)|[^:]+", text) or [text]


def _part_name(part: Any) -> str:
    part = part.func if isinstance(part, partial) else part
    if hasattr(part, "__name__"):
        return part.__name__
    # Python's own text for an object has its address, which differs from run to run.
    return type(part).__name__ if " at 0x" in str(part) else str(part)
