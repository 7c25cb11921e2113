"""Labelled documents as a model is tried on them: source by source, with or without mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evcoref.config import Triggers
from evcoref.encoder.encoding import DocumentEncoder, EncodedDocument
from evcoref.evaluation.tuning import scopes_of
from evcoref.linking.boilerplate import find_boilerplate, without_boilerplate
from evcoref.linking.gold import by_source, has_chains
from evcoref.linking.groups import ScoredGroup
from evcoref.linking.linker import Linker
from evcoref.metrics.documents import score_triggers
from evcoref.runtime.bundle.manifest import Linking
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import Document, Scope


@dataclass(frozen=True)
class View:
    """One source's documents, encoded from one kind of mentions."""

    source: str
    triggers: Triggers
    key: Sequence[Document]
    encodings: Sequence[EncodedDocument]

    @property
    def has_chains(self) -> bool:
        return any(map(has_chains, self.key))


@dataclass(frozen=True)
class ScoredView:
    view: View
    groups: Sequence[ScoredGroup]


def score_view(linker: Linker, view: View, scope: Scope, linking: Linking) -> ScoredView:
    return ScoredView(view, list(linker.score_and_judge(view.encodings, scope, linking)))


def read_views(
    encoder: DocumentEncoder,
    documents: Sequence[Document],
    kinds: Sequence[Triggers],
    stored: Sequence[Document] = (),
) -> Iterator[View]:
    """`stored` has the same documents with another system's mentions, for the kind `stored`."""
    for source, key in by_source(documents).items():
        ids = {document.id for document in key}
        inputs = {
            "gold": key,
            "encoder": list(map(raw_article, key)),
            "stored": [document for document in stored if document.id in ids],
        }
        for triggers in kinds:
            yield View(source, triggers, key, list(encoder.read(inputs[triggers])))


def in_scope(scope: Scope, views: Sequence[View], parts: EncoderParts) -> list[View]:
    """The views whose links are labelled in `scope` (all, if none is), as `Resolver` links them."""
    labelled = [view for view in views if scope in scopes_of(view.key)] or list(views)
    if scope == "document":
        return labelled
    trimmed = []
    for view in labelled:
        boilerplate = find_boilerplate(view.encodings)
        encodings = [without_boilerplate(encoded, boilerplate, parts) for encoded in view.encodings]
        trimmed.append(replace(view, encodings=encodings))
    return trimmed


def trigger_f1(views: Sequence[View]) -> float:
    """Of the encoder's own triggers, over all sources."""
    detected = [view for view in views if view.triggers == "encoder"]
    key = [document for view in detected for document in view.key]
    return score_triggers(key, [e.found for view in detected for e in view.encodings]).f1


def raw_article(document: Document) -> Document:
    """The whole article as a user would give it: without labels, sentences or structure."""
    known = {"language": document.language, "date": document.date, "title": document.title}
    given = {name: value for name, value in known.items() if value is not None}
    return Document(id=document.id, text=document.text, **given)
