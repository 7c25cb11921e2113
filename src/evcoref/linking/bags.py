"""Bags of words as sparse matrices, and the two ways in which the features compare them."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy import sparse

from evcoref.linking.neighbours import products
from evcoref.text.tokens import Floats, Ints
from evcoref.text.words import Bag


def bag_rows(bags: Iterable[Bag]) -> sparse.csr_array:
    """A row for each bag, and a column for each word."""
    columns: dict[str, int] = defaultdict(count().__next__)
    indices, weights, bounds = array("i"), array("f"), array("i", [0])
    for bag in bags:
        indices.extend(map(columns.__getitem__, bag))
        weights.extend(bag.values())
        bounds.append(len(indices))
    shape = len(bounds) - 1, len(columns) + 1  # A column even if every bag is empty.
    return sparse.csr_array((np.array(weights), indices, bounds), shape=shape)


def unit_length(rows: sparse.csr_array) -> sparse.csr_array:
    """Each row at length 1, so that a product of rows is a cosine."""
    row = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    lengths = np.sqrt(np.bincount(row, rows.data**2) + 1e-12)
    values = (rows.data / lengths[row]).astype(np.float32)
    return sparse.csr_array((values, rows.indices, rows.indptr), shape=rows.shape)


class Coverage:
    """How much of one bag (a part) occurs in another (a whole)."""

    def __init__(self, parts: sparse.csr_array, wholes: sparse.csr_array) -> None:
        """The two have the same columns."""
        self._parts = parts
        self._wholes = (wholes > 0).astype(np.float32)
        self._part_weights = parts.sum(axis=1)
        self._whole_sizes = np.diff(self._wholes.indptr)

    def shared(self, pairs: Ints) -> Floats:
        """For each (part, whole), the weight of the part's words that the whole has."""
        return products(self._parts, pairs, self._wholes)

    def share(self, pairs: Ints) -> Floats:
        """`shared`, from 0 to 1. It is NaN if either bag is empty: silence is no conflict."""
        weights = self._part_weights[pairs[:, 0]]
        comparable = (weights > 0) & (self._whole_sizes[pairs[:, 1]] > 0)
        return np.where(comparable, self.shared(pairs) / weights.clip(min=1e-6), np.nan)
