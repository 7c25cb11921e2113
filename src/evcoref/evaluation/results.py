"""The model's scores beside the baseline's, over all sources together and for each alone."""

from collections.abc import Mapping, Sequence
from typing import Any

from evcoref.evaluation.baseline import SAME_LEMMA, same_lemma, tune_baseline
from evcoref.evaluation.scores import Outcome
from evcoref.evaluation.sources import EncodedSource, ScoredSource
from evcoref.metrics.documents import Match
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.schema.document import Scope

ScoredSplit = Mapping[Scope, Sequence[ScoredSource]]


class Scorer:
    def __init__(
        self,
        dev: Sequence[EncodedSource],
        link_settings: Mapping[Scope, LinkSettings],
        match: Match,
        given_arguments: bool,
    ) -> None:
        self._link_settings = link_settings
        self._match, self._given_arguments = match, given_arguments
        gold = [source for source in dev if source.triggers == "gold"]
        self._similarity = {
            scope: {source.name: tune_baseline(source, scope) for source in gold}
            for scope in link_settings
        }

    def results(self, splits: Mapping[str, ScoredSplit]) -> dict[str, Any]:
        """Split -> triggers -> scope -> scores. `sources` has that for each of several sources."""
        results: dict[str, Any] = {name: self._split(split) for name, split in splits.items()}
        all_sources = (
            own for split in splits.values() for scope in split.values() for own in scope
        )
        names = dict.fromkeys(own.source.name for own in all_sources)
        if len(names) > 1:
            results["sources"] = {
                name: {split: self._split(own, name) for split, own in splits.items()}
                for name in names
            }
        return results

    def _split(self, split: ScoredSplit, name: str | None = None) -> dict[str, Any]:
        chosen: dict[str, dict[Scope, list[ScoredSource]]] = {}
        for scope, scored in split.items():
            for own in scored:
                if name in (None, own.source.name):
                    chosen.setdefault(own.source.triggers, {}).setdefault(scope, []).append(own)
        return {
            triggers: {scope: self._scores(scored, scope) for scope, scored in scopes.items()}
            for triggers, scopes in chosen.items()
        }

    def _scores(self, scored: Sequence[ScoredSource], scope: Scope) -> dict[str, Any]:
        model = Outcome(scored, self._link_settings[scope], scope, self._match)
        lemma = [self._baseline(own.source, scope) for own in scored]
        return {
            "model": model.chains() | {"pairs": model.pairs(self._given_arguments)},
            "same_lemma": Outcome(lemma, SAME_LEMMA, scope, self._match).chains(),
            "triggers": model.triggers(),
        }

    def _baseline(self, source: EncodedSource, scope: Scope) -> ScoredSource:
        """A source that has no dev takes the setting of the first one that has."""
        tuned = self._similarity[scope]
        similarity = tuned.get(source.name, next(iter(tuned.values())))
        return ScoredSource(source, same_lemma(source.encodings, scope, similarity))
