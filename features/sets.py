"""The feature sets and their families. Importing this loads no extractor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, NamedTuple

from .look.names import PARTS, Part

if TYPE_CHECKING:
    import numpy as np
    from PIL import Image

Extractor = Callable[["Image.Image"], "np.ndarray"]


class Family(NamedTuple):
    name: str
    start: int
    stop: int


@dataclass(frozen=True)
class FeatureSet:
    """`recipe` goes up whenever the bytes for a given thumbnail change."""

    name: str
    recipe: int
    parts: tuple[Part, ...]
    extractor: str

    @cached_property
    def size(self) -> int:
        return sum(len(part.features) for part in self.parts)

    @cached_property
    def families(self) -> tuple[Family, ...]:
        sizes = {
            family: sum(len(part.features) for part in parts)
            for family, parts in groupby(self.parts, lambda part: part.family)
        }
        stops = zip(sizes, accumulate(sizes.values()), strict=True)
        return tuple(Family(name, stop - sizes[name], stop) for name, stop in stops)


def _learned(family: str, size: int) -> Part:
    return Part(family, family, tuple(f"{family} pattern {n}" for n in range(1, size + 1)))


SETS = {
    each.name: each
    for each in (
        FeatureSet("look", 1, PARTS, "look.extract:look_codes"),
        FeatureSet(
            "subject",
            3,
            (_learned("object", 384), _learned("scene", 384)),
            "networks.subject:subject_codes",
        ),
        FeatureSet("words", 2, (_learned("words", 768),), "networks.words:image_codes"),
    )
}
DEFAULT_SETS = ("look", "subject")


def load_extractor(name: str) -> Extractor:
    """The function that turns an opened thumbnail into that set's bytes."""
    module, function = SETS[name].extractor.split(":")
    return getattr(import_module(f".{module}", __package__), function)
