"""The threshold, the judge's weight and the calibration for one scope, chosen on dev."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from evcoref.config import EvaluateParams
from evcoref.encoder.encoding import EncodedDocument
from evcoref.evaluation.calibration import calibrated
from evcoref.evaluation.tuning import scores_by_threshold, steady_threshold
from evcoref.judges.judging import blend
from evcoref.linking.groups import Group, score_groups
from evcoref.metrics.coreference import Scores
from evcoref.runtime.bundle.manifest import Linking
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Scope

_WEIGHTS = 0, 0.15, 0.3, 0.5, 0.75, 1


@dataclass(frozen=True)
class Tuned:
    linking: Linking
    groups: list[Group]
    """Dev's pair scores under `linking`."""
    conll: float
    curve: list[Scores]
    """At each of THRESHOLDS."""


def tune(
    resolver: Resolver, dev: Sequence[EncodedDocument], scope: Scope, params: EvaluateParams
) -> Tuned:
    every_pair = params.judged == "all"
    groups = list(score_groups(dev, scope, resolver.backend, every_pair))
    linking = Linking(
        threshold=0.5,
        clustering=params.clustering,
        pull=params.pull,
        judged=params.judged,
        budget=params.budget,
    )
    blends: dict[float, list[Group]] = {0: groups}
    if resolver.judge and params.judge_weight != 0:
        opinions = [resolver.judge.opinions(group, linking) for group in groups]
        fixed = 1 if every_pair and params.judge_weight is None else params.judge_weight
        blends = {
            weight: [blend(*judged, weight) for judged in zip(groups, opinions, strict=True)]
            for weight in (_WEIGHTS if fixed is None else [fixed])
        }
    options = (
        with_threshold(own, scope, linking.model_copy(update={"judge_weight": w}), params.threshold)
        for w, own in blends.items()
    )
    # Of equal scores the lowest weight wins, so a judge that adds nothing is never run.
    best = max(options, key=lambda option: option.conll)
    return replace(best, linking=calibrated(best.groups, scope, best.linking))


def with_threshold(
    groups: list[Group], scope: Scope, linking: Linking, threshold: float | None = None
) -> Tuned:
    """`linking` with this threshold, or else with the best."""
    curve = scores_by_threshold(groups, scope, linking.clustering, pull=linking.pull)
    if threshold is None:
        threshold, conll = steady_threshold([scores.conll for scores in curve])
    else:
        [scores] = scores_by_threshold(groups, scope, linking.clustering, [threshold], linking.pull)
        conll = scores.conll
    return Tuned(linking.model_copy(update={"threshold": threshold}), groups, conll, curve)
