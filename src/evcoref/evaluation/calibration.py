"""Making a mention's confidence say how often such mentions are right.

A mention in a chain is right by the share of the chain's other mentions that truly corefer with
it. One that stands alone is right if it truly does.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from evcoref.evaluation.answer_key import AnswerKey
from evcoref.evaluation.sources import ScoredSource
from evcoref.linking.chains import Chains
from evcoref.linking.groups import ScoredGroup
from evcoref.linking.logits import logit
from evcoref.runtime.bundle.manifest import Calibration, LinkSettings
from evcoref.schema.document import Scope
from evcoref.text.tokens import Floats, Ints

_BINS = 10


def calibrated(
    scored: Sequence[ScoredSource], scope: Scope, settings: LinkSettings
) -> LinkSettings:
    chains, right = _outcomes(scored, scope, settings)
    kinds = {"alone": chains.alone, "linked": ~chains.alone}
    return settings.model_copy(
        update={kind: _fit(chains.evidence[own], right[own]) for kind, own in kinds.items()}
    )


def calibration_error(
    scored: Sequence[ScoredSource], scope: Scope, settings: LinkSettings
) -> float:
    """The mean gap between confidence and being right, over ten bands of confidence, in percent."""
    chains, right = _outcomes(scored, scope, settings)
    confidence = chains.confidence(settings)
    gaps = np.bincount((confidence * _BINS).astype(int).clip(max=_BINS - 1), confidence - right)
    return float(100 * np.abs(gaps).sum() / max(len(right), 1))


def _outcomes(
    scored: Sequence[ScoredSource], scope: Scope, settings: LinkSettings
) -> tuple[Chains, Floats]:
    """The mentions of `scored` of which the key says how right they are, and that."""
    outcomes = [_source_outcomes(own, scope, settings) for own in scored]
    columns = zip(*(chains for chains, _ in outcomes), strict=True)
    return Chains(*map(np.concatenate, columns)), np.concatenate([right for _, right in outcomes])


def _source_outcomes(
    scored: ScoredSource, scope: Scope, settings: LinkSettings
) -> tuple[Chains, Floats]:
    whole = ScoredGroup.joined(scored.groups)
    answers = AnswerKey.of(whole.encodings, scored.source.key)
    labelled = answers.is_labelled
    chains = Chains(*(column[labelled] for column in Chains.of(whole.links, settings)))
    gold = answers.chain[labelled]
    if scope == "document":
        in_document = gold * len(whole.encodings) + answers.document[labelled]
        gold = np.unique(in_document, return_inverse=True)[1]
    companions = _others(chains.labels)
    agreeing = _others(chains.labels * whole.links.count + gold)
    right = np.where(chains.alone, _others(gold) == 0, agreeing / companions.clip(min=1))
    # A mention that is linked only to unlabelled ones is neither right nor wrong.
    known = chains.alone | (companions > 0)
    return Chains(*(column[known] for column in chains)), right[known]


def _others(labels: Ints) -> Ints:
    """How many others have each item's label."""
    _, label, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return counts[label] - 1


def _fit(scores: Floats, right: Floats) -> Calibration:
    """Platt scaling. On few mentions the penalty keeps it close to the scores as they are."""
    logits = logit(scores.astype(float))

    def loss(line: np.ndarray) -> float:
        said = line[0] * logits + line[1]
        return (np.logaddexp(0, said) - right * said).sum() + ((line - [1, 0]) ** 2).sum()

    slope, offset = minimize(loss, [1, 0], bounds=[(0.05, None), (None, None)]).x.round(3)
    return Calibration(slope=slope, offset=offset)
