"""The full scores, cut down for `dvc metrics` and laid out for `dvc plots`."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from evcoref.evaluation.link_settings import Tuned
from evcoref.evaluation.tuning import THRESHOLDS
from evcoref.schema.document import Scope

_METRICS = "muc", "bcub", "ceafm", "ceafe", "blanc", "lea"


def headline(results: Mapping[str, Any]) -> dict[str, Any]:
    """Split -> triggers -> scope -> a few F1 scores."""
    return {
        split: {
            triggers: {scope: _few(scores, split, triggers) for scope, scores in scopes.items()}
            for triggers, scopes in results[split].items()
        }
        for split in ("dev", "test")
    }


def plots(results: Mapping[str, Any], tuned: Mapping[Scope, Tuned]) -> dict[str, list[Any]]:
    # dvc.yaml names both scopes, and a plot fails on a column that is not there.
    thresholds = [
        {"threshold": threshold, "document": None, "collection": None}
        | {k: v for scope, result in tuned.items() for k, v in _point(scope, result, n)}
        for n, threshold in enumerate(THRESHOLDS.tolist())
    ]
    metrics = [
        {
            "score": f"{triggers} {scope} {metric} {system}",
            "f1": round(own["singletons"][metric]["f1"], 2),
        }
        for triggers, scopes in results["test"].items()
        for scope, scores in scopes.items()
        for metric in _METRICS
        for system, own in scores.items()
        if system != "triggers"
    ]
    return {"thresholds": thresholds, "by_metric": metrics}


def _point(scope: Scope, tuned: Tuned, threshold: int) -> Iterator[tuple[str, float]]:
    """CoNLL F1, precision and recall at one of THRESHOLDS, as means over dev's sources."""
    points = [curve[threshold] for curve in tuned.curves]
    yield scope, round(fmean(scores.conll for scores in points), 2)
    metrics = [metric for scores in points for metric in (scores.muc, scores.bcub, scores.ceafe)]
    for side in ("precision", "recall"):
        yield f"{scope}_{side}", round(fmean(getattr(metric, side) for metric in metrics), 2)


def _few(scores: Mapping[str, Any], split: str, triggers: str) -> dict[str, float]:
    """`dvc metrics` gives each a column."""
    model = scores["model"]["singletons"]
    few = {"conll": model["conll"]}
    if triggers != "gold":
        few["trigger_f1"] = scores["triggers"]["f1"]
    elif split == "test":
        few |= {"avg": model["avg"], "same_lemma": scores["same_lemma"]["singletons"]["conll"]}
    return {name: round(value, 2) for name, value in few.items()}
