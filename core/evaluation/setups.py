"""A method with any of its parts replaced, and the way to write one on a single line."""

from dataclasses import dataclass
from typing import Any, Self

from ...features.errors import MorelikeError
from ..methods import METHODS
from ..options import RankingOptions


@dataclass(frozen=True)
class Setup(RankingOptions):
    """Ranking options that can be written on one line. The method may be given by position."""

    method: str = "auto"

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
        method, *parts = (part.strip() for part in text.split(":"))
        given: dict[str, Any] = {}
        for part in parts:
            name, _, value = part.partition("=")
            if name in ("selector", "ranker") and value:
                given[name] = value
            elif name == "features" and value:
                given[name] = tuple(value.split("+"))
            elif name == "keep" and value.replace(".", "", 1).isdecimal():
                given[name] = float(value)
            else:
                raise MorelikeError(
                    f"cannot read {part!r} in {text!r}: after the method write :selector=NAME, "
                    ":ranker=NAME, :keep=SHARE or :features=NAME+NAME"
                )
        return cls(method, **given)

    @classmethod
    def of(cls, search: RankingOptions) -> Self:
        """The setup of a saved or running search."""
        return cls(**search.ranking_options)

    @property
    def matched_on(self) -> tuple[str, ...] | None:
        """The sets or families that it uses; None for all that are indexed."""
        return self.features or METHODS[self.method].features

    def __str__(self) -> str:
        parts = {**self.ranking_options, "features": self.features and "+".join(self.features)}
        return parts.pop("method") + "".join(
            f":{name}={getattr(part, '__name__', part)}" for name, part in parts.items() if part
        )
