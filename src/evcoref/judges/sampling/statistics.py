"""What a strategy kept, as in the paper's Tables 8 and 9."""

from collections.abc import Sequence

import numpy as np

from evcoref.judges.sampling.strategies import Pool
from evcoref.text.tokens import Ints

LONG_CHAIN = 10


def pair_statistics(pools: Sequence[Pool], pairs: Sequence[Ints]) -> dict[str, float]:
    """Pair counts, and the percentage of the non-coreferent pairs that is of each kind."""
    sizes = np.concatenate(
        [
            pool.coreferent.sum(axis=1)[kept[~pool.coreferent[*kept.T]]]
            for pool, kept in zip(pools, pairs, strict=True)
        ]
    )  # [non-coreferent pairs, 2]: the lengths of their two chains.
    singleton = sizes.min(axis=1) == 1
    long = ~singleton & (sizes.max(axis=1) > LONG_CHAIN)
    kinds = {"singleton": singleton, "long": long, "short": ~singleton & ~long}
    total = sum(map(len, pairs))
    shares = {
        name: round(100 * int(is_.sum()) / max(len(sizes), 1), 1) for name, is_ in kinds.items()
    }
    return {"coref": total - len(sizes), "non_coref": len(sizes), "all": total, **shares}
