"""What a corpus labels, so that its silence about something is not learnt as a "no"."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat

if TYPE_CHECKING:
    from evcoref.schema.document import Document

TriggerLabels = Literal["all", "some"]
LinkLabels = Literal["none", "document", "collection"]
ArgumentLabels = Literal["none", "entities", "linked"]

UNNAMED_SOURCE = "corpus"
"""The source of the documents that come without a scheme."""


class LabelScheme(BaseModel):
    """`ingest` puts this on each document, from what the document's source declares."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str
    """The source's name. Links are labelled only between documents of one source."""
    weight: PositiveFloat = 1
    """How often an epoch shows each of the source's documents, on average."""
    triggers: TriggerLabels = "all"
    """With `some`, an unmarked word in a labelled region may still be an event."""
    links: LinkLabels = "collection"
    """The widest scope in which two mentions of different chains are known to differ."""
    arguments: ArgumentLabels = "none"
    """`entities` are marked in the text, but not linked to an event."""
    types: str | None = None
    """The name of the scheme that its event types follow. None if it has no types."""
    statuses: bool = False
    """Whether it labels status. If so, a mention that has none has `happened`."""


def schemes_of(documents: "Sequence[Document]") -> list[LabelScheme]:
    """Each document's scheme. Those without one count as one source, whose scheme is inferred."""
    without_scheme = [document for document in documents if document.label_scheme is None]
    inferred = iter(infer_schemes(without_scheme, UNNAMED_SOURCE))
    return [document.label_scheme or next(inferred) for document in documents]


def infer_schemes(documents: "Sequence[Document]", source: str, **known: Any) -> list[LabelScheme]:
    """A scheme for each document of one source, from the labels that the source is seen to have.

    `known` has the fields that need no inferring.
    """
    mentions = [mention for document in documents for mention in document.mentions or ()]
    seen = {
        "links": _links_seen(documents),
        "arguments": _arguments_seen(documents),
        "statuses": any(mention.status for mention in mentions),
        "types": source if any(mention.type for mention in mentions) else None,
    }
    scheme = LabelScheme(source=source, **(seen | known))
    return [_narrowed(scheme, document) for document in documents]


def _narrowed(scheme: LabelScheme, document: "Document") -> LabelScheme:
    """A document whose mentions have no `cluster` at all was not labelled for links, and one with
    no argument or entity was not labelled for arguments. Corpora often mix such documents in."""
    if not document.mentions:
        return scheme
    unlabelled = {}
    if not _chain_names(document):
        unlabelled["links"] = "none"
    if _arguments_seen([document]) == "none":
        unlabelled["arguments"] = "none"
    return scheme.model_copy(update=unlabelled)


def _links_seen(documents: "Sequence[Document]") -> LinkLabels:
    documents_per_chain = Counter(name for d in documents for name in _chain_names(d))
    if not documents_per_chain:
        return "none"
    return "collection" if max(documents_per_chain.values()) > 1 else "document"


def _arguments_seen(documents: "Sequence[Document]") -> ArgumentLabels:
    if any(mention.arguments for document in documents for mention in document.mentions or ()):
        return "linked"
    return "entities" if any(document.marked_entities for document in documents) else "none"


def _chain_names(document: "Document") -> set[str]:
    return {mention.cluster for mention in document.mentions or () if mention.cluster is not None}
