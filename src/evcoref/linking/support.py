"""What the rest of a group says about a pair: the `support` graph's input.

A mention that matches some other mention well is no singleton, and its weaker links are more
likely to be real too.
"""

import numpy as np

from evcoref.linking.clustering import Links
from evcoref.text.tokens import Floats

SUPPORT_FEATURES = 5


def support_features(links: Links) -> Floats:
    """The pair's logit; then its mentions' best scores and sums of scores, the lower first."""
    strengths = links.best(), np.log1p(links.totals())
    columns = [np.sort(values[links.pairs], axis=1) for values in strengths]
    return np.column_stack([logit(links.scores), *columns])


def logit(scores: np.ndarray) -> np.ndarray:
    return np.log(scores + 1e-4) - np.log(1 - scores + 1e-4)


def probability(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
