"""What a source labels: as it declares, as its format is known to, or as its documents show."""

from collections.abc import Sequence
from typing import Any

from evcoref.config import Source
from evcoref.schema.document import Document
from evcoref.schema.label_scheme import infer_schemes

_RICH_ERE = {"links": "document", "arguments": "linked", "types": "rich-ere"}

# Formats that hold one corpus, or one annotation standard. The others can hold anything.
_KNOWN_LABELS: dict[str, dict[str, Any]] = {
    "ecbplus": {"links": "collection", "arguments": "entities", "types": "ecbplus"},
    "gvc": {"triggers": "some", "links": "collection"},
    "meantime": {"links": "document"},
    "meantime-bilingual": {"links": "document"},
    "rich-ere": _RICH_ERE,
    "kbp": _RICH_ERE,
    "corefprompt": {"links": "document", "types": "rich-ere"},
    "maven-ere": {"links": "document", "types": "maven"},
}


def with_schemes(documents: Sequence[Document], source: Source, name: str) -> list[Document]:
    """The documents of one source, each with its `label_scheme`.

    A document that was ingested before keeps its scheme, but for what `source` declares.
    """
    declared = _declared(source)
    without_scheme = [document for document in documents if document.label_scheme is None]
    # Stand-off labels take the place of those that the format is known for.
    known = {} if source.labels else _KNOWN_LABELS.get(source.format, {})
    inferred = iter(infer_schemes(without_scheme, name, **known))
    schemes = (document.label_scheme or next(inferred) for document in documents)
    return [
        document.replace(label_scheme=scheme.model_copy(update=declared))
        for document, scheme in zip(documents, schemes, strict=True)
    ]


def _declared(source: Source) -> dict[str, Any]:
    """The fields of `LabelScheme` that the source sets itself."""
    fields = {"weight", "triggers", "links", "arguments", "types"}
    declared = source.model_dump(include=fields, exclude_defaults=True)
    if source.name:
        declared["source"] = source.name
    if source.types == "none":
        declared["types"] = None
    return declared
