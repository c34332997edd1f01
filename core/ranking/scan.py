"""A quick, rough score for every photo, from a few hundred features of the blocked matrix."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from ..columns import Columns
from ..library.snapshot import MatrixView, Snapshot
from .kernels import SCAN_GROUP, SCAN_WEIGHT_LIMIT, scan

SCAN_FEATURES = 320
BLOCK = 4096
BLOCKS_A_JOB = 8  # their sums stay in the processor's cache


def rough_scores(snapshot: Snapshot, columns: Columns, probes: np.ndarray) -> np.ndarray:
    """For each row, its best dot product with a probe, centred and on one scale for all probes."""
    strengths = probes * columns.spread
    strengths /= np.maximum(np.linalg.norm(strengths, axis=1, keepdims=True), 1e-12)
    places = np.sort(np.argsort(-(strengths**2).sum(axis=0), kind="stable")[:SCAN_FEATURES])
    columns, strengths = columns.take(places), strengths[:, places]
    per_byte = strengths / (columns.spread * columns.span)
    step = np.maximum(np.abs(per_byte).max(axis=1, keepdims=True), 1e-12) / SCAN_WEIGHT_LIMIT
    weights = np.rint(per_byte / step).astype(np.int16)
    mean_bytes = columns.mean * columns.span + columns.low
    count = len(snapshot.keys)
    scores = np.empty((-(-count // BLOCK), BLOCK), np.float32)

    def score_blocks(first: int) -> None:
        out = scores[first : first + BLOCKS_A_JOB]
        sums = np.zeros((len(out), len(weights), BLOCK), np.int32)
        for name, (run, stored) in columns.sets.items():
            _add_set(snapshot.matrices[name], first, stored, weights[:, run], mean_bytes[run], sums)
        np.max(sums.astype(np.float32) * step, axis=1, out=out)

    list(_threads().map(score_blocks, range(0, len(scores), BLOCKS_A_JOB)))
    return scores.ravel()[:count]


def _add_set(
    view: MatrixView,
    first: int,
    stored: np.ndarray,
    weights: np.ndarray,
    mean_bytes: np.ndarray,
    sums: np.ndarray,
) -> None:
    padding = -len(stored) % SCAN_GROUP
    centre = np.rint(weights @ mean_bytes).astype(np.int32)[:, None]
    stored, weights = np.pad(stored, (0, padding)), np.pad(weights, ((0, 0), (0, padding)))
    blocks = np.asarray(view.blocks)[first : first + len(sums)]
    scan(blocks, stored, weights, sums)
    sums[: len(blocks)] -= centre
    last = len(view.blocks) - first
    if 0 <= last < len(sums):
        tail = np.asarray(view.rows)[len(view.blocks) * BLOCK :]
        sums[last, :, : len(tail)] += weights.astype(np.int32) @ tail[:, stored].T - centre


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8), thread_name_prefix="morelike-scan")
