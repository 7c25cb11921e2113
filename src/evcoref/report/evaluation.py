"""One training run as a page with plots and examples, and as a model card without corpus text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evcoref.config import Params
from evcoref.report.kinds import links_by_kind
from evcoref.report.plots import threshold_plots
from evcoref.report.rendering import render, render_page
from evcoref.schema.document import Document, Scope

_MENTIONS = {"gold": "gold", "encoder": "predicted", "stored": "another system's"}
_METRICS = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}


@dataclass(frozen=True)
class EvaluatedModel:
    corpus: str
    digest: str
    is_sample: bool
    languages: Sequence[str]
    params: Params
    splits: Mapping[str, Any]
    """The counts from validation. The rest are the files of the same names from evaluation."""
    scores: Mapping[str, Any]
    choices: Mapping[str, Any]
    thresholds: Sequence[Mapping[str, Any]]

    def results(self) -> Iterator[dict[str, Any]]:
        """The scores of each split, source of mentions and scope, with those three named."""
        for split in ("test", "dev"):
            for triggers, scopes in self.scores[split].items():
                for scope, scores in scopes.items():
                    yield {
                        "split": split,
                        "mentions": _MENTIONS[triggers],
                        "scope": scope,
                        **scores,
                    }


def evaluation_page(
    run: EvaluatedModel, dev: Sequence[Document], resolved: Mapping[Scope, Sequence[Document]]
) -> str:
    """`resolved` is `dev` with its gold mentions and predicted chains, in each scope."""
    plots = {
        scope: threshold_plots(
            run.thresholds, scope, linking["threshold"], run.scores["dev"]["gold"][scope]
        )
        for scope, linking in run.choices["linking"].items()
    }
    kinds = {scope: links_by_kind(dev, response, scope) for scope, response in resolved.items()}
    return render_page(
        "evaluation", title="Evaluation", run=run, metrics=_METRICS, plots=plots, kinds=kinds
    )


def model_card(run: EvaluatedModel) -> str:
    return render("model_card.md", run=run, code=_code)


def _code(name: str) -> str:
    """A user's name for something, as Markdown that stays text."""
    return "`" + re.sub(r"[`\s]+", " ", name).strip() + "`"
