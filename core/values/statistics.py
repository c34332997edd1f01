"""What a round needs to know of the whole collection, taken from a sample chosen by content."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...features.errors import MorelikeError
from ...features.sets import Family, set_of_family
from ..library.snapshot import MatrixView, Snapshot
from ..threads import shared_out, single_threaded_blas
from .balance import COMPONENTS, balancing_gains, principal_components
from .columns import Codes, Columns
from .numbering import Numbering
from .parts import PartSpace
from .quantiles import normal_levels

SAMPLE_SIZE = 4096
SMALL_SAMPLE = 512
# A set that is still being indexed joins the search once its statistics mean something.
FEWEST_PHOTOS = 50


@dataclass
class Statistics:
    samples: dict[str, np.ndarray]  # rows for each usable set, in order of content
    varying: Columns
    matrices: dict[str, MatrixView]
    _part_spaces: dict[str, PartSpace] = field(default_factory=dict)
    _chosen: dict[tuple[str, ...], Columns] = field(default_factory=dict)

    def columns(self, families: Sequence[str]) -> Columns:
        """The features of these families that are not constant."""
        key = tuple(families)
        if key not in self._chosen:
            wanted = np.zeros(len(self.varying), bool)
            for family in families:
                wanted[self.varying.families.get(family, slice(0))] = True
            self._chosen[key] = self.varying.take(wanted)
        return self._chosen[key]

    def families(self, features: str | Sequence[str] | None) -> list[str]:
        """The indexed families that these sets and families stand for; by default, Morelike's."""
        usual = [name for name in self.samples if not self.matrices[name].feature_set.is_own]
        names = [features] if isinstance(features, str) else list(features or usual)
        stored = self.varying.numbering.set_of_family
        set_of = set_of_family() | stored
        known = dict.fromkeys([*set_of.values(), *set_of])
        for name in names:
            if name not in known:
                choices = ", ".join(known)
                raise MorelikeError(
                    f"There are no features called {name!r}. Choose from: {choices}."
                )
        families = [
            family
            for family, its_set in stored.items()
            if (family in names or its_set in names) and its_set in self.samples
        ]
        if self.samples and not families:
            wanted = ",".join(dict.fromkeys(set_of.get(name, name) for name in names))
            raise MorelikeError(f"The features '{wanted}' are not indexed yet. Index them first.")
        return families

    def small_sample(self, sets: Iterable[str]) -> np.ndarray:
        """A few rows that all these sets cover."""
        return self.samples[min(sets, key=lambda name: self.matrices[name].count)][:SMALL_SAMPLE]

    def part_space(self, name: str) -> PartSpace:
        if name not in self._part_spaces:
            matrix = self.matrices[name]
            sample = matrix.rows[self.small_sample([name])]
            self._part_spaces[name] = PartSpace(matrix.feature_set, sample)
        return self._part_spaces[name]

    @cached_property
    def look_levels(self) -> np.ndarray:
        """`normal_levels` of the set `look`."""
        return normal_levels(self.matrices["look"].rows[self.samples["look"]])

    def set_of(self, family: str) -> str:
        return self.varying.numbering.set_of_family[family]


_measured: "WeakKeyDictionary[Snapshot, Statistics]" = WeakKeyDictionary()


def statistics(snapshot: Snapshot) -> Statistics:
    if snapshot not in _measured:
        _measured[snapshot] = _measure(snapshot)
    return _measured[snapshot]


@single_threaded_blas()
def _measure(snapshot: Snapshot) -> Statistics:
    numbering = Numbering(snapshot.sets.values())
    low, high, mean, spread, gain = np.zeros((5, numbering.count), np.float32)
    loadings = np.zeros((numbering.count, COMPONENTS), np.float32)
    samples = {}
    needed = max(1, min(FEWEST_PHOTOS, int(np.count_nonzero(snapshot.live)) // 2))
    for name, view in snapshot.matrices.items():
        rows = _sample(snapshot, view)
        if len(rows) >= (1 if name == "look" or view.feature_set.is_own else needed):
            samples[name] = rows

    def measure_family(name: str, family: Family) -> None:
        run = numbering.family_spans[family.name]
        codes = snapshot.matrices[name].rows[samples[name], family.start : family.stop]
        low[run], high[run] = codes.min(axis=0), codes.max(axis=0)
        mean[run] = codes.sum(axis=0, dtype=np.uint32) / len(codes)
        centred = codes - mean[run]
        spread[run] = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(codes))
        gain[run] = balancing_gains(spread[run], numbering.group_of_feature[run])
        centred *= gain[run]
        loadings[run] = principal_components(centred)

    families = [(name, family) for name in samples for family in snapshot.sets[name].families]
    shared_out(lambda each: measure_family(*each), families)
    numbers = np.flatnonzero(high > low)
    span = np.maximum(high - low, 1)
    every = Columns(
        numbering,
        np.arange(numbering.count),
        low,
        span,
        (mean - low) / span,
        spread / span,
        gain * span,
        loadings,
    )
    return Statistics(samples, every.take(numbers), snapshot.matrices)


def _sample(snapshot: Snapshot, view: MatrixView) -> np.ndarray:
    rows = np.flatnonzero(snapshot.live[: view.count])
    rows = rows[view.has(rows)] if len(view.failed) else rows
    if len(rows) > SAMPLE_SIZE:
        rows = rows[np.argpartition(snapshot.keys[rows], SAMPLE_SIZE)[:SAMPLE_SIZE]]
    return rows[np.argsort(snapshot.keys[rows])]


def matrices_of(snapshot: Snapshot) -> dict[str, np.ndarray]:
    return {name: view.rows for name, view in snapshot.matrices.items()}


class FeatureTable(NamedTuple):
    """Values as selectors see them: a row for each photo, a column for each name."""

    names: list[str]
    families: list[str]
    values: np.ndarray


def feature_table(
    snapshot: Snapshot, features: str | Sequence[str] | None, codes: Sequence[Codes] | None
) -> FeatureTable:
    """The values of the photos with these codes or, with None, of a sample of the collection."""
    known = statistics(snapshot)
    columns = known.columns(known.families(features))
    if codes is not None:
        values = columns.values(codes)
    else:
        samples = [known.samples[name] for name in columns.sets] or [np.zeros(0, np.int64)]
        values = columns.stored_values(matrices_of(snapshot), min(samples, key=len))
    return FeatureTable(columns.names, columns.family_names, values)
