"""A quick, rough score for every photo, from a few hundred features of the blocked matrix."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..library.snapshot import BLOCK_ROWS, MatrixView, Snapshot, as_block
from ..threads import shared_out
from ..values.columns import Columns
from ..values.gather import part_products
from .geometry import unit_rows
from .kernels import (
    SCAN_GROUP,
    SCAN_SHIFT,
    SCAN_WEIGHT_LIMIT,
    SCRATCH_LINES,
    best_sums,
    count_agreeing,
    scan,
)

SCAN_FEATURES = 240
SCAN_COMPONENTS = 126  # a multiple of 7, and below 128
SAME_PROBE = 0.85  # the cosine from which two probes are scanned as one
BLOCKS_A_JOB = 12  # their sums stay in the processor's cache

_tails: "WeakKeyDictionary[MatrixView, np.ndarray]" = WeakKeyDictionary()


class _SetScan(NamedTuple):
    view: MatrixView
    tail: np.ndarray
    stored: np.ndarray
    weights: np.ndarray

    def add_to(self, sums: np.ndarray, first_block: int) -> None:
        whole = np.asarray(self.view.blocks)[first_block : first_block + len(sums)]
        scan(whole, self.stored, self.weights, sums)
        if len(whole) < len(sums):
            scan(self.tail, self.stored, self.weights, sums[len(whole) :])


def rough_scores(
    snapshot: Snapshot, columns: Columns, probes: np.ndarray, features: int = SCAN_FEATURES
) -> np.ndarray:
    """For each row, its best dot product with a probe, centred and on one scale for all probes.

    It reads only the `features` that weigh most. Rows that a set does not cover yet are
    scanned on the other sets.
    """
    scores, start = np.empty(len(snapshot.keys), np.float32), 0
    covered = np.zeros(len(columns), int)
    for name, (run, _) in columns.sets.items():
        covered[run] = snapshot.matrices[name].count
    for stop in np.unique(covered).tolist():
        had = covered >= stop
        blocks = range(start // BLOCK_ROWS, -(-stop // BLOCK_ROWS))
        found = _scan_blocks(snapshot, columns.take(had), probes[:, had], blocks, features)
        if (start, stop) == (0, len(scores)):
            return found[:stop]
        scores[start:stop] = found[start % BLOCK_ROWS :][: stop - start]
        start = stop
    scores[start:] = -1e30
    return scores


def _scan_blocks(
    snapshot: Snapshot, columns: Columns, probes: np.ndarray, blocks: range, features: int
) -> np.ndarray:
    strengths = _strengths(probes, columns)
    places = np.sort(np.argsort(-(strengths**2).sum(axis=0), kind="stable")[:features])
    columns = columns.take(places)
    per_byte = unit_rows(strengths[:, places]) / (columns.spread * columns.span)
    steps = np.maximum(np.abs(per_byte).max(axis=1), 1e-12) / SCAN_WEIGHT_LIMIT
    weights = np.rint(per_byte / steps[:, None]).astype(np.int16)
    sets = [
        _set_scan(snapshot.matrices[name], stored, weights[:, run])
        for name, (run, stored) in columns.sets.items()
    ]
    # Each probe's sum for the collection's mean, less what the scan's rounding loses.
    mean_sums = weights @ columns.mean_codes / 2**SCAN_SHIFT
    centres = np.rint(mean_sums - len(columns) / 8).astype(np.int16)
    scores = np.empty((len(blocks), BLOCK_ROWS), np.float32)

    def score_blocks(first: int) -> None:
        out = scores[first : first + BLOCKS_A_JOB]
        sums = np.empty((len(out), len(weights), BLOCK_ROWS), np.int16)
        sums[:] = -centres[:, None]
        for each in sets:
            each.add_to(sums, blocks[first])
        best_sums(sums, steps.astype(np.float32), out)

    shared_out(score_blocks, range(0, len(scores), BLOCKS_A_JOB))
    return scores.ravel()


def linear_scorer(
    snapshot: Snapshot, columns: Columns, probes: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """As `rough_scores`, for chosen rows and in all the features."""
    per_byte = _strengths(probes, columns) / (columns.spread * columns.span)
    sets = []
    for name, (run, stored) in columns.sets.items():
        view = snapshot.matrices[name]
        weights = np.zeros((len(per_byte), view.feature_set.size), np.float32)
        weights[:, stored] = per_byte[:, run]
        sets.append((view, weights, per_byte[:, run] @ columns.mean_codes[run, None]))

    def score(rows: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(per_byte), len(rows)), np.float32)
        for view, weights, centres in sets:
            covered = np.flatnonzero(rows < view.count)
            products = np.empty((len(weights), len(covered), 1), np.float32)
            part_products(view.rows, rows[covered], 0, weights, products)
            sums[:, covered] += products[..., 0] - centres
        return sums.max(axis=0)

    return score


def _strengths(probes: np.ndarray, columns: Columns) -> np.ndarray:
    """Unit weights on the standardised features. Probes that nearly agree become one."""
    probes = unit_rows(probes * columns.spread)
    leaders = ((probes @ probes.T >= SAME_PROBE) | np.eye(len(probes), dtype=bool)).argmax(axis=1)
    return unit_rows(np.equal.outer(np.unique(leaders), leaders) @ probes)


def last_block(view: MatrixView) -> np.ndarray:
    """The rows after the last whole block, as one more block (1, lines, BLOCK_ROWS)."""
    if view not in _tails:
        tail = as_block(view.feature_set, view.rows[len(view.blocks) * BLOCK_ROWS :])[None]
        tail.flags.writeable = False
        _tails[view] = tail
    return _tails[view]


def rough_part_scores(view: MatrixView, query: np.ndarray) -> np.ndarray:
    """For each row, its best part's count of signs that agree with the query's heaviest ones."""
    layout = view.feature_set.parts
    assert layout and layout.scanned
    components = np.sort(np.argsort(-np.abs(query), kind="stable")[:SCAN_COMPONENTS])
    flips = np.where(query[components] < 0, ~np.uint64(0), np.uint64(0))
    counts = np.empty((len(view.blocks) + 1, BLOCK_ROWS), np.uint8)

    def count_block(number: int) -> None:
        block = view.blocks[number] if number < len(view.blocks) else last_block(view)[0]
        signs = block[view.feature_set.size :].view(np.uint64).reshape(layout.size, -1)
        scratch = np.empty_like(signs[:SCRATCH_LINES])
        count_agreeing(signs, components, flips, counts[number], scratch)

    def count_blocks(first: int) -> None:
        for number in range(first, min(first + BLOCKS_A_JOB, len(counts))):
            count_block(number)

    shared_out(count_blocks, range(0, len(counts), BLOCKS_A_JOB))
    return counts.ravel()[: view.count]


def _set_scan(view: MatrixView, stored: np.ndarray, weights: np.ndarray) -> _SetScan:
    padding = np.zeros((len(weights), -len(stored) % SCAN_GROUP), np.int16)
    padded = np.ascontiguousarray(np.hstack([weights, padding]))
    return _SetScan(view, last_block(view), np.resize(stored, padded.shape[1]), padded)
