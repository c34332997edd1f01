"""One record for each feature set. Importing this loads no extractor and no runtime."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from itertools import accumulate, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from .look.names import GROUPS, FeatureGroup

if TYPE_CHECKING:
    import numpy as np

Extractor = Callable[..., "np.ndarray"]  # takes a thumbnail and, if the set has parts, a box
Box = tuple[float, float, float, float]  # left, top, right and bottom, as fractions
ZERO_CODE = 128  # what a network's 0 is stored as


class Family(NamedTuple):
    name: str
    start: int
    stop: int


@dataclass(frozen=True)
class PartLayout:
    """After its features, a row holds `count` vectors of `size` codes, and then their boxes."""

    count: int
    size: int
    scanned: bool  # whether the codes centre on zero, so that their signs can find candidates


class SourceFile(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    """Weights on the Hugging Face hub."""

    repo: str
    revision: str
    files: tuple[SourceFile, ...]
    builder: str  # "module:function", from the files' paths to the graphs' names and bytes
    seconds_per_photo: float  # on one core of a recent desktop; for estimates shown beforehand

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)


@dataclass(frozen=True)
class FeatureSet:
    name: str
    title: str  # what the set gives, in the user's words
    recipe: int  # goes up whenever the bytes for a given thumbnail change
    groups: tuple[FeatureGroup, ...] = field(repr=False)  # ordered by family
    prior_weights: Mapping[str, float]  # each family's weight before any mark
    phrase_space: str | None = None  # recipes that share it can be searched with one text encoder
    extractor: str | None = None  # "module:function"; None if the set exists only as stored
    model: Model | None = None
    parts: PartLayout | None = None
    is_own: bool = False  # the user gave its values, and it is searched only by name
    benefit: str = ""  # why its model is worth the download
    progress_title: str = "Computing features"
    worker_limit: int | None = None  # each worker holds its own copy of the network

    @cached_property
    def size(self) -> int:
        return sum(len(group.features) for group in self.groups)

    @cached_property
    def row_bytes(self) -> int:
        return self.size + (self.parts.count * (self.parts.size + 4) if self.parts else 0)

    @cached_property
    def families(self) -> tuple[Family, ...]:
        sizes = {
            family: sum(len(group.features) for group in groups)
            for family, groups in groupby(self.groups, lambda group: group.family)
        }
        stops = zip(sizes, accumulate(sizes.values()), strict=True)
        return tuple(Family(name, stop - sizes[name], stop) for name, stop in stops)


def numbered_group(family: str, size: int) -> FeatureGroup:
    """Features that have no names of their own, such as a network's."""
    return FeatureGroup(family, family, tuple(f"{family} pattern {n + 1}" for n in range(size)))


_LOOK = FeatureSet(
    name="look",
    title="Colour, texture and shape",
    recipe=1,
    groups=GROUPS,
    prior_weights={"colour": 0.24, "texture": 0.24, "shape": 0.24, "wavelet": 0.04},
    extractor="look.extract:look_codes",
    progress_title="Reading photos",
)
_SUBJECT = FeatureSet(
    name="subject",
    title="Recognise subjects",
    recipe=4,
    groups=(numbered_group("object", 384), numbered_group("scene", 384)),
    prior_weights={"object": 1.0, "scene": 0.2},
    extractor="networks.subject:subject_codes",
    model=Model(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        (
            SourceFile(
                "model.safetensors",
                88_249_960,
                "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
            ),
        ),
        builder="networks.architectures:subject_files",
        seconds_per_photo=0.03,
    ),
    parts=PartLayout(12, 384, scanned=True),
    benefit="Colour and texture cannot find “my dog” or “bicycles”. A small model can.",
    progress_title="Learning subjects",
    worker_limit=8,
)
_WORDS = FeatureSet(
    name="words",
    title="Better results, and search by words",
    recipe=3,
    groups=(numbered_group("words", 768),),
    prior_weights={"words": 1.6},
    phrase_space="siglip-base-patch16-224",
    extractor="networks.words:image_codes",
    model=Model(
        "google/siglip-base-patch16-224",
        "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
        (
            SourceFile(
                "spiece.model",
                798_330,
                "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec",
            ),
            SourceFile(
                "model.safetensors",
                812_672_320,
                "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
            ),
        ),
        builder="networks.architectures:words_files",
        seconds_per_photo=0.1,
    ),
    parts=PartLayout(25, 768, scanned=False),
    benefit="A larger model improves every search, and lets you type what you are looking for, "
    "such as “red bus”.",
    progress_title="Learning words",
    worker_limit=3,
)

SETS = {each.name: each for each in (_LOOK, _SUBJECT, _WORDS)}
DEFAULT_SETS = ("look", "subject")


def set_of_family() -> dict[str, str]:
    """The set that has each family, among the sets that Morelike computes."""
    return {family.name: name for name, each in SETS.items() for family in each.families}


def with_models() -> dict[str, Model]:
    """The model of each set that needs one."""
    return {name: each.model for name, each in SETS.items() if each.model}


def load_function(address: str) -> Callable[..., Any]:
    """Import a "module:function" of this package."""
    module, function = address.split(":")
    return getattr(import_module(f".{module}", __package__), function)


def load_extractor(name: str) -> Extractor:
    """The function that turns an opened thumbnail into that set's bytes."""
    return load_function(str(SETS[name].extractor))
