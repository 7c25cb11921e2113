"""A pair beside the other mentions of its two sentences.

An event is seldom mentioned twice in one sentence, so a pair is less likely if one of its mentions
has a better match in the other's sentence. And it is more likely if the sentences' other events
match too.
"""

from itertools import pairwise

import numpy as np

from evcoref.features.neighbours import slab_height
from evcoref.features.tokens import Floats, Ints

RIVAL_FEATURES = 6
_LONGEST = 64
"""A sentence with more mentions than this counts as several."""


def rival_features(rows: Floats, opens: np.ndarray, pairs: Ints) -> Floats:
    """For each mention of a pair, the lower value first: how much better its best match in the
    other's sentence is; how well its neighbours match there; and its sentence's size.

    Products of `rows` are similarities. `opens` is true for the first mention of each sentence.
    """
    count, numbers = len(rows), np.arange(len(rows))
    opens = (numbers - np.maximum.accumulate(numbers * opens)) % _LONGEST == 0
    starts, sentence = np.flatnonzero(opens), opens.cumsum() - 1
    sizes = np.bincount(sentence)[sentence]
    source, target = pairs.ravel(), pairs[:, ::-1].ravel()
    values = np.empty((len(source), 3), np.float32)
    values[:, 2] = np.log(sizes[source])

    cuts = starts[np.unique(starts // slab_height(count), return_index=True)[1]]
    for first, end in pairwise([*cuts, count]):  # Slabs of whole sentences.
        similarity = rows[first:end] @ rows.T
        similarity[numbers[: end - first], numbers[first:end]] = 0
        best = np.maximum.reduceat(similarity, starts, axis=1).clip(min=0)  # [slab, sentences]
        totals = np.add.reduceat(best, np.flatnonzero(opens[first:end]), axis=0)
        inside = (source >= first) & (source < end)
        mine, theirs = source[inside], target[inside]
        own_best = best[mine - first, sentence[theirs]]
        others = totals[sentence[mine] - sentence[first], sentence[theirs]] - own_best
        values[inside, 0] = own_best - similarity[mine - first, theirs]
        values[inside, 1] = others / np.maximum(sizes[mine] - 1, 1)
    return np.sort(values.reshape(-1, 2, 3), axis=1).reshape(-1, RIVAL_FEATURES)
