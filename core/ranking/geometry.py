"""Distances and clusters that several rankers use."""

import numpy as np

from ..values.examples import Examples

MOST_PROBES = 6


def in_deviations(values: np.ndarray, examples: Examples) -> np.ndarray:
    """Values in the collection's standard deviations from its mean."""
    return (values - examples.columns.mean) / examples.columns.spread


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]


def rms_distances(photos: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The root mean square difference between each photo and each of the others."""
    squares = np.einsum("ij,ij->i", photos, photos)[:, None] + np.einsum("ij,ij->i", others, others)
    return np.sqrt(np.maximum(squares - 2 * photos @ others.T, 0) / max(photos.shape[1], 1))


def clusters(cosines: np.ndarray, most: int = MOST_PROBES) -> np.ndarray:
    """Share photos among a few groups, given their cosines: (groups, photos), rows summing to 1."""
    seeds = [int(cosines.sum(axis=1).argmax())]
    while len(seeds) < min(most, len(cosines)):
        seeds.append(int(cosines[seeds].max(axis=0).argmin()))
    shares = np.eye(len(cosines), dtype=np.float32)[seeds]
    for _ in range(3):
        products = shares @ cosines
        lengths = np.sqrt(np.maximum((products * shares).sum(axis=1, keepdims=True), 1e-12))
        nearest = (products / lengths).argmax(axis=0)
        members = np.equal.outer(np.unique(nearest), nearest)
        shares = (members / members.sum(axis=1, keepdims=True)).astype(np.float32)
    return shares


def centre_probes(examples: Examples) -> np.ndarray:
    """Probes towards each cluster of likes or, with no likes, away from the unlikes."""
    if len(examples.liked):
        liked = unit_rows(in_deviations(examples.liked, examples))
        directions = clusters(liked @ liked.T) @ liked
    else:
        directions = -in_deviations(examples.unliked, examples).mean(axis=0, keepdims=True)
    return directions / examples.columns.spread
