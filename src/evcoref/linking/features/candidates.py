"""A group's mentions and candidate pairs, with the intermediate results that features share."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from evcoref.linking.bags import Coverage, bag_rows, unit_length
from evcoref.linking.clustering import Links
from evcoref.linking.features.rivals import RivalFeatures, best_in_part, rival_features
from evcoref.linking.lexical import DocumentWords, MentionWords
from evcoref.linking.neighbours import products
from evcoref.linking.stories import Stories
from evcoref.schema.document import Status
from evcoref.text.tokens import Floats, Ints

VIEWS = ("embedding", "trigger_vector", "context_vector")
"""The encoder's vectors for each mention, in order."""
BATCH_PAIRS = 65_536
MATE_SCORE = 0.3
"""Two mentions of a document pool their arguments if the pair head gives them this much."""

T = TypeVar("T")


def document_index(documents: Sequence[DocumentWords]) -> Ints:
    """The document of each mention, with the mentions numbered from 0 across documents."""
    return np.repeat(np.arange(len(documents)), [len(words.mentions) for words in documents])


def trigger_vectors(vectors: Floats) -> Floats:
    """[mentions, VIEWS, size] -> [mentions, size]: the sum of the two that describe the trigger."""
    return vectors[:, VIEWS.index("embedding")] + vectors[:, VIEWS.index("trigger_vector")]


@dataclass
class Candidates:
    """The pairs of a group's mentions that will be scored."""

    documents: Sequence[DocumentWords]
    stories: Stories
    vectors: Floats  # [mentions, views, size]
    pairs: Ints  # [pairs, 2]
    head_scores: Floats = field(init=False)
    """The pair head's score for each pair, once it has run. The rescorer's features use it."""
    _remembered: dict[Hashable, Any] = field(default_factory=dict)

    def batches(self, chosen: Ints | None = None) -> Iterator["MentionPairs"]:
        """All pairs, or the `chosen` ones, a few at a time."""
        chosen = np.arange(len(self.pairs)) if chosen is None else chosen
        for first in range(0, len(chosen), BATCH_PAIRS):
            yield MentionPairs(self, chosen[first : first + BATCH_PAIRS])

    @cached_property
    def mentions(self) -> list[MentionWords]:
        return [mention for words in self.documents for mention in words.mentions]

    @cached_property
    def document(self) -> Ints:
        return document_index(self.documents)

    @cached_property
    def start(self) -> Ints:
        return np.array([mention.start for mention in self.mentions])

    @cached_property
    def sentence(self) -> Ints:
        """Each mention's sentence, counted within its document."""
        return np.array([mention.sentence for mention in self.mentions])

    @cached_property
    def is_pronoun(self) -> np.ndarray:
        return np.array([mention.is_pronoun for mention in self.mentions])

    def has_status(self, status: Status) -> np.ndarray:
        return self.remember(status, lambda: np.array([m.status == status for m in self.mentions]))

    @cached_property
    def traits(self) -> Floats:
        return np.array([mention.traits for mention in self.mentions], dtype=np.float32)

    @cached_property
    def cosines(self) -> Floats:
        """[pairs, VIEWS]: the cosine of the two mentions, for each of the encoder's vectors."""
        views = range(len(VIEWS))
        return np.column_stack([products(self.vectors[:, view], self.pairs) for view in views])

    @cached_property
    def rivals(self) -> RivalFeatures:
        new_document = np.diff(self.document, prepend=-1) != 0
        new_sentence = new_document | (np.diff(self.sentence, prepend=-1) != 0)
        similarity = self.cosines[:, :2].mean(axis=1)
        return rival_features(similarity, new_sentence.cumsum() - 1, self.pairs)

    @cached_property
    def head_links(self) -> Links:
        return Links(len(self.mentions), self.pairs, self.head_scores)

    @cached_property
    def best_in_other_document(self) -> Floats:
        """[pairs, 2]: each mention's best head score in the document of the pair's other one."""
        return best_in_part(self.head_scores, self.document, self.pairs)

    @cached_property
    def mates(self) -> sparse.csr_array:
        """[mentions, mentions]: each mention's likely chain in its own document, by head score.

        "The blast" names no place or day, but the mention that it refers back to does.
        """
        left, right = self.pairs.T
        likely = (self.document[left] == self.document[right]) & (self.head_scores > MATE_SCORE)
        count = len(self.mentions)
        entries = self.head_scores[likely], (left[likely], right[likely])
        one_way = sparse.csr_array(entries, shape=(count, count))
        return one_way + one_way.T + sparse.eye_array(count, dtype=np.float32, format="csr")

    @cached_property
    def namesakes(self) -> Floats:
        """For each mention, how many others of its document have its lemma but are not its mates.

        A word that one article uses for several events says little about which is meant.
        """
        numbers: dict[Hashable, int] = {}
        uses = zip(self.document.tolist(), self.mentions, strict=True)
        word = np.array([numbers.setdefault((n, *m.bags["lemma"]), len(numbers)) for n, m in uses])
        mention, mate = self.mates.nonzero()
        same_word_mates = np.bincount(mention, word[mention] == word[mate])
        return (np.bincount(word)[word] - same_word_mates).astype(np.float32)

    @cached_property
    def chain_vectors(self) -> Floats:
        """A unit vector for each mention with its `mates`."""
        pooled = self.mates @ trigger_vectors(self.vectors)
        return pooled / np.linalg.norm(pooled, axis=1, keepdims=True).clip(min=1e-6)

    def unit_bags(self, bag: str, pooled: bool) -> sparse.csr_array:
        """A row for each mention: its own bag, or if `pooled` that of its `mates` too."""
        return self.remember(("unit", bag, pooled), lambda: unit_length(self._bags(bag, pooled)))

    def coverage(self, bag: str, pooled: bool) -> Coverage:
        """Says how much of one mention's bag another mention's has."""

        def build() -> Coverage:
            rows = self._bags(bag, pooled)
            return Coverage(rows, rows)

        return self.remember(("coverage", bag, pooled), build)

    def article_coverage(self, bag: str, article_bag: str, pooled: bool) -> Coverage:
        """Says how much of a mention's bag an article's has."""

        def build() -> Coverage:
            own = [mention.bags[bag] for mention in self.mentions]
            rows = bag_rows([*own, *(d.article.bags[article_bag] for d in self.documents)])
            parts = self.mates @ rows[: len(own)] if pooled else rows[: len(own)]
            return Coverage(parts, rows[len(own) :])

        return self.remember(("article", bag, article_bag, pooled), build)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for all batches."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return self._remembered[key]

    def _bags(self, bag: str, pooled: bool) -> sparse.csr_array:
        rows = bag_rows(mention.bags[bag] for mention in self.mentions)
        return self.mates @ rows if pooled else rows


