"""The evaluation as a page, and the model card."""

from evcoref.config import Params
from evcoref.corpora import SAMPLE, read_corpus
from evcoref.files import write_text
from evcoref.pipeline.workspace import MODEL_CARD, Corpus, Workspace, read_json
from evcoref.report.evaluation import EvaluatedModel, evaluation_page, model_card
from evcoref.runtime.bundle.manifest import digest
from evcoref.text.language import stated_language

_CORPORA = {
    "ecbplus": "ECB+",
    "kbp": "TAC KBP",
    "maven-ere": "MAVEN-ERE",
    "jsonl": "JSONL",
    "gvc": "GVC",
    "meantime": "MEANTIME",
    "wikinews": "Wikinews",
    "ucdcr": "uCDCR",
}


def report(params: Params, work: Workspace) -> None:
    corpus = Corpus.read(work.arguments)
    # By content, for a copy of the sample can be named as the user's own corpus.
    sample = {document.text for document in read_corpus("markup", [SAMPLE])}
    is_sample = any(document.text in sample for document in corpus["test"])
    formats = dict.fromkeys(_CORPORA.get(s.format, s.format) for s in params.ingest.sources)
    run = EvaluatedModel(
        corpus="Sample corpus" if is_sample else f"{' and '.join(formats)} corpus",
        digest=digest(work.corpus),
        is_sample=is_sample,
        languages=sorted(set(filter(None, map(stated_language, corpus["train"])))),
        params=params,
        splits=read_json(work.metrics("validate")),
        scores=read_json(work.evaluation / "scores.json"),
        choices=read_json(work.evaluation / "choices.json"),
        thresholds=read_json(work.evaluation / "thresholds.json"),
    )
    resolved = {
        scope: Corpus.read(work.evaluation / f"dev_{scope}.jsonl").documents
        for scope in run.choices["linking"]
    }
    write_text(work.report / "evaluation.html", evaluation_page(run, corpus["dev"], resolved))
    write_text(work.report / MODEL_CARD, model_card(run))
