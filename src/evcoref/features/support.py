"""What the rest of a group says about a pair: the `support` graph's input.

A mention that matches some other mention well is no singleton, and its weaker links are more
likely to be real too.
"""

import numpy as np

from evcoref.clustering.linkage import Links
from evcoref.features.tokens import Floats

SUPPORT_FEATURES = 5


def support_features(links: Links) -> Floats:
    """The pair's logit; then its mentions' best scores and sums of scores, the lower first."""
    mentions, scores = links.pairs.ravel(), links.scores.repeat(2)
    best = np.zeros(links.count, np.float32)
    np.maximum.at(best, mentions, scores)
    total = np.log1p(np.bincount(mentions, scores, links.count))
    columns = [np.sort(values[links.pairs], axis=1) for values in (best, total)]
    return np.column_stack([logit(links.scores), *columns]).astype(np.float32)


def logit(scores: np.ndarray) -> np.ndarray:
    return np.log(scores + 1e-4) - np.log(1 - scores + 1e-4)
