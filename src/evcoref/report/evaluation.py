"""One training run as a page with plots and examples, and as a model card without corpus text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evcoref.config import Params
from evcoref.report.kinds import pairs_by_kind
from evcoref.report.plots import threshold_plots
from evcoref.report.rendering import render, render_page
from evcoref.report.sources import CorpusSource, corpus_name, who_labelled
from evcoref.schema.document import Document, Scope

_MENTIONS = {"encoder": "predicted", "stored": "another system's", "gold": "gold"}
_METRICS = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
_ARGUMENT_STATES = {
    "ALL": "any",
    "NoA": "neither has arguments",
    "OneA": "one has",
    "BothA": "both have",
    "HasA": "one or both have",
}


@dataclass(frozen=True)
class EvaluatedModel:
    sources: Sequence[CorpusSource]
    digest: str
    is_sample: bool
    languages: Sequence[str]
    params: Params
    splits: Mapping[str, Any]
    """The counts from validation. The rest are the files of the same names from evaluation."""
    scores: Mapping[str, Any]
    choices: Mapping[str, Any]
    thresholds: Sequence[Mapping[str, Any]]

    @property
    def corpus(self) -> str:
        return corpus_name(self.sources)

    def labelled(self, *splits: str) -> str:
        """Who made the labels of these splits."""
        return who_labelled([own for own in self.sources if set(splits) & set(own.splits)])

    def results(self) -> Iterator[dict[str, Any]]:
        """The scores over all sources. Test and raw text come first."""
        return _results(self.scores)

    def results_by_source(self) -> Iterator[tuple[CorpusSource, dict[str, Any]]]:
        """Each source's own scores, if there are several sources."""
        for source in self.sources:
            if scores := self.scores.get("sources", {}).get(source.name):
                yield from ((source, result) for result in _results(scores))

    def dev_baselines(self, scope: Scope) -> list[dict[str, Any]]:
        """The baseline's scores with gold mentions, on each source that the scope is tuned on."""
        results = list(self.results())
        if "sources" in self.scores:
            results = [result for source, result in self.results_by_source() if source.scopes]
        return [
            own["same_lemma"]["singletons"]
            for own in results
            if (own["split"], own["mentions"], own["scope"]) == ("dev", "gold", scope)
        ]


def _results(scores: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The scores of each split, kind of mentions and scope, with those three named."""
    for split in ("test", "dev"):
        for triggers, mentions in _MENTIONS.items():
            for scope, own in scores[split].get(triggers, {}).items():
                yield {"split": split, "mentions": mentions, "scope": scope, **own}


def evaluation_page(
    run: EvaluatedModel, dev: Sequence[Document], resolved: Mapping[Scope, Sequence[Document]]
) -> str:
    """`resolved` is the model's result for `dev` in each scope: from raw text, if it was scored so,
    and otherwise with the gold mentions."""
    plots = {
        scope: threshold_plots(run.thresholds, scope, own["threshold"], run.dev_baselines(scope))
        for scope, own in run.choices["linking"].items()
    }
    kinds = {scope: pairs_by_kind(dev, response, scope) for scope, response in resolved.items()}
    return render_page(
        "evaluation",
        title="Evaluation",
        run=run,
        metrics=_METRICS,
        argument_states=_ARGUMENT_STATES,
        plots=plots,
        kinds=kinds,
    )


def summary(run: EvaluatedModel) -> str:
    """The sources and the test scores, as a few lines for a terminal."""
    return render("summary.txt", run=run)


def model_card(run: EvaluatedModel) -> str:
    return render("model_card.md", run=run, code=_code)


def _code(name: str) -> str:
    """A user's name for something, as Markdown that stays text, also in a table."""
    return "`" + re.sub(r"[`|\s]+", " ", name).strip() + "`"
