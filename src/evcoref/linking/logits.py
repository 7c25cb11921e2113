"""Scores from 0 to 1 as logits, and back."""

import numpy as np


def logit(scores: np.ndarray) -> np.ndarray:
    """It is finite at 0 and 1 too."""
    return np.log(scores + 1e-4) - np.log(1 - scores + 1e-4)


def probability(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
