"""Keeps the candidates in the index, because finding them among a million rows takes seconds."""

import numpy as np
from numpy.typing import NDArray

from ..library.reading.index_view import IndexView
from ..library.store import findings
from .candidates import candidate_sets

_RULE = "look-alikes, by rule 1"  # raise the number when `candidate_sets` would answer otherwise


def kept_candidate_sets(view: IndexView) -> list[NDArray[np.int64]]:
    """As `candidate_sets`. They hold until a photo is added, however many go."""
    snapshot = view.snapshot
    look = snapshot.matrices.get("look")
    live = snapshot.live & (np.arange(len(snapshot.live)) < (look.count if look else 0))
    marks = (snapshot.keys | np.uint64(1)).astype(np.uint16) * live  # tell a row's content
    if kept := findings.load_candidates(view.folder, _RULE):
        earlier = np.frombuffer(kept[0], np.uint16)
        if len(earlier) == len(marks) and ((earlier == marks) | ~live).all():
            rows, ends = (np.frombuffer(each, np.int64) for each in kept[1:])
            return [left for each in np.split(rows, ends) if len(left := each[live[each]]) > 1]
    sets = candidate_sets(snapshot)
    rows = np.concatenate([np.zeros(0, np.int64), *sets])
    ends = np.cumsum([len(each) for each in sets], dtype=np.int64)
    findings.save_candidates(view.folder, _RULE, *(each.tobytes() for each in (marks, rows, ends)))
    return sets
