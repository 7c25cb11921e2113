"""Choose thresholds and precision on dev, then score the graphs that will ship."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import get_args

from evcoref.config import EvaluateParams, Params, Precision, Triggers
from evcoref.corpora import jsonl
from evcoref.encoder.encoding import DocumentEncoder
from evcoref.errors import ConfigError
from evcoref.evaluation.calibration import calibration_error
from evcoref.evaluation.link_settings import Tuned, as_used, tune
from evcoref.evaluation.results import Scorer
from evcoref.evaluation.scores import resolved
from evcoref.evaluation.sources import (
    EncodedSource,
    encode_sources,
    in_scope,
    score_source,
    trigger_f1,
)
from evcoref.evaluation.summary import headline, plots
from evcoref.evaluation.tuning import scopes_of
from evcoref.judges.judging import Judge
from evcoref.linking.trained import LinkerFolder
from evcoref.pipeline.workspace import SIGNATURES, Corpus, Workspace, read_json, write_json
from evcoref.runtime.backend import Backend
from evcoref.runtime.bundle.manifest import graph_file
from evcoref.runtime.bundle.parts import load_parts
from evcoref.runtime.onnx_backend import OnnxBackend
from evcoref.schema.document import Document, Scope

log = logging.getLogger(__name__)

Figures = dict[str, float]


@dataclass(frozen=True)
class Candidate:
    """One precision's graphs, tuned on dev."""

    encoder: DocumentEncoder
    judge: Judge | None
    dev: list[EncodedSource]
    tuned: dict[Scope, Tuned]
    trigger_f1: float

    @property
    def scores(self) -> Figures:
        return {"triggers": self.trigger_f1, **{s: tuned.conll for s, tuned in self.tuned.items()}}


def evaluate(params: Params, work: Workspace) -> None:
    settings = params.evaluate
    corpus = Corpus.read(work.arguments).sample(settings.documents)
    stored = _stored_triggers(settings, work)
    candidate = cache(lambda precision: _candidate(precision, corpus["dev"], settings, work))
    precision, on_dev = choose_precision(lambda precision: candidate(precision).scores, settings)
    chosen = candidate(precision)
    link_settings = {scope: tuned.settings for scope, tuned in chosen.tuned.items()}

    log.info("scoring test")
    linker = LinkerFolder(work.linker).linker(chosen.encoder, chosen.judge)
    sources = list(encode_sources(chosen.encoder, corpus["test"], settings.triggers, stored))
    test = {
        scope: [score_source(linker, source, scope, own) for source in in_scope(scope, sources)]
        for scope, own in link_settings.items()
    }
    dev = {scope: tuned.scored for scope, tuned in chosen.tuned.items()}
    given_arguments = params.arguments.extractor != "encoder"
    scorer = Scorer(chosen.dev, link_settings, settings.match, given_arguments)
    results = {
        "backend": settings.backend,
        "documents": {"dev": len(corpus["dev"]), "test": len(corpus["test"])},
        "arguments": params.arguments.extractor.replace("gold", "gold (oracle)"),
        "dev_by_precision": on_dev,
        "test_calibration_error": {
            scope: calibration_error(as_used(test[scope]), scope, link_settings[scope])
            for scope in test
        },
        **scorer.results({"dev": dev, "test": test}),
    }

    choices = {scope: own.model_dump() for scope, own in link_settings.items()}
    write_json(work.evaluation / "choices.json", {"precision": precision, "linking": choices})
    write_json(work.evaluation / "scores.json", results)
    for name, rows in plots(results, chosen.tuned).items():
        write_json(work.evaluation / f"{name}.json", rows)
    for scope, scored in dev.items():
        documents = resolved(as_used(scored), link_settings[scope], scope)
        jsonl.write(work.evaluation / f"dev_{scope}.jsonl", documents)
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
    backend = _backend(precision, settings, work)
    encoder_parts, judge_parts = load_parts(work.encoder, work.judge)
    encoder = DocumentEncoder(encoder_parts, backend)
    judge = Judge(judge_parts, backend) if judge_parts else None
    linker = LinkerFolder(work.linker).cross_validated(encoder, judge)
    sources = list(encode_sources(encoder, dev, ("gold", "encoder")))
    # Raw text always gives the trigger score. It sets thresholds only if the model is meant for it.
    kinds: set[Triggers] = {"gold", *settings.triggers}
    used = [source for source in sources if source.triggers in kinds]
    scopes = settings.scopes or scopes_of(dev)
    tuned = {scope: tune(linker, in_scope(scope, used), scope, settings) for scope in scopes}
    return Candidate(encoder, judge, used, tuned, trigger_f1(sources))


def _backend(precision: Precision, settings: EvaluateParams, work: Workspace) -> Backend:
    if settings.backend == "torch":
        from evcoref.training.trained import Trained

        return Trained.load(work.encoder, work.judge).backend()
    names = read_json(work.graphs / SIGNATURES)
    return OnnxBackend({name: work.graphs / graph_file(name, precision) for name in names})


def _stored_triggers(settings: EvaluateParams, work: Workspace) -> list[Document]:
    if "stored" not in settings.triggers:
        return []
    if documents := Corpus.read(work.stored_triggers).documents:
        return documents
    raise ConfigError("to score `stored` triggers, name them in arguments.stored_triggers.")
