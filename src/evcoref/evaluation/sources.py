"""Labelled documents as a model is tried on them: source by source, with or without mentions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from evcoref.config import Triggers
from evcoref.encoder.encoding import DocumentEncoder, EncodedDocument
from evcoref.evaluation.tuning import scopes_of
from evcoref.linking.gold import by_source, has_chains
from evcoref.linking.groups import ScoredGroup
from evcoref.linking.linker import Linker
from evcoref.metrics.documents import score_triggers
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.schema.document import Document, Scope


@dataclass(frozen=True)
class EncodedSource:
    """One source's documents, encoded from one kind of mentions."""

    name: str
    triggers: Triggers
    key: Sequence[Document]
    encodings: Sequence[EncodedDocument]

    @property
    def has_chains(self) -> bool:
        return any(map(has_chains, self.key))


@dataclass(frozen=True)
class ScoredSource:
    source: EncodedSource
    groups: Sequence[ScoredGroup]


def score_source(
    linker: Linker, source: EncodedSource, scope: Scope, settings: LinkSettings
) -> ScoredSource:
    source = replace(source, encodings=list(linker.trim(source.encodings, scope)))
    return ScoredSource(source, list(linker.score_and_judge(source.encodings, scope, settings)))


def encode_sources(
    encoder: DocumentEncoder,
    documents: Sequence[Document],
    kinds: Sequence[Triggers],
    stored: Sequence[Document] = (),
) -> Iterator[EncodedSource]:
    """`stored` has the same documents with another system's mentions, for the kind `stored`."""
    for name, key in by_source(documents).items():
        ids = {document.id for document in key}
        inputs: dict[Triggers, Iterable[Document]] = {
            "gold": key,
            "encoder": map(raw_article, key),
            "stored": (document for document in stored if document.id in ids),
        }
        for triggers in kinds:
            yield EncodedSource(name, triggers, key, list(encoder.read(inputs[triggers])))


def in_scope(scope: Scope, sources: Sequence[EncodedSource]) -> list[EncodedSource]:
    """The sources whose links are labelled in `scope`, or all if none is."""
    return [source for source in sources if scope in scopes_of(source.key)] or list(sources)


def trigger_f1(sources: Sequence[EncodedSource]) -> float:
    """Of the encoder's own triggers, over all sources."""
    detected = [source for source in sources if source.triggers == "encoder"]
    key = [document for source in detected for document in source.key]
    return score_triggers(key, [e.found for source in detected for e in source.encodings]).f1


def raw_article(document: Document) -> Document:
    """The whole article as a user would give it: without labels, sentences or structure."""
    known = {"language": document.language, "date": document.date, "title": document.title}
    given = {name: value for name, value in known.items() if value is not None}
    return Document(id=document.id, text=document.text, **given)
