"""Similarities between rows, a slab at a time so that no full matrix is ever held."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from scipy import sparse

from evcoref.features.tokens import Floats, Ints

Rows: TypeAlias = sparse.csr_array | Floats

_SLAB = 4_000_000


def nearest(rows: Rows, k: int) -> tuple[Ints, Floats]:
    """For each row, the `k` other rows with the largest product, and those products."""
    count = rows.shape[0]
    k = min(k, count - 1)
    found, values = np.empty((count, k), np.int64), np.empty((count, k), np.float32)
    for first, products in _slabs(rows, np.arange(count if k else 0)):
        own = np.arange(first, first + len(products))
        products[own - first, own] = -np.inf
        found[own] = np.argpartition(-products, k - 1, axis=1)[:, :k]
        values[own] = np.take_along_axis(products, found[own], axis=1)
    return found, values


def nearest_pairs(rows: Rows, k: int) -> Ints:
    """Sorted pairs (i < j) of which one is among the `k` nearest of the other."""
    count = rows.shape[0]
    if count <= k + 1:
        return np.stack(np.triu_indices(count, 1), axis=1)
    found, own = nearest(rows, k)[0], np.arange(count)[:, None]
    codes = np.unique(np.minimum(own, found) * count + np.maximum(own, found))
    return np.stack(np.divmod(codes, count), axis=1)


def products(rows: Rows, pairs: Ints) -> Floats:
    """The product of the two rows of each pair."""
    left, place = np.unique(pairs[:, 0], return_inverse=True)
    result = np.empty(len(pairs), np.float32)
    for first, slab in _slabs(rows, left):
        inside = (place >= first) & (place < first + len(slab))
        result[inside] = slab[place[inside] - first, pairs[inside, 1]]
    return result


def slab_height(width: int) -> int:
    return max(1, _SLAB // width)


def _slabs(rows: Rows, chosen: Ints) -> Iterator[tuple[int, Floats]]:
    height = slab_height(rows.shape[0])
    columns = rows.T if isinstance(rows, np.ndarray) else rows.T.tocsr()
    for first in range(0, len(chosen), height):
        slab = rows[chosen[first : first + height]] @ columns
        yield first, slab if isinstance(slab, np.ndarray) else slab.toarray()
