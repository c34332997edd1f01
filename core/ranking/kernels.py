"""The rankers' compiled loops."""

import numpy as np

from ...features.compiled import kernel

SCAN_GROUP = 8  # features read side by side
SCAN_WEIGHT_LIMIT = 32767 // (255 * 4)  # four products are added up in 16 bits
# A photo that lacks a set is taken to agree there this much as well as it does elsewhere.
MISSING_AGREEMENT = 0.4


@kernel
def weigh_families(
    whole: np.ndarray, damped: np.ndarray, edges: np.ndarray, weights: np.ndarray
) -> None:
    """Scale each photo's family, in place, until `|whole|^2 - |damped|^2` is the family's weight.

    Family f is `whole[photo, edges[f] : edges[f + 1]]` and `damped[photo, f]`.
    Where that is all zero, the photo lacks the family.
    """
    squares = np.empty(len(weights), np.float32)
    for photo in range(len(whole)):
        present = 0.0
        for f in range(len(weights)):
            total = np.float32(0)
            own, less = whole[photo][edges[f] : edges[f + 1]], damped[photo, f]
            for c in range(len(own)):
                total += own[c] * own[c]
            for c in range(len(less)):
                total -= less[c] * less[c]
            squares[f] = total
            present += weights[f] * (total > 0)
        boost = 1 + MISSING_AGREEMENT * (1 / max(present, 1e-6) - 1)
        for f in range(len(weights)):
            scale = np.float32(boost * np.sqrt(weights[f] / max(squares[f], 1e-12)))
            own, less = whole[photo][edges[f] : edges[f + 1]], damped[photo, f]
            for c in range(len(own)):
                own[c] *= scale
            for c in range(len(less)):
                less[c] *= scale


@kernel
def scan(blocks: np.ndarray, columns: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
    """Add `weights[probe] @ blocks[block, columns]` to `sums[block, probe]`, in whole numbers.

    The count of columns is a multiple of SCAN_GROUP, and no weight passes SCAN_WEIGHT_LIMIT.
    """
    for b in range(len(blocks)):
        block = blocks[b]
        for c in range(0, len(columns), SCAN_GROUP):
            n = columns[c:]
            f0, f1, f2, f3 = block[n[0]], block[n[1]], block[n[2]], block[n[3]]
            f4, f5, f6, f7 = block[n[4]], block[n[5]], block[n[6]], block[n[7]]
            for probe in range(len(weights)):
                w0, w1, w2, w3, w4, w5, w6, w7 = weights[probe, c : c + SCAN_GROUP]
                total = sums[b, probe]
                for p in range(len(f0)):
                    first = np.int16(w0 * f0[p] + w1 * f1[p] + w2 * f2[p] + w3 * f3[p])
                    total[p] += first + np.int16(w4 * f4[p] + w5 * f5[p] + w6 * f6[p] + w7 * f7[p])


@kernel
def best_sums(sums: np.ndarray, centres: np.ndarray, steps: np.ndarray, best: np.ndarray) -> None:
    """Set `best[block]` to the highest `(sums[block, probe] - centres[probe]) * steps[probe]`."""
    for b in range(len(sums)):
        out = best[b]
        out[:] = -1e30
        for probe in range(len(steps)):
            total, centre, step = sums[b, probe], centres[probe], steps[probe]
            for p in range(len(out)):
                out[p] = max(out[p], np.float32(np.int32(total[p] - centre)) * step)


@kernel
def best_ratio(photos: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """For each photo, its highest mean of min / max with an example; 0 / 0 counts as 1."""
    best = np.zeros(len(photos), np.float32)
    for p in range(len(photos)):
        for e in range(len(examples)):
            total = np.float32(0)
            for f in range(photos.shape[1]):
                larger = max(photos[p, f], examples[e, f])
                total += min(photos[p, f], examples[e, f]) / larger if larger else np.float32(1)
            best[p] = max(best[p], total / photos.shape[1])
    return best


@kernel
def nearest_neighbours(cosines: np.ndarray, count: int) -> np.ndarray:
    """For each photo, the `count` others with the highest cosines, nearest first."""
    neighbours = np.zeros((len(cosines), count), np.int32)
    best = np.empty(count, np.float32)
    for photo in range(len(cosines)):
        found, row = neighbours[photo], cosines[photo]
        best[:] = -1e30
        # Photos come in order of score, so those just before are likely near, and raise the bar.
        for step in range(1, len(row)):
            other = photo - step if step <= photo else step
            if row[other] > best[count - 1]:
                place = count - 1
                while place and best[place - 1] < row[other]:
                    best[place], found[place] = best[place - 1], found[place - 1]
                    place -= 1
                best[place], found[place] = row[other], other
    return neighbours


@kernel
def diffuse(
    scores: np.ndarray, neighbours: np.ndarray, links: np.ndarray, trust: float, steps: int
) -> np.ndarray:
    """Repeat `f = trust * (mean of f over the links, both ways) + (1 - trust) * scores`."""
    degree = np.full(len(scores), 1e-30)
    for photo in range(len(scores)):
        for n in range(neighbours.shape[1]):
            degree[photo] += links[photo, n]
            degree[neighbours[photo, n]] += links[photo, n]
    spread = scores.copy()
    for _ in range(steps):
        sums = np.zeros(len(scores))
        for photo in range(len(scores)):
            for n in range(neighbours.shape[1]):
                other = neighbours[photo, n]
                sums[photo] += links[photo, n] * spread[other]
                sums[other] += links[photo, n] * spread[photo]
        for photo in range(len(scores)):
            spread[photo] = trust * sums[photo] / degree[photo] + (1 - trust) * scores[photo]
    return spread
