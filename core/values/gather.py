"""The compiled loops that read scattered rows of a matrix."""

import numpy as np

from ...features.compiled import kernel, prefetch

CACHE_LINE = 64
ROWS_AHEAD = 4


@kernel(
    "uint8[:,:], int64[:], uint32[:], float32[:], float32[:], float32[:,:], int64[:], int64, "
    "uint8[:]"
)
def gather(
    matrix: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    low: np.ndarray,
    gain: np.ndarray,
    values: np.ndarray,
    into: np.ndarray,
    first_column: int,
    picked: np.ndarray,  # scratch, one for each column
) -> None:
    """Set `values[into, first_column:]` to `(matrix[rows, columns] - low) * gain`."""
    for n in range(len(rows)):
        ahead = matrix[rows[min(n + ROWS_AHEAD, len(rows) - 1)]]
        for at in range(columns[0], columns[-1] + CACHE_LINE, CACHE_LINE):
            prefetch(ahead, at)
        source, target = matrix[rows[n]], values[into[n]][first_column:]
        for c in range(len(columns)):
            picked[c] = source[columns[c]]
        for c in range(len(columns)):
            target[c] = (np.float32(picked[c]) - low[c]) * gain[c]


@kernel("uint8[:,:], int64[:], int64, float32[:,:], float32[:,:,:]")
def part_products(
    matrix: np.ndarray, rows: np.ndarray, start: int, queries: np.ndarray, products: np.ndarray
) -> None:
    """Set `products[query, n, part]` to the query's dot product with that part of `rows[n]`."""
    size = queries.shape[1]
    for n in range(len(rows)):
        ahead = matrix[rows[min(n + 1, len(rows) - 1)]]
        for p in range(products.shape[2]):
            first = start + p * size
            for at in range(first, first + size, CACHE_LINE):
                prefetch(ahead, at)
            codes = matrix[rows[n]][first:]
            for q in range(len(queries)):
                query, total = queries[q], np.float32(0)
                for c in range(size):
                    total += query[c] * np.float32(codes[c])
                products[q, n, p] = total


@kernel("uint8[:,:], int64[:], int64[:], float32[:,:], float64[:]")
def sum_by_code(
    matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, terms: np.ndarray, sums: np.ndarray
) -> None:
    """Set `sums[n]` to the sum over c of `terms[c, matrix[rows[n], columns[c]]]`."""
    for n in range(len(rows)):
        ahead = matrix[rows[min(n + ROWS_AHEAD, len(rows) - 1)]]
        for at in range(columns[0], columns[-1] + CACHE_LINE, CACHE_LINE):
            prefetch(ahead, at)
        codes, total = matrix[rows[n]], 0.0
        for c in range(len(columns)):
            total += terms[c, codes[columns[c]]]
        sums[n] = total
