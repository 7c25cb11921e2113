"""Rows that are alike, in time and memory that grow with the number of rows."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from scipy import sparse

from evcoref.text.tokens import Floats, Ints

Rows: TypeAlias = sparse.csr_array | Floats

FEW = 1500
"""Among this many rows, all products at once cost less than an index."""
_AT_ONCE = 4096
_SMALL_PRODUCT = 50_000_000
"""Up to this many multiplications, a table is made of dot products. A matrix product would wake
BLAS's threads, which then spin on the cores that the transformer needs."""
_THINNING = 8
"""Each sample of the rows is this many times smaller than the one before."""
_TERMS, _POSTINGS = 32, 128
"""The inverted index looks up a row's weightiest words, and keeps the best rows of each word."""


def candidate_pairs(rows: Rows, k: int) -> Ints:
    """Sorted pairs (i < j): each row with its `k` nearest, and with a few of the nearest among
    every 8th row, every 64th, and so on.

    Without those, a thousand mentions of "quake" would be compared only with each other, and never
    with "earthquake".
    """
    count = rows.shape[0]
    if count <= 2 * k:
        return all_pairs(count)
    own, per_sample, codes = np.arange(count)[:, None], k // 4 + 1, []
    for stride in _strides(count, per_sample):
        found = stride * _search(rows, rows[::stride], k + 1 if stride == 1 else per_sample)
        real = (found >= 0) & (found != own)
        codes.append((np.minimum(own, found) * count + np.maximum(own, found))[real])
    return np.stack(np.divmod(np.unique(np.concatenate(codes)), count), axis=1)


def _strides(count: int, per_sample: int) -> list[int]:
    """1, 8, 64, ... The last stride leaves so few rows that every row is paired with them all."""
    widest, strides = math.ceil(count / per_sample), [1]
    while strides[-1] * _THINNING < widest:
        strides.append(strides[-1] * _THINNING)
    return [*strides, widest]


def all_pairs(count: int) -> Ints:
    return np.stack(np.triu_indices(count, 1), axis=1)


def nearest(rows: Rows, k: int) -> tuple[Ints, Floats]:
    """For each row, the `k` other rows with the largest product, and those products."""
    count = rows.shape[0]
    found, own = _search(rows, rows, 4 * k), np.arange(count)[:, None]
    found = np.where(found < 0, own, found)
    values = products(rows, np.stack(np.broadcast_arrays(own, found), axis=-1).reshape(-1, 2))
    values = np.where(found == own, -np.inf, values.reshape(found.shape))
    best = np.argsort(-values, axis=1, kind="stable")[:, : min(k, count - 1)]
    return np.take_along_axis(found, best, 1), np.take_along_axis(values, best, 1).clip(min=0)


def products(rows: Rows, pairs: Ints, targets: Rows | None = None) -> Floats:
    """For each pair (i, j), the product of row i with row j, or else with row j of `targets`."""
    targets = rows if targets is None else targets
    if rows.shape[0] * targets.shape[0] <= FEW**2:
        return _table(rows, targets)[pairs[:, 0], pairs[:, 1]]
    result = np.empty(len(pairs), np.float32)
    for batch in _batches(len(pairs)):
        left, right = rows[pairs[batch, 0]], targets[pairs[batch, 1]]
        dense = isinstance(rows, np.ndarray)
        result[batch] = np.einsum("ij,ij->i", left, right) if dense else (left * right).sum(axis=1)
    return result


def _search(rows: Rows, targets: Rows, k: int) -> Ints:
    """[rows, at most k]: the targets with the largest products, or nearly those if they are many.

    Where fewer are found, -1 fills the row.
    """
    if targets.shape[0] <= FEW:
        k = min(k, targets.shape[0])
        tables = (_table(rows[batch], targets) for batch in _batches(rows.shape[0]))
        return np.concatenate([np.argpartition(-t, k - 1, axis=1)[:, :k].copy() for t in tables])
    if isinstance(targets, np.ndarray):
        return _search_graph(rows, targets, k)
    # A report's few look-alikes share its rare words, which an inverted index finds and a graph
    # of near rows misses.
    index, found = _largest(targets.T.tocsr(), _POSTINGS), np.full((rows.shape[0], k), -1)
    for batch in _batches(rows.shape[0], _AT_ONCE // 8):
        best = _largest(_largest(rows[batch], _TERMS) @ index, k)
        found[batch][np.arange(k) < np.diff(best.indptr)[:, None]] = best.indices
    return found


def _search_graph(rows: Floats, targets: Floats, k: int) -> Ints:
    import faiss

    threads = faiss.omp_get_max_threads()
    index = faiss.IndexHNSWFlat(targets.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    index.hnsw.efSearch = 2 * k
    faiss.omp_set_num_threads(1)  # Several threads would build another graph each time.
    try:
        index.add(targets)
    finally:
        faiss.omp_set_num_threads(threads)
    return index.search(rows, k)[1]


def _largest(rows: sparse.csr_array, k: int) -> sparse.csr_array:
    """`rows` with only the `k` largest values of each."""
    sizes = np.diff(rows.indptr)
    row = np.repeat(np.arange(len(sizes)), sizes)
    order = np.lexsort((-rows.data, row))[np.arange(len(row)) - rows.indptr[row] < k]
    bounds = np.concatenate([[0], sizes.clip(max=k).cumsum()])
    return sparse.csr_array((rows.data[order], rows.indices[order], bounds), shape=rows.shape)


def _table(rows: Rows, targets: Rows) -> Floats:
    if isinstance(rows, np.ndarray) and rows.size * targets.shape[0] <= _SMALL_PRODUCT:
        return (rows[:, None, None] @ targets[..., None])[..., 0, 0]
    table = rows @ targets.T
    return table if isinstance(table, np.ndarray) else table.toarray()


def _batches(count: int, size: int = _AT_ONCE) -> Iterator[slice]:
    return (slice(first, first + size) for first in range(0, count, size))
