"""How likely two documents are to tell the same story, from their words alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evcoref.linking.neighbours import nearest, products
from evcoref.text.tokens import Floats, Ints
from evcoref.text.words import Bag, unit_rows

_NEIGHBOURS = 5
_LEAST_OWN_WEIGHT = 0.3
"""Keeps a document with no real neighbour from being drawn to whatever happens to be nearest."""


@dataclass(frozen=True)
class StoryVectors:
    own: sparse.csr_array
    """A unit row for each document."""
    shared: sparse.csr_array
    """The same, blended with the nearest documents.

    Two short reports of one story may share few words, but they share neighbours.
    """

    def __getitem__(self, documents: Sequence[int]) -> "StoryVectors":
        return StoryVectors(self.own[list(documents)], self.shared[list(documents)])

    def similarities(self, pairs: Ints) -> Floats:
        """[pairs, 2] of documents, which may repeat -> their `own` and `shared` cosines."""
        count = self.own.shape[0]
        if count == 1:
            return np.ones((len(pairs), 2), np.float32)
        codes, places = np.unique(pairs[:, 0] * count + pairs[:, 1], return_inverse=True)
        distinct = np.stack(np.divmod(codes, count), axis=1)
        return np.stack([products(rows, distinct) for rows in (self.own, self.shared)], 1)[places]


def story_vectors(bags: Iterable[Bag]) -> StoryVectors:
    own = unit_rows(bags)
    count = own.shape[0]
    if count <= 1:
        return StoryVectors(own, own)
    found, similarity = nearest(own, _NEIGHBOURS)
    columns = np.column_stack([np.arange(count), found])
    weights = np.column_stack([similarity.max(axis=1).clip(min=_LEAST_OWN_WEIGHT), similarity])
    bounds = np.arange(count + 1) * columns.shape[1]
    blend = sparse.csr_array((weights.ravel(), columns.ravel(), bounds), shape=(count, count)) @ own
    lengths = np.sqrt((blend * blend).sum(axis=1) + 1e-12)
    return StoryVectors(own, sparse.csr_array(blend * (1 / lengths)[:, None]))
