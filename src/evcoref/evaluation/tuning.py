"""Choosing how scores become chains, on documents with gold mentions and chains."""

from collections.abc import Sequence

import numpy as np

from evcoref.config import Clustering
from evcoref.linking.clustering import components, merges
from evcoref.linking.gold import chain_numbers, crosses_documents, has_chains
from evcoref.linking.groups import Group
from evcoref.metrics.coreference import Scores, score_chains
from evcoref.schema.document import Document, Scope

THRESHOLDS = np.linspace(0.05, 0.95, 37).round(3)
_SMOOTHING = np.array([1, 2, 3, 2, 1]) / 9
_TOP = 3
"""In F1: how far below its peak a curve's top reaches."""


def scopes_of(documents: Sequence[Document]) -> tuple[Scope, ...]:
    return ("document", "collection") if crosses_documents(documents) else ("document",)


def scores_by_threshold(
    groups: Sequence[Group],
    scope: Scope,
    method: Clustering = "average",
    thresholds: Sequence[float] | np.ndarray = THRESHOLDS,
    pull: float = 0,
) -> list[Scores]:
    """Singletons are counted."""
    whole = Group.joined(groups)
    documents = [encoded.gold for encoded in whole.encodings]
    home = np.repeat(np.arange(len(documents)), [len(d.mentions or ()) for d in documents])
    scored = np.flatnonzero(np.array([has_chains(d) for d in documents])[home]).tolist()
    gold = chain_numbers(documents).tolist()
    tree = merges(whole.links, min(thresholds), method, pull)
    curve = []
    for threshold in thresholds:
        found = components(tree, threshold).tolist()
        scores = score_chains(
            {n: gold[n] for n in scored},
            {n: found[n] for n in scored},
            document_of=home.tolist().__getitem__ if scope == "document" else None,
        )
        curve.append(scores)
    return curve


def steady_threshold(curve: Sequence[float]) -> tuple[float, float]:
    """The threshold that halves the area of the curve's top, and its score.

    That top is flat and noisy, so its highest point would jump from one training run to the next.
    """
    smooth = _smooth(curve)
    area = (smooth - smooth.max() + _TOP).clip(min=0).cumsum()
    middle = area.searchsorted(area[-1] / 2)
    return float(THRESHOLDS[middle]), float(curve[middle])


def best_conll(groups: Sequence[Group], scope: Scope) -> tuple[float, float]:
    """The threshold at which plain average link does best, and that score, to compare models."""
    curve = [scores.conll for scores in scores_by_threshold(groups, scope)]
    smooth = _smooth(curve)
    best = np.flatnonzero(smooth > smooth.max() - 1e-9)
    middle = best[len(best) // 2]
    return float(THRESHOLDS[middle]), curve[middle]


def _smooth(curve: Sequence[float]) -> np.ndarray:
    """A broad hill carries over to new data better than a spike."""
    return np.convolve(np.pad(curve, 2, mode="edge"), _SMOOTHING, mode="valid")
