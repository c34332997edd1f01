"""Measuring retrieval: labels, measures, the simulated user and the papers' experiments."""

from .fitting import fit_relieff
from .labels import Label, Labels, labels_from, read_labels
from .replay import export_search, replay_search
from .setups import Setup
from .simulation import Query, User, pick_queries
from .trials import Evaluation, evaluate

__all__ = [
    "Evaluation",
    "Label",
    "Labels",
    "Query",
    "Setup",
    "User",
    "evaluate",
    "export_search",
    "fit_relieff",
    "labels_from",
    "pick_queries",
    "read_labels",
    "replay_search",
]
