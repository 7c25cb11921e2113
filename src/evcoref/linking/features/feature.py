"""One named number about each pair, and a matrix of such numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np

from evcoref.text.tokens import Floats

Pairs = TypeVar("Pairs")


@dataclass(frozen=True)
class Feature(Generic[Pairs]):
    compute: Callable[[Pairs], np.ndarray]
    """A value for each pair, the same whichever side comes first. NaN means unknown."""
    direction: Literal[-1, 0, 1] = 0
    """1 if a higher value may never lower a pair's score, and -1 if it may never raise it."""


def feature_matrix(
    features: Mapping[str, Feature[Pairs]], names: Sequence[str], pairs: Pairs
) -> Floats:
    """[pairs, names]"""
    columns = [features[name].compute(pairs) for name in names]
    return np.stack(columns, axis=1, dtype=np.float32, casting="unsafe")


def lower_and_higher(
    name: str, sides: Callable[[Pairs], np.ndarray], direction: Literal[-1, 0, 1] = 0
) -> dict[str, Feature[Pairs]]:
    """Two features from `sides`, which gives [pairs, 2]: a value for each side of a pair."""
    return {
        f"{name}_lower": Feature(lambda pairs: np.fmin(*sides(pairs).T), direction),
        f"{name}_higher": Feature(lambda pairs: np.fmax(*sides(pairs).T), direction),
    }
