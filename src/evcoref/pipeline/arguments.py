"""Predicted participants and places for the mentions of every split."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from evcoref.arguments.roles import unknown_roles, with_plain_roles
from evcoref.arguments.stored import stored_arguments, with_stored_triggers
from evcoref.config import Params
from evcoref.corpora import jsonl, read_corpus
from evcoref.pipeline.workspace import Corpus, Workspace, write_json
from evcoref.schema.document import Argument, Document
from evcoref.training.trained import trained_encoder

log = logging.getLogger(__name__)

Found = Sequence[Sequence[Sequence[Argument]]]
"""For each document and each of its mentions."""


def arguments(params: Params, work: Workspace) -> None:
    corpus = Corpus.read(work.corpus)
    stored: list[Document] = []
    if params.arguments.stored_triggers:
        files = _read(params.arguments.stored_triggers, work)
        stored += with_stored_triggers(corpus["test"], files)
    documents = [*corpus.documents, *stored]
    found = _EXTRACTORS[params.arguments.extractor](documents, params, work)
    raw = list(map(_with, documents, found))
    if unknown := unknown_roles(raw):
        log.warning("arguments with an unknown role are left out: %s", dict(unknown))
    plain = [_with(d, [with_plain_roles(m.arguments) for m in d.mentions or ()]) for d in raw]
    on_gold = plain[: len(corpus.documents)]
    jsonl.write(work.arguments, on_gold)
    jsonl.write(work.stored_triggers, plain[len(corpus.documents) :])
    roles = Counter(a.role for d in on_gold for m in d.mentions or () for a in m.arguments)
    write_json(work.metrics("arguments"), {**roles, "unknown_role": unknown.total()})


def _with(document: Document, found: Sequence[Sequence[Argument]]) -> Document:
    pairs = zip(document.mentions or (), found, strict=True)
    return document.replace(mentions=tuple(m.replace(arguments=tuple(own)) for m, own in pairs))


def _read(names: Sequence[str], work: Workspace) -> Iterator[Document]:
    for name in names:
        yield from read_corpus("corefprompt", [work.in_source(name)])


def _encoder(documents: Sequence[Document], params: Params, work: Workspace) -> Found:
    found = []
    with trained_encoder(work.encoder) as reader:
        for encoded in reader.read(documents):
            by_id = {mention.id: mention.arguments for mention in encoded.mentions}
            found.append([by_id[mention.id] for mention in encoded.document.mentions or ()])
    return found


def _omnievent(documents: Sequence[Document], params: Params, work: Workspace) -> Found:
    from evcoref.pipeline.omnievent import omnievent_arguments

    return omnievent_arguments(documents, params.arguments.omnievent, work)


def _stored(documents: Sequence[Document], params: Params, work: Workspace) -> Found:
    return stored_arguments(documents, _read(params.arguments.stored, work))


def _gold(documents: Sequence[Document], params: Params, work: Workspace) -> Found:
    log.warning("gold arguments are an oracle: no real system has them at test time")
    return stored_arguments(documents, Corpus.read(work.corpus).documents)


def _none(documents: Sequence[Document], params: Params, work: Workspace) -> Found:
    return [[()] * len(document.mentions or ()) for document in documents]


_EXTRACTORS: dict[str, Callable[[Sequence[Document], Params, Workspace], Found]] = {
    "encoder": _encoder,
    "omnievent": _omnievent,
    "stored": _stored,
    "gold": _gold,
    "none": _none,
}
