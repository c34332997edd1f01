"""How many indexing workers this computer gets, and how long they should take."""

import os

from ...features.sets import SETS

MAX_WORKERS = 12


def worker_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MAX_WORKERS)


def estimated_seconds(name: str, photos: int) -> float:
    """How long a set's model should take over so many photos."""
    model, limit = SETS[name].model, SETS[name].worker_limit or MAX_WORKERS
    return photos * model.seconds_per_photo / min(worker_count(), limit) if model else 0.0
