"""A method is a choice of features, a selector and a ranker. Importing this loads none of them."""

from typing import NamedTuple


class Method(NamedTuple):
    features: tuple[str, ...] | None  # None: all that are indexed
    selector: str
    ranker: str
    keep: float  # the share of features that the selector keeps
    summary: str


METHODS = {
    "auto": Method(None, "auto", "auto", 0.6, "Learns from the marks which features matter"),
    "prasad": Method(
        ("look",), "hybrid", "nearest", 0.25, "Prasad's hybrid selection, then the nearest example"
    ),
    "wavelet": Method(
        ("wavelet",), "relieff", "ratio", 0.5, "Wavelet norms, ReliefF and the ratio similarity"
    ),
    "rocchio": Method(None, "all", "rocchio", 0.5, "Baseline: a query moved by the marks"),
    "svm": Method(None, "all", "svm", 0.5, "Baseline: a linear support vector machine"),
}
