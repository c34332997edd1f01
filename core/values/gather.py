"""The compiled loops that read scattered rows of a matrix."""

import numpy as np

from ...features.compiled import kernel

ROWS_AHEAD = 8


@kernel
def gather(
    matrix: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    low: np.ndarray,
    gain: np.ndarray,
    values: np.ndarray,
    into: np.ndarray,
    first_column: int,
) -> None:
    """Set `values[into, first_column:]` to `(matrix[rows, columns] - low) * gain`."""
    picked = np.empty(len(columns), np.uint8)
    for n in range(len(rows)):
        if n % ROWS_AHEAD == 0:  # touching several rows' cache lines at once overlaps the waits
            for ahead in rows[n : n + ROWS_AHEAD]:
                picked[0] += matrix[ahead, columns[0] : columns[-1] : 64].sum()
            values[into[n], first_column] = picked[0]  # or the compiler drops those reads
        source = matrix[rows[n]]
        target = values[into[n]][first_column:]
        for c in range(len(columns)):
            picked[c] = source[columns[c]]
        for c in range(len(columns)):
            target[c] = (np.float32(picked[c]) - low[c]) * gain[c]


@kernel
def part_products(
    matrix: np.ndarray, rows: np.ndarray, start: int, queries: np.ndarray, products: np.ndarray
) -> None:
    """Set `products[query, n, part]` to the query's dot product with that part of `rows[n]`."""
    size = queries.shape[1]
    part = np.empty(size, np.float32)
    for n in range(len(rows)):
        for p in range(products.shape[2]):
            codes = matrix[rows[n]][start + p * size : start + (p + 1) * size]
            for c in range(size):
                part[c] = codes[c]
            for q in range(len(queries)):
                query, total = queries[q], np.float32(0)
                for c in range(size):
                    total += query[c] * part[c]
                products[q, n, p] = total
