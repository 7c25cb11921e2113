"""Choose thresholds and precision on dev, then score the graphs that will ship."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from evcoref.config import EvaluateParams, Params, Precision, Triggers
from evcoref.corpora import jsonl
from evcoref.encoder.encoding import DocumentEncoder, EncodedDocument
from evcoref.errors import ConfigError
from evcoref.evaluation.baseline import same_lemma, tune_baseline
from evcoref.evaluation.calibration import calibration_error
from evcoref.evaluation.linking import Tuned, tune
from evcoref.evaluation.scores import Outcome
from evcoref.evaluation.summary import headline, plots
from evcoref.evaluation.tuning import scopes_of
from evcoref.linking.chains import name_chains
from evcoref.linking.groups import Group
from evcoref.metrics.documents import score_triggers
from evcoref.pipeline.workspace import SIGNATURES, Corpus, Workspace, read_json, write_json
from evcoref.runtime.backend import Backend, OnnxBackend
from evcoref.runtime.bundle.manifest import Linking, graph_file
from evcoref.runtime.bundle.parts import load_parts
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document, Scope

log = logging.getLogger(__name__)

Figures = dict[str, float]


@dataclass(frozen=True)
class Candidate:
    """One precision's graphs, tuned on dev."""

    resolver: Resolver
    dev: list[EncodedDocument]
    tuned: dict[Scope, Tuned]
    trigger_f1: float

    @property
    def scores(self) -> Figures:
        return {"triggers": self.trigger_f1, **{s: tuned.conll for s, tuned in self.tuned.items()}}


def evaluate(params: Params, work: Workspace) -> None:
    settings, corpus = params.evaluate, Corpus.read(work.arguments)
    corpus = corpus.sample(settings.documents)
    candidate = cache(lambda precision: _candidate(precision, corpus["dev"], settings, work))
    precision, on_dev = choose_precision(lambda precision: candidate(precision).scores, settings)
    chosen = candidate(precision)
    resolver, given = chosen.resolver, params.arguments.extractor != "encoder"
    alike = {scope: tune_baseline(chosen.dev, scope) for scope in chosen.tuned}

    def scores(
        key: Sequence[Document],
        encodings: Sequence[EncodedDocument],
        scope: Scope,
        groups: Sequence[Group],
    ) -> dict[str, Any]:
        model = Outcome(key, encodings, groups, resolver.linking[scope], scope, settings.match)
        lemma = same_lemma(encodings, scope, alike[scope])
        baseline = Outcome(key, encodings, lemma, Linking(threshold=0.5), scope, settings.match)
        return {
            "model": model.chains() | {"pairs": model.pairs(given)},
            "same_lemma": baseline.chains(),
            "triggers": model.triggers(),
        }

    dev = {s: scores(corpus["dev"], chosen.dev, s, t.groups) for s, t in chosen.tuned.items()}
    test, calibration = {}, {}
    for triggers in settings.triggers:
        log.info("scoring test on %s triggers", triggers)
        encodings = _read_test(triggers, resolver.reader, corpus, work)
        groups = {scope: list(resolver.score(encodings, scope)) for scope in chosen.tuned}
        test[triggers] = {s: scores(corpus["test"], encodings, s, groups[s]) for s in groups}
        if triggers == "gold":
            calibration = {s: calibration_error(groups[s], s, resolver.linking[s]) for s in groups}
    results = {
        "backend": settings.backend,
        "documents": {"dev": len(corpus["dev"]), "test": len(corpus["test"])},
        "arguments": params.arguments.extractor.replace("gold", "gold (oracle)"),
        "dev_by_precision": on_dev,
        "test_calibration_error": calibration,
        "dev": {"gold": dev},
        "test": test,
    }
    linking = {scope: tuned.linking.model_dump() for scope, tuned in chosen.tuned.items()}
    write_json(work.evaluation / "choices.json", {"precision": precision, "linking": linking})
    write_json(work.evaluation / "scores.json", results)
    for name, rows in plots(results, chosen.tuned).items():
        write_json(work.evaluation / f"{name}.json", rows)
    for scope, tuned in chosen.tuned.items():
        resolved = name_chains(chosen.dev, tuned.groups, tuned.linking, scope)
        jsonl.write(work.evaluation / f"dev_{scope}.jsonl", resolved)
    write_json(work.metrics("evaluate"), headline(results))


def choose_precision(
    on_dev: Callable[[Precision], Figures], settings: EvaluateParams
) -> tuple[Precision, dict[Precision, Figures]]:
    """The fastest that costs no figure more than the tolerance, and the figures of those tried."""
    if fixed := "fp32" if settings.backend == "torch" else settings.precision:
        return fixed, {fixed: on_dev(fixed)}
    tried: dict[Precision, Figures] = {"fp32": on_dev("fp32")}
    for precision in get_args(Precision):
        tried[precision] = on_dev(precision)
        cost = max(figure - tried[precision][name] for name, figure in tried["fp32"].items())
        log.info("on dev, %s costs at most %.2f F1", precision, cost)
        if cost <= settings.int8_tolerance:
            break
    return precision, tried


def _candidate(
    precision: Precision, dev: Sequence[Document], settings: EvaluateParams, work: Workspace
) -> Candidate:
    log.info("tuning the %s graphs on dev", precision)
    resolver = Resolver(
        *load_parts(work.encoder, work.judge), {}, _backend(precision, settings, work)
    )
    encodings = list(resolver.reader.read(dev))
    scopes = settings.scopes or scopes_of(dev)
    tuned = {scope: tune(resolver, encodings, scope, settings) for scope in scopes}
    resolver.linking = {scope: result.linking for scope, result in tuned.items()}
    found = [encoded.found for encoded in resolver.reader.detect_in_annotated(dev)]
    return Candidate(resolver, encodings, tuned, score_triggers(dev, found).f1)


def _backend(precision: Precision, settings: EvaluateParams, work: Workspace) -> Backend:
    if settings.backend == "torch":
        from evcoref.training.trained import Trained

        return Trained.load(work.encoder, work.judge).backend()
    names = read_json(work.graphs / SIGNATURES)
    return OnnxBackend({name: work.graphs / graph_file(name, precision) for name in names})


def _read_test(
    triggers: Triggers, reader: DocumentEncoder, corpus: Corpus, work: Workspace
) -> list[EncodedDocument]:
    if triggers == "encoder":
        return list(reader.detect_in_annotated(corpus["test"]))
    documents = (
        corpus["test"] if triggers == "gold" else Corpus.read(work.stored_triggers).documents
    )
    if not documents:
        raise ConfigError("to score `stored` triggers, name them in arguments.stored_triggers.")
    scored = {document.id for document in corpus["test"]}
    return list(reader.read(document for document in documents if document.id in scored))
