"""How likely two articles are to report the same story."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from evcoref.linking.bags import unit_length
from evcoref.linking.features.article_pairs import ArticlePairs, ArticleTable
from evcoref.linking.lexical import ArticleWords
from evcoref.linking.neighbours import nearest, products
from evcoref.text.tokens import Floats, Ints

NEIGHBOURS = 5
LEAST_OWN_WEIGHT = 0.3
"""Keeps a document with no real neighbour from being drawn to whatever happens to be nearest."""

StoryScorer = Callable[[ArticlePairs], Floats]
"""The probability that each pair of articles shares an event."""


@dataclass(frozen=True)
class Stories:
    """Some articles, and the ways to compare any two of them."""

    articles: ArticleTable
    own: sparse.csr_array
    """A unit row of word weights for each article."""
    blended: sparse.csr_array
    """The same, mixed with its nearest articles.

    Two short reports of one story may share few words, but they share neighbours.
    """
    scorer: StoryScorer | None

    @classmethod
    def of(cls, articles: Iterable[ArticleWords], scorer: StoryScorer | None = None) -> "Stories":
        table = ArticleTable.of(articles)
        own = unit_length(table.bags["words"])
        return cls(table, own, _with_neighbours(own), scorer)

    def __getitem__(self, articles: Sequence[int]) -> "Stories":
        chosen = list(articles)
        return Stories(self.articles[chosen], self.own[chosen], self.blended[chosen], self.scorer)

    def similarities(self, pairs: Ints) -> Floats:
        """[pairs, 2] of articles, which may repeat -> their `own` and `blended` cosines."""
        if self.own.shape[0] == 1:
            return np.ones((len(pairs), 2), np.float32)
        distinct, rows = self._distinct(pairs)
        return np.stack([products(own, distinct) for own in (self.own, self.blended)], 1)[rows]

    def scores(self, pairs: Ints) -> Floats:
        """The story scorer's probability for each pair. Without a scorer, the blended cosine."""
        if self.scorer is None or self.own.shape[0] == 1:
            return self.similarities(pairs)[:, 1]
        distinct, rows = self._distinct(pairs)
        return self.scorer(ArticlePairs(self.articles, distinct))[rows]

    def _distinct(self, pairs: Ints) -> tuple[Ints, Ints]:
        """Each pair once, and the row among those of each of `pairs`."""
        count = self.own.shape[0]
        codes, rows = np.unique(pairs[:, 0] * count + pairs[:, 1], return_inverse=True)
        return np.stack(np.divmod(codes, count), axis=1), rows


def _with_neighbours(own: sparse.csr_array) -> sparse.csr_array:
    count = own.shape[0]
    if count <= 1:
        return own
    found, similarity = nearest(own, NEIGHBOURS)
    columns = np.column_stack([np.arange(count), found])
    weights = np.column_stack([similarity.max(axis=1).clip(min=LEAST_OWN_WEIGHT), similarity])
    bounds = np.arange(count + 1) * columns.shape[1]
    mixing = sparse.csr_array((weights.ravel(), columns.ravel(), bounds), shape=(count, count))
    return unit_length(mixing @ own)
