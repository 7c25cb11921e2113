"""A pair beside the other mentions of its two sentences.

An event is seldom mentioned twice in one sentence, so a pair is less likely if one of its mentions
has a better match in the other's sentence. And it is more likely if the sentences' other events
match too.
"""

from typing import NamedTuple

import numpy as np

from evcoref.text.tokens import Floats, Ints


class RivalFeatures(NamedTuple):
    """Each is [pairs, 2]: a value for each mention of a pair."""

    rival_margin: Floats
    """How much better the mention's best match in the other's sentence is."""
    neighbour_match: Floats
    """How well the other mentions of its sentence match in the other's sentence."""
    sentence_mentions: Floats
    """The log of the number of mentions in its sentence."""


def rival_features(similarity: Floats, sentence: Ints, pairs: Ints) -> RivalFeatures:
    """`sentence` numbers each mention's sentence. Only `pairs`, by their `similarity`, match."""
    sizes = np.bincount(sentence).astype(np.float32)[sentence]
    mention, target, best, match_of_side = _best_matches(similarity, sentence, pairs)
    sentence_pair = np.unique(sentence[mention] * len(sentence) + target, return_inverse=True)[1]
    of_neighbours = np.bincount(sentence_pair, best)[sentence_pair] - best
    neighbour_match = (of_neighbours / np.maximum(sizes[mention] - 1, 1)).astype(np.float32)
    return RivalFeatures(
        rival_margin=best[match_of_side] - similarity[:, None],
        neighbour_match=neighbour_match[match_of_side],
        sentence_mentions=np.log(sizes)[pairs],
    )


def best_in_part(similarity: Floats, part: Ints, pairs: Ints) -> Floats:
    """[pairs, 2]: each mention's best similarity in the other's `part`, such as its document."""
    _, _, best, match_of_side = _best_matches(similarity, part, pairs)
    return best[match_of_side]


def _best_matches(similarity: Floats, part: Ints, pairs: Ints) -> tuple[Ints, Ints, Floats, Ints]:
    """For each (mention, part) that `pairs` connect: the mention, the part, and its best
    similarity there. Then [pairs, 2]: which of these each side of a pair belongs to."""
    count = len(part)
    codes = pairs * count + part[pairs[:, ::-1]]
    matches, match_of_side = np.unique(codes.ravel(), return_inverse=True)
    best = np.zeros(len(matches), np.float32)
    np.maximum.at(best, match_of_side, similarity.repeat(2))
    mention, target = np.divmod(matches, count)
    return mention, target, best, match_of_side.reshape(-1, 2)
