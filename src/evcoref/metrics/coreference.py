"""MUC, B3, CEAF, BLANC and LEA, all from one sparse table of chain overlaps.

Mentions that only one side has count as in Pradhan et al. 2014, the CoNLL reference scorer v8.01.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evcoref.metrics.assignment import best_total
from evcoref.metrics.overlap import M, OverlapTable


@dataclass(frozen=True)
class Score:
    """Recall, precision and F1, in percent."""

    recall: float
    precision: float
    f1: float

    @classmethod
    def of(cls, found: float, in_key: float, right: float, in_response: float) -> Self:
        """From the fractions `found / in_key` and `right / in_response`, where 0 / 0 is 0."""
        recall = float(100 * found / in_key) if in_key else 0.0
        precision = float(100 * right / in_response) if in_response else 0.0
        total = recall + precision
        return cls(recall, precision, 2 * recall * precision / total if total else 0.0)

    def as_dict(self) -> dict[str, float]:
        return asdict(self)


@dataclass(frozen=True)
class Scores:
    muc: Score
    bcub: Score
    ceafm: Score
    ceafe: Score
    blanc: Score
    lea: Score

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    @property
    def avg(self) -> float:
        """TAC KBP's average."""
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1 + self.blanc.f1) / 4

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"conll": self.conll, "avg": self.avg}


def score_chains(
    key: Mapping[M, Hashable],
    response: Mapping[M, Hashable],
    *,
    singletons: bool = True,
    document_of: Callable[[M], Hashable] | None = None,
) -> Scores:
    """Score two maps from mention to chain. Any value names a chain, None too.

    `document_of` gives a mention's document, and asks for within-document scores: chains end at
    document borders, and BLANC counts no pair of mentions from two documents.
    """
    if document_of:
        key = {mention: (document_of(mention), chain) for mention, chain in key.items()}
        response = {mention: (document_of(mention), chain) for mention, chain in response.items()}
    if not singletons:
        key, response = _without_singletons(key), _without_singletons(response)
    shared = [mention for mention in key if mention in response]
    table = OverlapTable.of(key, response)

    def pairs(mentions: Collection[M]) -> float:
        """How many pairs of `mentions` are in scope."""
        sizes = Counter(map(document_of, mentions)).values() if document_of else [len(mentions)]
        return float(_links(np.array(list(sizes))).sum())

    return Scores(
        muc=_score(muc, table),
        bcub=_score(bcub, table),
        ceafm=_ceaf(table, table.overlap, len(key), len(response)),
        ceafe=_ceaf(table, entity_similarity(table), len(table.row_sizes), len(table.column_sizes)),
        blanc=_blanc(table, pairs(key), pairs(response), pairs(shared)),
        lea=_score(lea, table),
    )


class Recall(NamedTuple):
    """A metric's recall is `found.sum() / in_key.sum()`. Its precision is its recall on the
    transposed table. The terms are kept apart so that the bootstrap can add them up by story."""

    found: NDArray  # [cells]
    in_key: NDArray  # [key chains]


def muc(table: OverlapTable) -> Recall:
    """Vilain et al. 1995."""
    return Recall(table.overlap - 1, table.row_sizes - 1)


def bcub(table: OverlapTable) -> Recall:
    """Bagga and Baldwin 1998."""
    return Recall(table.overlap**2 / table.row_sizes[table.rows], table.row_sizes)


def lea(table: OverlapTable) -> Recall:
    """Moosavi and Strube 2016. A singleton's link to itself is found only by a singleton."""
    size = table.row_sizes[table.rows]
    self_link = (size == 1) & (table.column_sizes[table.columns] == 1)
    resolved = (_links(table.overlap) + self_link) / np.maximum(_links(size), 1)
    return Recall(size * resolved, table.row_sizes)


def entity_similarity(table: OverlapTable) -> NDArray:
    """CEAF-e's similarity for each cell: the Dice coefficient of its two chains."""
    return 2 * table.overlap / (table.row_sizes[table.rows] + table.column_sizes[table.columns])


def _without_singletons(chains: Mapping[M, Hashable]) -> dict[M, Hashable]:
    sizes = Counter(chains.values())
    return {mention: chain for mention, chain in chains.items() if sizes[chain] > 1}


def _links(sizes: NDArray) -> NDArray:
    """How many pairs there are among so many mentions."""
    return sizes * (sizes - 1) / 2


def _score(metric: Callable[[OverlapTable], Recall], table: OverlapTable) -> Score:
    found, in_key = metric(table)
    right, in_response = metric(table.transposed())
    return Score.of(found.sum(), in_key.sum(), right.sum(), in_response.sum())


def _ceaf(table: OverlapTable, similarity: NDArray, in_key: int, in_response: int) -> Score:
    """Luo 2005."""
    total = best_total(table.rows, table.columns, similarity)
    return Score.of(total, in_key, total, in_response)


def _blanc(
    table: OverlapTable, key_pairs: float, response_pairs: float, shared_pairs: float
) -> Score:
    """Luo et al. 2014. As in the reference scorer, a kind of link that the key lacks is ignored."""
    in_key, in_response = _links(table.row_sizes).sum(), _links(table.column_sizes).sum()
    in_both = _links(table.overlap).sum()
    # Among shared mentions, the pairs that neither side links, by inclusion and exclusion.
    in_neither = shared_pairs + in_both
    for chain_of_cell in (table.rows, table.columns):
        in_neither -= _links(np.bincount(chain_of_cell, table.overlap)).sum()
    # Coreference links and non-coreference links: how many are right, in key and in response.
    kinds = [
        (in_both, in_key, in_response),
        (in_neither, key_pairs - in_key, response_pairs - in_response),
    ]
    parts = [Score.of(right, wanted, right, given) for right, wanted, given in kinds if wanted]
    count = max(len(parts), 1)
    return Score(
        sum(part.recall for part in parts) / count,
        sum(part.precision for part in parts) / count,
        sum(part.f1 for part in parts) / count,
    )
