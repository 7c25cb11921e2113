"""A pair beside the other mentions of its two sentences.

An event is seldom mentioned twice in one sentence, so a pair is less likely if one of its mentions
has a better match in the other's sentence. And it is more likely if the sentences' other events
match too.
"""

import numpy as np

from evcoref.text.tokens import Floats, Ints

RIVAL_FEATURES = 6


def rival_features(similarity: Floats, sentence: Ints, pairs: Ints) -> Floats:
    """For each mention of a pair, the lower value first: how much better its best match in the
    other's sentence is; how well its neighbours match there; and its sentence's size.

    `sentence` numbers each mention's sentence. Only `pairs`, by their `similarity`, are matches.
    """
    count, sizes = len(sentence), np.bincount(sentence).astype(np.float32)[sentence]
    source, similarity = pairs.ravel(), similarity.repeat(2)
    # A match is a mention with a sentence, and a block is a sentence with a sentence.
    matches, match = np.unique(
        source * count + sentence[pairs[:, ::-1].ravel()], return_inverse=True
    )
    best = np.zeros(len(matches), np.float32)
    np.maximum.at(best, match, similarity)
    mention, target = np.divmod(matches, count)
    block = np.unique(sentence[mention] * count + target, return_inverse=True)[1]
    others = (np.bincount(block, best)[block] - best) / np.maximum(sizes[mention] - 1, 1)
    columns = best[match] - similarity, others.astype(np.float32)[match], np.log(sizes)[source]
    lower = [np.minimum(column[::2], column[1::2]) for column in columns]
    return np.column_stack(lower + [np.maximum(column[::2], column[1::2]) for column in columns])
