"""Predicted participants and places for the mentions of every split."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from evcoref.arguments.roles import unknown_roles, with_plain_roles
from evcoref.arguments.stored import stored_arguments, with_stored_triggers
from evcoref.config import Params
from evcoref.corpora import jsonl, read_corpus
from evcoref.files import find_files
from evcoref.pipeline.workspace import Corpus, Workspace, read_json, write_json
from evcoref.schema.document import Argument, Document
from evcoref.training.trained import trained_encoder

log = logging.getLogger(__name__)

Found = Sequence[Sequence[Sequence[Argument]]]
"""The arguments of each mention of each document."""


def arguments(params: Params, work: Workspace) -> None:
    corpus = Corpus.read(work.corpus)
    on_stored_triggers: list[Document] = []
    if params.arguments.stored_triggers:
        files = _read(params.arguments.stored_triggers, work)
        on_stored_triggers += with_stored_triggers(corpus["test"], files)
    documents = [*corpus.documents, *on_stored_triggers]

    extractor = params.arguments.extractor
    if extractor == "encoder" and not read_json(work.has_judge):
        extractor = "none"  # Only a judge's training needs them. `evaluate` predicts its own.
    found = _EXTRACTORS[extractor](documents, params, work)
    with_all_roles = list(map(_with_arguments, documents, found))
    if unknown := unknown_roles(with_all_roles):
        log.warning("arguments with an unknown role are left out: %s", dict(unknown))
    results = list(map(_with_plain_roles, with_all_roles))

    on_gold_triggers = results[: len(corpus.documents)]
    jsonl.write(work.arguments, on_gold_triggers)
    jsonl.write(work.stored_triggers, results[len(corpus.documents) :])
    mentions = (mention for document in on_gold_triggers for mention in document.mentions or ())
    roles = Counter(argument.role for mention in mentions for argument in mention.arguments)
    write_json(work.metrics("arguments"), {**roles, "unknown_role": unknown.total()})


def _with_arguments(document: Document, found: Sequence[Sequence[Argument]]) -> Document:
    pairs = zip(document.mentions or (), found, strict=True)
    return document.replace(mentions=tuple(m.replace(arguments=tuple(own)) for m, own in pairs))


def _with_plain_roles(document: Document) -> Document:
    mapped = [with_plain_roles(mention.arguments) for mention in document.mentions or ()]
    return _with_arguments(document, mapped)


def _read(names: Sequence[str], work: Workspace) -> Iterator[Document]:
    """Each file apart, because two may hold one document, with gold and with predicted triggers."""
    for file in find_files([work.in_source(name) for name in names], *jsonl.SUFFIXES):
        yield from read_corpus("corefprompt", [file])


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
