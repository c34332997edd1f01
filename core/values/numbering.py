"""Gives each feature of a collection's sets a number."""

from collections.abc import Iterable

import numpy as np

from ...features.sets import SETS, FeatureSet


class Numbering:
    """Numbers run through Morelike's own sets in their order, then through others by name."""

    def __init__(self, sets: Iterable[FeatureSet]) -> None:
        given = {each.name: each for each in sets}
        ordered = [given[name] for name in dict.fromkeys([*SETS, *sorted(given)]) if name in given]
        self.count = 0
        self.set_spans: dict[str, slice] = {}
        self.family_spans: dict[str, slice] = {}
        self.set_of_family: dict[str, str] = {}
        self.prior_weights: dict[str, float] = {}
        for each in ordered:
            first, self.count = self.count, self.count + each.size
            self.set_spans[each.name] = slice(first, self.count)
            self.prior_weights.update(each.prior_weights)
            for family in each.families:
                self.family_spans[family.name] = slice(first + family.start, first + family.stop)
                self.set_of_family[family.name] = each.name
        groups = [group.features for each in ordered for group in each.groups]
        self.names = np.array([name for group in groups for name in group], object)
        self.group_of_feature = np.repeat(np.arange(len(groups)), [len(each) for each in groups])
