"""Loads the round's kernels, compiling any that are not cached, so that no search has to."""

from ...features.compiled import load_kernels_of
from ..ranking import kernels as ranking
from ..selection import kernels as selection
from ..values import gather, quantiles


def load_kernels() -> None:
    load_kernels_of(gather, quantiles, ranking, selection)
