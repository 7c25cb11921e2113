"""What a strategy kept, as in the paper's Tables 8 and 9."""

from collections.abc import Sequence

import numpy as np

from evcoref.judges.sampling.strategies import Pool
from evcoref.text.tokens import Ints

LONG_CHAIN = 10


def pair_statistics(pools: Sequence[Pool], pairs: Sequence[Ints]) -> dict[str, float]:
    """Pair counts, and the percentage of the non-coreferent pairs that is of each kind."""
    by_pool = []
    for pool, kept in zip(pools, pairs, strict=True):
        chain_length = pool.coreferent.sum(axis=1)
        negatives = kept[~pool.coreferent[kept[:, 0], kept[:, 1]]]
        by_pool.append(chain_length[negatives])
    lengths = np.concatenate(by_pool)  # [non-coreferent pairs, 2]: the lengths of their chains.
    singleton = lengths.min(axis=1) == 1
    long = ~singleton & (lengths.max(axis=1) > LONG_CHAIN)
    kinds = {"singleton": singleton, "long": long, "short": ~singleton & ~long}
    total, non_coref = sum(map(len, pairs)), len(lengths)
    shares = {
        name: round(100 * int(is_of_kind.sum()) / max(non_coref, 1), 1)
        for name, is_of_kind in kinds.items()
    }
    return {"coref": total - non_coref, "non_coref": non_coref, "all": total, **shares}
