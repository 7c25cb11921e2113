"""Undersampling strategies. All keep every coreferent pair; they differ in the other pairs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evcoref.config import UndersampleParams
from evcoref.text.tokens import Floats, Ints

Table = NDArray[np.bool_]  # [mentions, mentions]: which pairs are chosen


@dataclass(frozen=True)
class Pool:
    """Mentions that may be paired: those of one document, or of related documents."""

    embeddings: Floats
    """Unit rows."""
    chains: Ints
    """The number of each mention's gold chain."""

    @property
    def coreferent(self) -> Table:
        return self.chains[:, None] == self.chains

    def most_similar(self, k: int, among: Table) -> Table:
        """For each mention, the `k` most similar of those that its row in `among` allows."""
        similarity = np.where(among, self.embeddings @ self.embeddings.T, -np.inf)
        chosen = np.zeros_like(among)
        np.put_along_axis(chosen, np.argsort(-similarity, kind="stable")[:, :k], True, axis=1)
        return chosen & among


def undersample(pools: Sequence[Pool], params: UndersampleParams) -> list[Ints]:
    """For each pool, the pairs (i < j) to train on."""
    chosen = _STRATEGIES[params.strategy](pools, params)
    # Only the upper triangle counts: a pair is kept if the row of its earlier mention has it.
    return [
        np.argwhere(np.triu(table | pool.coreferent, 1))
        for pool, table in zip(pools, chosen, strict=True)
    ]


def _everything(pools: Sequence[Pool], params: UndersampleParams) -> Iterator[Table]:
    return (~pool.coreferent for pool in pools)


def _random(pools: Sequence[Pool], params: UndersampleParams) -> Iterator[Table]:
    """As many other pairs as there are coreferent ones, drawn from the whole split."""
    negatives = np.array([(~pool.coreferent).sum() // 2 for pool in pools])
    positives = sum(np.triu(pool.coreferent, 1).sum() for pool in pools)
    rng = np.random.default_rng(params.seed)
    drawn_by_pool = rng.multivariate_hypergeometric(negatives, min(positives, negatives.sum()))
    for pool, drawn in zip(pools, drawn_by_pool, strict=True):
        candidates = np.flatnonzero(np.triu(~pool.coreferent))
        table = np.zeros_like(pool.coreferent)
        table.flat[rng.choice(candidates, drawn, replace=False)] = True
        yield table


def _corefenn1(pools: Sequence[Pool], params: UndersampleParams) -> Iterator[Table]:
    """Pairs of hard mentions: some of their k most similar corefer with them, and some do not."""
    for pool in pools:
        near = pool.most_similar(params.k, ~np.eye(len(pool.chains), dtype=bool))
        hard = (near & pool.coreferent).any(axis=1) & (near & ~pool.coreferent).any(axis=1)
        yield np.outer(hard, hard)


def _corefenn2(pools: Sequence[Pool], params: UndersampleParams) -> Iterator[Table]:
    return (pool.embeddings @ pool.embeddings.T >= params.gamma for pool in pools)


def _corefnm(pools: Sequence[Pool], params: UndersampleParams) -> Iterator[Table]:
    """Each mention picks the k most similar mentions that it does not corefer with. As in the
    authors' code, a pair is kept only if its earlier mention picked the later one."""
    return (pool.most_similar(params.k, ~pool.coreferent) for pool in pools)


_STRATEGIES: dict[str, Callable[[Sequence[Pool], UndersampleParams], Iterator[Table]]] = {
    "none": _everything,
    "random": _random,
    "corefenn1": _corefenn1,
    "corefenn2": _corefenn2,
    "corefnm": _corefnm,
}
