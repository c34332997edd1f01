"""The rankers' compiled loops."""

import numpy as np

from ...features.compiled import kernel

SCAN_GROUP = 8  # features read side by side
SCAN_WEIGHT_LIMIT = 32767 // (255 * 4)  # four products are added up in 16 bits
SCAN_SHIFT = 6  # and then lose this many, so that the sum of 256 fits in 16 bits as well
SCRATCH_LINES = 10  # of `count_agreeing`: seven binary digits of a count, and three of a sum
# A photo that lacks a set is taken to agree there this much as well as it does elsewhere.
MISSING_AGREEMENT = 0.4


@kernel("float32[:,:], float32[:,:,:], int64[:], float64[:], float32[:]")
def weigh_families(
    whole: np.ndarray,
    damped: np.ndarray,
    edges: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Scale each photo's family, in place, until `|whole|^2 - |damped|^2` is the family's weight.

    Family f is `whole[photo, edges[f] : edges[f + 1]]` and `damped[photo, f]`.
    Where that is all zero, the photo lacks the family. `squares` (families,) is scratch.
    """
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


@kernel("uint8[:,:,:], uint32[:], int16[:,:], int16[:,:,:]")
def scan(blocks: np.ndarray, columns: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
    """Add `weights[probe] @ blocks[block, columns] >> SCAN_SHIFT` to `sums[block, probe]`.

    The count of columns is a multiple of SCAN_GROUP, and no weight passes SCAN_WEIGHT_LIMIT. Each
    four products are rounded down together.
    """
    for b in range(len(blocks)):
        block = blocks[b]
        for c in range(0, len(columns), SCAN_GROUP):
            n = columns[c:]
            f0, f1, f2, f3 = block[n[0]], block[n[1]], block[n[2]], block[n[3]]
            f4, f5, f6, f7 = block[n[4]], block[n[5]], block[n[6]], block[n[7]]
            for probe in range(len(weights)):
                w, total = weights[probe][c:], sums[b, probe]
                w0, w1, w2, w3, w4, w5, w6, w7 = w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]
                for p in range(len(f0)):
                    first = np.int16(w0 * f0[p] + w1 * f1[p] + w2 * f2[p] + w3 * f3[p])
                    second = np.int16(w4 * f4[p] + w5 * f5[p] + w6 * f6[p] + w7 * f7[p])
                    total[p] += (first >> SCAN_SHIFT) + (second >> SCAN_SHIFT)


@kernel("int16[:,:,:], float32[:], float32[:,:]")
def best_sums(sums: np.ndarray, steps: np.ndarray, best: np.ndarray) -> None:
    """Set `best[block]` to the highest `sums[block, probe] * steps[probe]`."""
    for b in range(len(sums)):
        out = best[b]
        out[:] = -1e30
        for probe in range(len(steps)):
            total, step = sums[b, probe], steps[probe]
            for p in range(len(out)):
                out[p] = max(out[p], np.float32(total[p]) * step)


@kernel("uint64[:,:], int64[:], uint64[:], uint8[:], uint64[:,:]")
def count_agreeing(
    signs: np.ndarray,
    components: np.ndarray,
    flips: np.ndarray,
    best: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Set `best[row]` to the most ones that any of its parts has in `signs[components] ^ flips`.

    A line of `signs` is 64-bit words of bits [part, row]. The counts are kept bit-sliced: word w of
    `digits[d]` has binary digit d of 64 counts. Carry-save adders take seven components at a time.
    `scratch` is SCRATCH_LINES such lines.
    """
    words = len(best) // 64
    digits, sums = scratch[:7], scratch[7:]
    digits[:] = 0
    ones, twos, fours = sums[0], sums[1], sums[2]
    for c in range(0, len(components), 7):
        n = components[c:]
        f = flips[c:]
        f0, f1, f2, f3, f4, f5, f6 = f[0], f[1], f[2], f[3], f[4], f[5], f[6]
        s0, s1, s2, s3 = signs[n[0]], signs[n[1]], signs[n[2]], signs[n[3]]
        s4, s5, s6 = signs[n[4]], signs[n[5]], signs[n[6]]
        for w in range(len(ones)):
            a, a_carry = _add(s0[w] ^ f0, s1[w] ^ f1, s2[w] ^ f2)
            b, b_carry = _add(s3[w] ^ f3, s4[w] ^ f4, s5[w] ^ f5)
            ones[w], carry = _add(a, b, s6[w] ^ f6)
            twos[w], fours[w] = _add(a_carry, b_carry, carry)
        digit = digits[0]
        for w in range(len(ones)):  # from here on, `ones` is the carry
            digit[w], ones[w] = digit[w] ^ ones[w], digit[w] & ones[w]
        for d in range(1, 3):
            digit, added = digits[d], sums[d]
            for w in range(len(ones)):
                digit[w], ones[w] = _add(digit[w], added[w], ones[w])
        for d in range(3, 7):
            digit = digits[d]
            for w in range(len(ones)):
                digit[w], ones[w] = digit[w] ^ ones[w], digit[w] & ones[w]
    # The highest count, from its top digit down: a part stays in while it has every digit found.
    running, found = ones, twos[:words]
    running[:] = ~np.uint64(0)
    best[:] = 0
    for d in range(6, -1, -1):
        found[:] = 0
        for start in range(0, len(running), words):
            part, digit = running[start:], digits[d][start:]
            for w in range(words):
                found[w] |= part[w] & digit[w]
        for start in range(0, len(running), words):
            part, digit = running[start:], digits[d][start:]
            for w in range(words):
                part[w] &= digit[w] | ~found[w]
        for w in range(words):
            word, counts = found[w], best[64 * w :]
            for bit in range(64):
                counts[bit] = 2 * counts[bit] + np.uint8((word >> np.uint64(bit)) & np.uint64(1))


def _add(a: np.uint64, b: np.uint64, c: np.uint64) -> tuple[np.uint64, np.uint64]:
    """A full adder in each bit: the sums, and the carries."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


@kernel("float32[:,:], float32[:,:], float32[:]")
def best_ratio(photos: np.ndarray, examples: np.ndarray, best: np.ndarray) -> None:
    """Set `best[photo]` to its highest mean of min / max with an example; 0 / 0 counts as 1."""
    best[:] = 0
    for p in range(len(photos)):
        for e in range(len(examples)):
            total = np.float32(0)
            for f in range(photos.shape[1]):
                larger = max(photos[p, f], examples[e, f])
                total += min(photos[p, f], examples[e, f]) / larger if larger else np.float32(1)
            best[p] = max(best[p], total / photos.shape[1])


@kernel("float32[:,:], int32[:,:], float32[:,:]")
def nearest_neighbours(cosines: np.ndarray, neighbours: np.ndarray, theirs: np.ndarray) -> None:
    """Fill `neighbours[photo]` with the others, nearest first, and `theirs` with the cosines."""
    count = neighbours.shape[1]
    for photo in range(len(cosines)):
        found, best, row = neighbours[photo], theirs[photo], cosines[photo]
        found[:], best[:] = 0, -1e30
        # Photos come in order of score, so those just before are likely near, and raise the bar.
        for step in range(1, len(row)):
            other = photo - step if step <= photo else step
            if row[other] > best[count - 1]:
                place = count - 1
                while place and best[place - 1] < row[other]:
                    best[place], found[place] = best[place - 1], found[place - 1]
                    place -= 1
                best[place], found[place] = row[other], other


@kernel("float64[:], int32[:,:], float32[:,:], float64[:]")
def sum_over_links(
    values: np.ndarray, neighbours: np.ndarray, links: np.ndarray, sums: np.ndarray
) -> None:
    """Set `sums[photo]` to its neighbours' values, each times its link. Links go both ways."""
    sums[:] = 0
    for photo in range(len(values)):
        for n in range(neighbours.shape[1]):
            other = neighbours[photo, n]
            sums[photo] += links[photo, n] * values[other]
            sums[other] += links[photo, n] * values[photo]
