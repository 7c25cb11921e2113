"""The threshold and the judge's weight for one scope, chosen on dev."""

from collections.abc import Sequence
from dataclasses import dataclass

from evcoref.bundle.manifest import Linking
from evcoref.config import EvaluateParams
from evcoref.document import Scope
from evcoref.evaluation.tuning import best_threshold, conll_curve, scores_by_threshold
from evcoref.metrics.coreference import Scores
from evcoref.runtime.groups import Group, score_groups
from evcoref.runtime.judging import blend
from evcoref.runtime.reading import Reading
from evcoref.runtime.resolver import Resolver

_WEIGHTS = 0, 0.25, 0.5, 0.75, 1


@dataclass(frozen=True)
class Tuned:
    linking: Linking
    groups: list[Group]
    """Dev's pair scores under `linking`."""
    conll: float
    curve: list[Scores]
    """At each of THRESHOLDS."""


def tune(resolver: Resolver, dev: Sequence[Reading], scope: Scope, params: EvaluateParams) -> Tuned:
    def threshold_for(groups: list[Group]) -> float:
        if params.threshold is not None:
            return params.threshold
        return best_threshold(conll_curve(groups, scope, params.clustering))[0]

    def conll(groups: list[Group], threshold: float) -> float:
        return float(conll_curve(groups, scope, params.clustering, [threshold])[0])

    every_pair = params.judged == "all"
    groups = list(score_groups(dev, scope, resolver.backend, every_pair))
    linking = Linking(
        threshold=threshold_for(groups),
        clustering=params.clustering,
        judged=params.judged,
        budget=params.budget,
    )
    if resolver.judge and params.judge_weight != 0:
        opinions = [resolver.judge.opinions(group, linking) for group in groups]
        fixed = 1 if every_pair and params.judge_weight is None else params.judge_weight
        blends = {
            weight: [blend(*judged, weight) for judged in zip(groups, opinions, strict=True)]
            for weight in (_WEIGHTS if fixed is None else [fixed])
        }
        # Of equal scores the lowest weight wins, so a judge that adds nothing is never run.
        weight = max(blends, key=lambda weight: conll(blends[weight], linking.threshold))
        groups = blends[weight]
        # Which pairs are uncertain depends on the threshold, so then it must stay where it is.
        threshold = threshold_for(groups) if every_pair else linking.threshold
        linking = linking.model_copy(update={"judge_weight": weight, "threshold": threshold})
    curve = scores_by_threshold(groups, scope, params.clustering)
    return Tuned(linking, groups, conll(groups, linking.threshold), curve)
