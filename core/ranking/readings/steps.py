"""The settings of `auto` that `benchmarks/steps.py` changes in turn, to show what each adds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Steps:
    whitening: float = 1.0
    growth: float = 0.15
    agreement: bool = True
    fit_families: bool = True
    ridge: float = 0.2
    parts: bool = True
    expansion: float = 2.0
    spread: bool = True
