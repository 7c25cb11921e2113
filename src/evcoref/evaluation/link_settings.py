"""The threshold, the judge's weight and the calibration for one scope, chosen on dev."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from evcoref.config import EvaluateParams
from evcoref.evaluation.calibration import calibrated
from evcoref.evaluation.sources import EncodedSource, ScoredSource, score_source
from evcoref.evaluation.tuning import THRESHOLDS, scores_by_threshold, steady_threshold
from evcoref.linking.linker import Linker, Opinions, blend
from evcoref.metrics.coreference import Scores
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.schema.document import Scope

_JUDGE_WEIGHTS = 0, 0.15, 0.3, 0.5, 0.75, 1


@dataclass(frozen=True)
class Tuned:
    settings: LinkSettings
    scored: Sequence[ScoredSource]
    """Dev's pair scores under `settings`."""
    conll: float
    """The mean over the sources, each of which counts the same."""
    curves: Sequence[Sequence[Scores]]
    """For each source that has chains, its scores at each of THRESHOLDS."""


def tune(
    linker: Linker, dev: Sequence[EncodedSource], scope: Scope, params: EvaluateParams
) -> Tuned:
    settings = LinkSettings(
        threshold=0.5,
        clustering=params.clustering,
        pull=params.pull,
        judged=params.judged,
        budget=params.budget,
    )
    scored = [score_source(linker, source, scope, settings) for source in dev]
    by_weight: dict[float, list[ScoredSource]] = {0: scored}
    if (judge := linker.judge) and params.judge_weight != 0:
        opinions = [[judge.opinions(group, settings) for group in own.groups] for own in scored]
        judges_all = params.judged == "all" and params.judge_weight is None
        fixed = 1 if judges_all else params.judge_weight
        by_weight = {
            weight: [_blended(*judged, weight) for judged in zip(scored, opinions, strict=True)]
            for weight in (_JUDGE_WEIGHTS if fixed is None else [fixed])
        }
    options = (
        with_threshold(
            own, scope, settings.model_copy(update={"judge_weight": w}), params.threshold
        )
        for w, own in by_weight.items()
    )
    # Of equal scores the lowest weight wins, so a judge that adds nothing is never run.
    best = max(options, key=lambda option: option.conll)
    return replace(best, settings=calibrated(as_used(best.scored), scope, best.settings))


def with_threshold(
    scored: Sequence[ScoredSource],
    scope: Scope,
    settings: LinkSettings,
    threshold: float | None = None,
) -> Tuned:
    """`settings` with this threshold, or else with the best."""

    def curves(thresholds: Sequence[float]) -> list[list[Scores]]:
        method, pull = settings.clustering, settings.pull
        return [
            scores_by_threshold(own.groups, scope, method, thresholds, pull, own.source.key)
            for own in scored
            if own.source.has_chains
        ]

    whole = curves(THRESHOLDS.tolist())
    if threshold is None:
        means = [fmean(scores.conll for scores in point) for point in zip(*whole, strict=True)]
        threshold, conll = steady_threshold(means)
    else:
        conll = fmean(scores.conll for [scores] in curves([threshold]))
    return Tuned(settings.model_copy(update={"threshold": threshold}), scored, conll, whole)


def as_used(scored: Sequence[ScoredSource]) -> Sequence[ScoredSource]:
    """The sources of whole articles from raw text, if there are any."""
    return [own for own in scored if own.source.triggers == "encoder"] or scored


def _blended(scored: ScoredSource, opinions: Sequence[Opinions], weight: float) -> ScoredSource:
    groups = [blend(*judged, weight) for judged in zip(scored.groups, opinions, strict=True)]
    return ScoredSource(scored.source, groups)
