"""Choosing the threshold at which scores become chains, on documents with gold chains."""

from collections.abc import Sequence

import numpy as np

from evcoref.config import Clustering
from evcoref.evaluation.answer_key import AnswerKey
from evcoref.linking.clustering import components, merges
from evcoref.linking.groups import ScoredGroup
from evcoref.metrics.coreference import Scores, score_chains
from evcoref.schema.document import Document, Scope
from evcoref.schema.label_scheme import schemes_of

THRESHOLDS = np.linspace(0.05, 0.95, 37).round(3)
_SMOOTHING = np.array([1, 2, 3, 2, 1]) / 9
_TOP = 3
"""In F1: how far below its peak a curve's top reaches."""


def scopes_of(documents: Sequence[Document]) -> tuple[Scope, ...]:
    """The scopes in which any of the documents has its links labelled."""
    is_across = any(scheme.links == "collection" for scheme in schemes_of(documents))
    return ("document", "collection") if is_across else ("document",)


def scores_by_threshold(
    groups: Sequence[ScoredGroup],
    scope: Scope,
    method: Clustering = "average",
    thresholds: Sequence[float] | np.ndarray = THRESHOLDS,
    pull: float = 0,
    key: Sequence[Document] | None = None,
) -> list[Scores]:
    """The scores of the mentions that have a gold chain, with singletons.

    `key` has the gold documents, if the groups' mentions were detected and not given.
    """
    whole = ScoredGroup.joined(groups)
    answers = AnswerKey.of(whole.encodings, key)
    labelled = np.flatnonzero(answers.is_labelled).tolist()
    gold = dict(zip(labelled, answers.chain[labelled].tolist(), strict=True))
    document_of = answers.document.tolist().__getitem__ if scope == "document" else None
    tree = merges(whole.links, min(thresholds), method, pull)
    curve = []
    for threshold in thresholds:
        found = dict(zip(labelled, components(tree, threshold)[labelled].tolist(), strict=True))
        curve.append(score_chains(gold, found, document_of=document_of))
    return curve


def steady_threshold(curve: Sequence[float]) -> tuple[float, float]:
    """The threshold that halves the area of the curve's top, and its score.

    That top is flat and noisy, so its highest point would jump from one training run to the next.
    """
    smooth = np.convolve(np.pad(curve, 2, mode="edge"), _SMOOTHING, mode="valid")
    area = (smooth - smooth.max() + _TOP).clip(min=0).cumsum()
    middle = area.searchsorted(area[-1] / 2)
    return float(THRESHOLDS[middle]), float(curve[middle])


def tuned_conll(groups: Sequence[ScoredGroup], scope: Scope) -> tuple[float, float]:
    """The steady threshold of plain average link, and its CoNLL F1."""
    return steady_threshold([scores.conll for scores in scores_by_threshold(groups, scope)])
