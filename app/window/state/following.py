"""What a round follows, and which part of each example stands for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from ....core import Photo, Picture, Results
from ....core.photos import Example, PhotoRef
from ....core.work import Search
from .boxes import Box
from .paging import PhotoOrPicture


@dataclass(frozen=True)
class Following:
    words: str = ""
    parts: Mapping[Example, Box] = field(default_factory=dict)  # taken from the liked examples
    pictured: PhotoOrPicture | None = None  # the example that shows the thing

    @classmethod
    def read(cls, results: Results, search: Search) -> Self:
        """Not for the GUI thread."""
        parts = results.liked_boxes
        candidates = [*filter(drawn_box, search.like[::-1]), *search.like]
        pictured = next((each for each in candidates if each in parts), None)
        return cls(results.explanation.following, parts, pictured)


def can_follow(search: Search, reading: str | None) -> bool:
    """A look is read from liked examples, and a thing from those or from a phrase."""
    if reading == "thing":
        return bool(search.like or search.text)
    return reading != "look" or bool(search.like)


def drawn_box(example: PhotoOrPicture) -> Box | None:
    return example.box if isinstance(example, Picture) else None


def liked_box_on(example: PhotoOrPicture, search: Search) -> Picture | None:
    """The newest of the liked boxes that were drawn on this photo or picture."""
    return next((box for box in search.liked_boxes[::-1] if _lies_on(box, example)), None)


def _lies_on(box: Picture, example: PhotoOrPicture) -> bool:
    if not isinstance(example, Photo):
        return box.whole == example.thumbnail
    ref = box.source
    return isinstance(ref, PhotoRef) and (ref.catalogue, ref.id) == (example.catalogue, example.id)