class MentionPairs:
    """Some of the candidates: what a pair feature is computed from."""

    def __init__(self, candidates: Candidates, numbers: Ints) -> None:
        self.candidates = candidates
        self.numbers = numbers
        """Their rows in `candidates.pairs`."""
        self.pairs = candidates.pairs[numbers]
        self.documents = candidates.document[self.pairs]
        self.same_document = self.documents[:, 0] == self.documents[:, 1]
        self._coverages: dict[Hashable, Floats] = {}

    @cached_property
    def sentences_apart(self) -> Ints:
        """It means something only where `same_document` holds."""
        first, second = self.candidates.sentence[self.pairs].T
        return np.abs(first - second)

    @cached_property
    def article_similarities(self) -> Floats:
        return self.candidates.stories.similarities(self.documents)

    def cosine(self, bag: str, pooled: bool = False) -> Floats:
        return products(self.candidates.unit_bags(bag, pooled), self.pairs)

    def coverage(self, bag: str, pooled: bool = False) -> Floats:
        """[pairs, 2]: the share of each mention's bag that the other mention's has."""
        coverage = self.candidates.coverage(bag, pooled)
        return self._both_ways(coverage, self.pairs)

    def in_other_article(self, bag: str, article_bag: str, pooled: bool = False) -> Floats:
        """[pairs, 2]: the share of each mention's bag that the other mention's article has."""
        coverage = self.candidates.article_coverage(bag, article_bag, pooled)
        shares = self._both_ways(coverage, self.documents)
        return np.where(self.same_document[:, None], np.nan, shares)

    def _both_ways(self, coverage: Coverage, wholes: Ints) -> Floats:
        if coverage not in self._coverages:
            crossed = np.stack([self.pairs, wholes[:, ::-1]], axis=-1)  # [pairs, 2, (part, whole)]
            self._coverages[coverage] = coverage.share(crossed.reshape(-1, 2)).reshape(-1, 2)
        return self._coverages[coverage]
