"""Making a mention's confidence say how often such mentions are right.

A mention in a chain is right by the share of the chain's other mentions that truly corefer with
it. One that stands alone is right if it truly does.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from evcoref.linking.chains import Chains
from evcoref.linking.gold import chain_numbers, has_chains
from evcoref.linking.groups import Group
from evcoref.linking.support import logit
from evcoref.runtime.bundle.manifest import Calibration, Linking
from evcoref.schema.document import Scope
from evcoref.text.tokens import Floats, Ints

_BINS = 10


def calibrated(groups: Sequence[Group], scope: Scope, linking: Linking) -> Linking:
    chains, right = _outcomes(groups, scope, linking)
    kinds = {"alone": chains.alone, "linked": ~chains.alone}
    return linking.model_copy(
        update={kind: _fit(chains.evidence[own], right[own]) for kind, own in kinds.items()}
    )


def calibration_error(groups: Sequence[Group], scope: Scope, linking: Linking) -> float:
    """The mean gap between confidence and being right, over ten bands of confidence, in percent."""
    chains, right = _outcomes(groups, scope, linking)
    confidence = chains.confidence(linking)
    gaps = np.bincount((confidence * _BINS).astype(int).clip(max=_BINS - 1), confidence - right)
    return float(100 * np.abs(gaps).sum() / max(len(right), 1))


def _outcomes(groups: Sequence[Group], scope: Scope, linking: Linking) -> tuple[Chains, Floats]:
    """The labelled mentions of `groups`, and how right each is."""
    whole = Group.joined(groups)
    documents = [encoded.gold for encoded in whole.encodings]
    home = np.repeat(np.arange(len(documents)), [len(d.mentions or ()) for d in documents])
    labelled = np.array(list(map(has_chains, documents)))[home]
    chains = Chains(*(column[labelled] for column in Chains.of(whole.links, linking)))
    gold = chain_numbers(documents)
    if scope == "document":
        gold = np.unique(gold * len(documents) + home, return_inverse=True)[1]
    gold = gold[labelled]
    agreeing = _others(chains.labels * whole.links.count + gold)
    right = np.where(
        chains.alone, _others(gold) == 0, agreeing / _others(chains.labels).clip(min=1)
    )
    return chains, right


def _others(labels: Ints) -> Ints:
    """How many others have each item's label."""
    _, label, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return counts[label] - 1


def _fit(scores: Floats, right: Floats) -> Calibration:
    """Platt scaling. On few mentions the penalty keeps it near to no change."""
    logits = logit(scores.astype(float))

    def loss(line: np.ndarray) -> float:
        said = line[0] * logits + line[1]
        return (np.logaddexp(0, said) - right * said).sum() + ((line - [1, 0]) ** 2).sum()

    slope, offset = minimize(loss, [1, 0], bounds=[(0.05, None), (None, None)]).x.round(3)
    return Calibration(slope=slope, offset=offset)
