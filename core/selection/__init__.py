"""Feature selection: examples in, one score per feature out."""

from ..values.examples import Examples, Scored, Selector
from .auto import auto
from .extremes import extremes
from .selectors import PAPER_SELECTORS, FixedScores, at_random, every_feature, hybrid

SELECTORS: dict[str, Selector] = {
    "auto": auto,
    "extremes": extremes,
    "hybrid": hybrid,
    **PAPER_SELECTORS,
    "all": every_feature,
    "random": at_random,
}

__all__ = ["SELECTORS", "Examples", "FixedScores", "Scored", "Selector"]
