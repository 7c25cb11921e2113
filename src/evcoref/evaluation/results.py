"""The model's scores beside the baseline's, over all sources together and for each alone."""

from collections.abc import Mapping, Sequence
from typing import Any

from evcoref.evaluation.baseline import SAME_LEMMA, same_lemma, tune_baseline
from evcoref.evaluation.scores import Outcome
from evcoref.evaluation.views import ScoredView, View
from evcoref.metrics.documents import Match
from evcoref.runtime.bundle.manifest import Linking
from evcoref.schema.document import Scope

ScoredSplit = Mapping[Scope, Sequence[ScoredView]]


class Scorer:
    def __init__(
        self,
        dev: Sequence[View],
        linking: Mapping[Scope, Linking],
        match: Match,
        given_arguments: bool,
    ) -> None:
        self._linking, self._match, self._given_arguments = linking, match, given_arguments
        gold = [view for view in dev if view.triggers == "gold"]
        self._similarity = {
            scope: {view.source: tune_baseline(view, scope) for view in gold} for scope in linking
        }

    def results(self, splits: Mapping[str, ScoredSplit]) -> dict[str, Any]:
        """Split -> triggers -> scope -> scores. `sources` has that for each of several sources."""
        results: dict[str, Any] = {name: self._split(split) for name, split in splits.items()}
        all_views = (own for split in splits.values() for scope in split.values() for own in scope)
        sources = dict.fromkeys(own.view.source for own in all_views)
        if len(sources) > 1:
            results["sources"] = {
                source: {name: self._split(split, source) for name, split in splits.items()}
                for source in sources
            }
        return results

    def _split(self, split: ScoredSplit, source: str | None = None) -> dict[str, Any]:
        chosen: dict[str, dict[Scope, list[ScoredView]]] = {}
        for scope, scored in split.items():
            for own in scored:
                if source in (None, own.view.source):
                    chosen.setdefault(own.view.triggers, {}).setdefault(scope, []).append(own)
        return {
            triggers: {scope: self._scores(scored, scope) for scope, scored in scopes.items()}
            for triggers, scopes in chosen.items()
        }

    def _scores(self, scored: Sequence[ScoredView], scope: Scope) -> dict[str, Any]:
        model = Outcome(scored, self._linking[scope], scope, self._match)
        lemma = [self._baseline(own.view, scope) for own in scored]
        return {
            "model": model.chains() | {"pairs": model.pairs(self._given_arguments)},
            "same_lemma": Outcome(lemma, SAME_LEMMA, scope, self._match).chains(),
            "triggers": model.triggers(),
        }

    def _baseline(self, view: View, scope: Scope) -> ScoredView:
        """A source that has no dev takes the setting of the first one that has."""
        tuned = self._similarity[scope]
        similarity = tuned.get(view.source, next(iter(tuned.values())))
        return ScoredView(view, same_lemma(view.encodings, scope, similarity))
