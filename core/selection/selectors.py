"""The papers' scorers as selectors, which cope with any number of marks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np

from ...features.errors import MorelikeError
from ..values.examples import Examples, Scored, Selector
from . import prasad
from .relieff import relieff

Scorer = Callable[[np.ndarray, np.ndarray], np.ndarray]

HYBRID_SWITCH = 20
# Past this many marks ReliefF visits a sample of them, so that its cost grows linearly.
RELIEFF_VISITS = 200
# What arithmetic on too few rows raises. A misspelt name in a selector is not among them.
_TOO_FEW_ROWS = (ValueError, IndexError, ArithmeticError, AssertionError, RuntimeWarning)


def contrast(examples: Examples) -> np.ndarray:
    """Delta-mean, with the collection's mean or deviation wherever the marks give none."""
    columns = examples.columns
    sides = (examples.liked, examples.unliked)
    means = [side.mean(axis=0) if len(side) else columns.mean for side in sides]
    sigmas = [prasad.sigma(side) if len(side) > 1 else columns.spread for side in sides]
    return np.abs(means[0] - means[1]) / np.maximum(sigmas[0] + sigmas[1], prasad.SIGMA_FLOOR)


def run_selector(selector: Selector, name: str, examples: Examples) -> Scored:
    """Any selector's scores, or those of `contrast` where it cannot choose.

    It cannot when it scores every feature the same, or when it fails or gives NaN while either
    side has fewer than the two marks that a spread needs.
    """
    few_marks = min(len(examples.liked), len(examples.unliked)) < 2
    try:
        with np.errstate(divide="ignore", invalid="ignore"):
            result = selector(examples)
    except _TOO_FEW_ROWS:
        if not few_marks:
            raise
        return Scored(contrast(examples), "contrast")
    if result is None:
        raise MorelikeError(f"The selector {name} returned nothing.")
    given, name, look_odds = result if isinstance(result, Scored) else Scored(result, name)
    scores = np.asarray(given, np.float64)
    undefined = np.isnan(scores)
    if few_marks and undefined.any():
        return Scored(contrast(examples), "contrast")
    if scores.shape != (len(examples.columns),) or undefined.any():
        raise MorelikeError("A selector must give one score for each feature, and no NaN.")
    if name != "all" and len(scores) > 1 and (scores == scores[0]).all():
        return Scored(contrast(examples), "contrast")
    return Scored(scores, name, look_odds)


def with_fallback(name: str, scorer: Scorer, unlikes_needed: int) -> Selector:
    """Run `scorer` when it has two likes and enough unlikes, and `contrast` until then."""

    def select(examples: Examples) -> Scored:
        if len(examples.liked) < 2 or len(examples.unliked) < unlikes_needed:
            return Scored(contrast(examples), "contrast")
        return Scored(scorer(examples.liked, examples.unliked), name)

    return select


def untied_membership(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    """Membership takes few values. Among equals, prefer unlikes that lie further out."""
    gap = np.abs(unliked - liked.mean(axis=0)).mean(axis=0) / prasad.sigma(liked)
    step = 1 / (len(liked) + len(unliked))
    return prasad.membership(liked, unliked) + 1e-3 * step * gap / (1 + gap)


def two_class_relieff(liked: np.ndarray, unliked: np.ndarray) -> np.ndarray:
    classes = np.repeat([1, 0], [len(liked), len(unliked)])
    return relieff(np.vstack([liked, unliked]), classes, visits=RELIEFF_VISITS)


PAPER_SELECTORS: dict[str, Selector] = {
    name: with_fallback(name, scorer, unlikes_needed)
    for name, scorer, unlikes_needed in (
        ("delta-mean", prasad.delta_mean, 2),
        ("inverse-sigma", prasad.inverse_sigma, 0),
        ("membership", untied_membership, 1),
        ("entropy-positive", prasad.entropy_positive, 0),
        ("entropy-both", prasad.entropy_both, 2),
        ("kl-asymmetric", prasad.kl_asymmetric, 2),
        ("kl-symmetric", prasad.kl_symmetric, 2),
        ("relieff", two_class_relieff, 1),
    )
}


def hybrid(examples: Examples) -> np.ndarray | Scored:
    """Prasad's recommendation: membership until both sets are large enough for histograms."""
    large = min(len(examples.liked), len(examples.unliked)) >= HYBRID_SWITCH
    return PAPER_SELECTORS["kl-symmetric" if large else "membership"](examples)


def every_feature(examples: Examples) -> Scored:
    return Scored(np.ones(examples.liked.shape[1]), "all")


def at_random(examples: Examples) -> Scored:
    """A floor to measure selectors against. The same marks give the same features."""
    seed = crc32(examples.liked.tobytes(), crc32(examples.unliked.tobytes()))
    return Scored(np.random.default_rng(seed).random(len(examples.columns)), "random")


@dataclass(frozen=True, repr=False)
class FixedScores:
    """A selector whose scores were fitted beforehand, and so do not follow the marks."""

    scorer: str
    names: tuple[str, ...]
    scores: tuple[float, ...]

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        return cls(fields["scorer"], tuple(fields["names"]), tuple(fields["scores"]))

    def __call__(self, examples: Examples) -> Scored:
        known = dict(zip(self.names, self.scores, strict=True))
        if known.keys().isdisjoint(examples.columns.names):
            raise MorelikeError(f"{self.scorer} was fitted on other features; fit it again")
        lowest = min(self.scores)
        scores = [known.get(name, lowest) for name in examples.columns.names]
        return Scored(np.array(scores), self.scorer)

    def __repr__(self) -> str:
        return self.scorer
