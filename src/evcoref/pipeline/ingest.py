"""The corpus, in whatever format, as one JSONL file."""

import logging
from pathlib import Path

from evcoref.config import Params, Source
from evcoref.corpora import SAMPLE, jsonl, read_corpus
from evcoref.corpora.download import download_ecbplus
from evcoref.corpora.splits import with_splits
from evcoref.document import Document
from evcoref.features.language import with_languages
from evcoref.pipeline.workspace import Workspace

log = logging.getLogger(__name__)


def ingest(params: Params, work: Workspace) -> None:
    documents: list[Document] = []
    for source in params.ingest.sources:
        documents += read_corpus(source.format, [_path(source, work)], source.options)
    if unsplit := sum(document.split is None for document in documents):
        log.info("%d documents have no split, and are given one by story", unsplit)
    jsonl.write(work.corpus, with_splits(with_languages(documents)))
    log.info("read %d documents", len(documents))


def _path(source: Source, work: Workspace) -> Path:
    if work.source is None and source.format == "markup":
        return SAMPLE
    if work.source is None and source.format == "ecbplus":
        return download_ecbplus(work.root / "downloads" / "ecbplus")
    return work.in_source(source.path)
