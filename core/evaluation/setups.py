"""A method with any of its parts replaced, and the way to write one on a single line."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

from ...features.errors import MorelikeError
from ..methods import METHODS


@dataclass(frozen=True)
class Setup:
    """The arguments of `search` that say how to rank. None leaves the method's own part."""

    method: str = "auto"
    features: tuple[str, ...] | None = None
    selector: str | Callable[..., Any] | None = None
    ranker: str | Callable[..., Any] | None = None
    keep: float | None = None

    def __post_init__(self) -> None:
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
    def of(cls, search: Any) -> Self:
        """The setup of a saved or running search."""
        return cls(**{field.name: getattr(search, field.name) for field in fields(cls)})

    @property
    def matched_on(self) -> tuple[str, ...] | None:
        """The sets or families that it uses; None for all that are indexed."""
        return self.features or METHODS[self.method].features

    @property
    def options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __str__(self) -> str:
        parts = {**self.options, "features": self.features and "+".join(self.features)}
        return parts.pop("method") + "".join(
            f":{name}={getattr(part, '__name__', part)}" for name, part in parts.items() if part
        )
