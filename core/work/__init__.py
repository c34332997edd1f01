"""The user's own work: marks, saved searches, history and studies. No rebuild touches it."""

from .search import Mark, Search
from .store import Work

__all__ = ["Mark", "Search", "Work"]
