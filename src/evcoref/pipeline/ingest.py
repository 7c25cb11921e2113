"""The corpus, in whatever format, as one JSONL file."""

import logging
from collections.abc import Iterator
from pathlib import Path

from evcoref.config import Params, Source
from evcoref.corpora import SAMPLE, jsonl, read_corpus
from evcoref.corpora.download import DOWNLOADS, download
from evcoref.corpora.source_schemes import with_schemes
from evcoref.corpora.split_names import splits_in_folder
from evcoref.corpora.splits import with_splits
from evcoref.corpora.standoff import with_labels
from evcoref.pipeline.workspace import Workspace
from evcoref.schema.document import Document
from evcoref.text.language import with_languages

log = logging.getLogger(__name__)


def ingest(params: Params, work: Workspace) -> None:
    documents: list[Document] = []
    for name, source in zip(params.ingest.source_names(), params.ingest.sources, strict=True):
        own = list(_read(source, _path(source, work)))
        if source.labels:
            own = with_labels(own, Path(source.labels))
        if source.prefix:
            own = [_with_prefix(document, source.prefix) for document in own]
        documents += with_schemes(own, source, name)
    log.info("read %d documents", len(documents))
    jsonl.write(work.corpus, with_splits(with_languages(documents)))


def _read(source: Source, path: Path) -> Iterator[Document]:
    log.info("reading %s as %s", path, source.format)
    # The other formats state their splits themselves, or need their folder whole.
    parts = splits_in_folder(path) if source.format in ("jsonl", "conll") else {}
    if not parts:
        yield from read_corpus(source.format, [path], source.options)
    for part, split in parts.items():
        log.info("%s is the %s split", part, split)
        for document in read_corpus(source.format, [part], source.options):
            yield document.replace(split=document.split or split)


def _path(source: Source, work: Workspace) -> Path:
    if source.in_project:
        return Path(source.path)
    if work.source is None and source.format == "markup":
        return SAMPLE
    if work.source is None and source.format in DOWNLOADS:
        return download(DOWNLOADS[source.format], work.root / "downloads" / source.format)
    return work.in_source(source.path)


def _with_prefix(document: Document, prefix: str) -> Document:
    mentions = document.mentions and tuple(
        mention if mention.cluster is None else mention.replace(cluster=prefix + mention.cluster)
        for mention in document.mentions
    )
    return document.replace(id=prefix + document.id, mentions=mentions)
