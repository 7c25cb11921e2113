"""The evaluation as a page, and the model card."""

from evcoref.config import Params
from evcoref.corpora import SAMPLE, read_corpus
from evcoref.files import write_text
from evcoref.pipeline.workspace import MODEL_CARD, Corpus, Workspace, read_json
from evcoref.report.evaluation import EvaluatedModel, evaluation_page, model_card
from evcoref.report.sources import corpus_sources
from evcoref.runtime.bundle.manifest import digest
from evcoref.text.language import stated_language


def report(params: Params, work: Workspace) -> None:
    corpus = Corpus.read(work.arguments)
    run = evaluated_model(params, work, corpus)
    resolved = {
        scope: Corpus.read(work.evaluation / f"dev_{scope}.jsonl").documents
        for scope in run.choices["linking"]
    }
    write_text(work.report / "evaluation.html", evaluation_page(run, corpus["dev"], resolved))
    write_text(work.report / MODEL_CARD, model_card(run))


def evaluated_model(params: Params, work: Workspace, corpus: Corpus) -> EvaluatedModel:
    sample = {document.text for document in read_corpus("markup", [SAMPLE])}
    return EvaluatedModel(
        sources=corpus_sources(corpus.documents, params.ingest, sample),
        digest=digest(work.corpus),
        is_sample=any(document.text in sample for document in corpus["test"]),
        languages=sorted(set(filter(None, map(stated_language, corpus["train"])))),
        params=params,
        splits=read_json(work.metrics("validate")),
        scores=read_json(work.evaluation / "scores.json"),
        choices=read_json(work.evaluation / "choices.json"),
        thresholds=read_json(work.evaluation / "thresholds.json"),
    )
