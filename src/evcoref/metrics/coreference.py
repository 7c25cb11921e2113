"""MUC, B3, CEAF, BLANC and LEA, all from one sparse table of chain overlaps.

Mentions that only one side has count as in Pradhan et al. 2014, the CoNLL reference scorer v8.01.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from evcoref.metrics.assignment import best_total

M = TypeVar("M", bound=Hashable)


@dataclass(frozen=True)
class Score:
    """In percent."""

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
    table = _Table.of(key, response, shared)

    def pairs(mentions: Iterable[M]) -> float:
        sizes = Counter(map(document_of or (lambda _: None), mentions))
        return float(_links(np.array(list(sizes.values()))).sum())

    return Scores(
        muc=_both_ways(_muc, table),
        bcub=_both_ways(_bcub, table),
        ceafm=_ceaf(table, table.overlap, len(key), len(response)),
        ceafe=_ceaf(table, _dice(table), len(table.row_sizes), len(table.column_sizes)),
        blanc=_blanc(table, pairs(key), pairs(response), pairs(shared)),
        lea=_both_ways(_lea, table),
    )


@dataclass(frozen=True)
class _Table:
    """Key chains are rows and response chains columns. Only cells that overlap are held."""

    row_sizes: NDArray  # [key chains]
    column_sizes: NDArray  # [response chains]
    rows: NDArray  # [cells]
    columns: NDArray  # [cells]
    overlap: NDArray  # [cells]

    @classmethod
    def of(cls, key: Mapping[M, Hashable], response: Mapping[M, Hashable], shared: list[M]) -> Self:
        row_sizes, rows = _number_chains(key, shared)
        column_sizes, columns = _number_chains(response, shared)
        width = max(len(column_sizes), 1)
        cells, overlap = np.unique(rows * width + columns, return_counts=True)
        return cls(row_sizes, column_sizes, cells // width, cells % width, overlap.astype(float))

    def transposed(self) -> "_Table":
        return _Table(self.column_sizes, self.row_sizes, self.columns, self.rows, self.overlap)


def _number_chains(chains: Mapping[M, Hashable], mentions: list[M]) -> tuple[NDArray, NDArray]:
    """The size of each chain, and the position among those of each mention's chain."""
    sizes = Counter(chains.values())
    number = {chain: n for n, chain in enumerate(sizes)}
    return (
        np.array(list(sizes.values()), dtype=float),
        np.array([number[chains[mention]] for mention in mentions], dtype=np.int64),
    )


def _without_singletons(chains: Mapping[M, Hashable]) -> dict[M, Hashable]:
    sizes = Counter(chains.values())
    return {mention: chain for mention, chain in chains.items() if sizes[chain] > 1}


def _links(sizes: NDArray) -> NDArray:
    return sizes * (sizes - 1) / 2


def _both_ways(recall: Callable[[_Table], tuple[float, float]], table: _Table) -> Score:
    """Precision is recall with key and response swapped."""
    return Score.of(*recall(table), *recall(table.transposed()))


def _muc(table: _Table) -> tuple[float, float]:
    """Vilain et al. 1995."""
    return (table.overlap - 1).sum(), (table.row_sizes - 1).sum()


def _bcub(table: _Table) -> tuple[float, float]:
    """Bagga and Baldwin 1998."""
    return (table.overlap**2 / table.row_sizes[table.rows]).sum(), table.row_sizes.sum()


def _lea(table: _Table) -> tuple[float, float]:
    """Moosavi and Strube 2016. A singleton's link to itself is found only by a singleton."""
    size = table.row_sizes[table.rows]
    self_link = (size == 1) & (table.column_sizes[table.columns] == 1)
    resolved = (_links(table.overlap) + self_link) / np.maximum(_links(size), 1)
    return (size * resolved).sum(), table.row_sizes.sum()


def _dice(table: _Table) -> NDArray:
    return 2 * table.overlap / (table.row_sizes[table.rows] + table.column_sizes[table.columns])


def _ceaf(table: _Table, similarity: NDArray, in_key: int, in_response: int) -> Score:
    """Luo 2005."""
    total = best_total(table.rows, table.columns, similarity)
    return Score.of(total, in_key, total, in_response)


def _blanc(table: _Table, key_pairs: float, response_pairs: float, shared_pairs: float) -> Score:
    """Luo et al. 2014. As in the reference scorer, a kind of link that the key lacks is ignored."""
    in_key, in_response = _links(table.row_sizes).sum(), _links(table.column_sizes).sum()
    in_both = _links(table.overlap).sum()
    # Among shared mentions, the pairs that neither side links, by inclusion and exclusion.
    in_neither = shared_pairs + in_both
    for lines in (table.rows, table.columns):
        in_neither -= _links(np.bincount(lines, table.overlap)).sum()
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
