"""The features of a pair of articles, from which the story scorer says if they share an event."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from evcoref.linking.bags import Coverage, bag_rows, unit_length
from evcoref.linking.features.feature import Feature, lower_and_higher
from evcoref.linking.lexical import DETAILS, ArticleWords
from evcoref.linking.neighbours import products
from evcoref.text.tokens import Floats, Ints
from evcoref.text.words import Bag

_BAGS = (
    *("words", "main_names"),
    *(f"{part}_{kind}" for part in ("opening", "lead") for kind in ("words", *DETAILS)),
)


@dataclass(frozen=True)
class ArticleTable:
    """The `ArticleWords` of many articles, a row each, in a fraction of their memory."""

    bags: Mapping[str, sparse.csr_array]
    """All have the same columns."""
    days: np.ndarray
    """The day of publication as a number, or NaN."""
    lengths: Ints

    @classmethod
    def of(cls, articles: Iterable[ArticleWords]) -> "ArticleTable":
        days, lengths = [], []

        def all_bags() -> Iterator[Bag]:
            for article in articles:
                days.append(article.published.toordinal() if article.published else np.nan)
                lengths.append(article.length)
                yield from (article.bags[name] for name in _BAGS)

        rows = bag_rows(all_bags())
        bags = {name: rows[n :: len(_BAGS)] for n, name in enumerate(_BAGS)}
        return cls(bags, np.array(days), np.array(lengths))

    def __getitem__(self, articles: Sequence[int]) -> "ArticleTable":
        chosen = list(articles)
        bags = {name: rows[chosen] for name, rows in self.bags.items()}
        return ArticleTable(bags, self.days[chosen], self.lengths[chosen])

    def days_apart(self, pairs: Ints) -> Floats:
        """NaN unless both articles are dated."""
        return np.abs(self.days[pairs[:, 0]] - self.days[pairs[:, 1]])


@dataclass(frozen=True)
class ArticlePairs:
    table: ArticleTable
    pairs: Ints

    def cosine(self, bag: str) -> Floats:
        return products(unit_length(self.table.bags[bag]), self.pairs)

    def coverage(self, part: str, whole: str) -> Floats:
        """[pairs, 2]: the share of each article's `part` that the other's `whole` has."""
        coverage = Coverage(self.table.bags[part], self.table.bags[whole])
        return np.stack([coverage.share(self.pairs), coverage.share(self.pairs[:, ::-1])], axis=1)

    def shared(self, bag: str) -> Floats:
        """The weight of the words that both articles have in `bag`."""
        coverage = Coverage(self.table.bags[bag], self.table.bags[bag])
        return np.minimum(coverage.shared(self.pairs), coverage.shared(self.pairs[:, ::-1]))

    def weights(self, bag: str) -> Floats:
        """[pairs, 2]"""
        return self.table.bags[bag].sum(axis=1)[self.pairs]


ARTICLE_FEATURES: dict[str, Feature[ArticlePairs]] = {
    "days_apart": Feature(lambda pairs: pairs.table.days_apart(pairs.pairs), -1),
    "shared_names": Feature(lambda pairs: pairs.shared("opening_names"), 1),
    "shared_lead_names": Feature(lambda pairs: pairs.shared("lead_names"), 1),
    "shared_numbers": Feature(lambda pairs: pairs.shared("opening_numbers"), 1),
    **lower_and_higher("length", lambda pairs: pairs.table.lengths[pairs.pairs]),
    **lower_and_higher("lead_names_weight", lambda pairs: pairs.weights("lead_names")),
    **lower_and_higher(
        "main_names_in_other", lambda p: p.coverage("main_names", "opening_names"), 1
    ),
}
for _bag in ("opening_words", "lead_words", "opening_names", "main_names"):
    ARTICLE_FEATURES[f"{_bag}_cosine"] = Feature(partial(ArticlePairs.cosine, bag=_bag), 1)
for _bag in ("words", *DETAILS):
    _sides = partial(ArticlePairs.coverage, part=f"lead_{_bag}", whole=f"opening_{_bag}")
    ARTICLE_FEATURES |= lower_and_higher(f"lead_{_bag}_in_other", _sides, 1)
