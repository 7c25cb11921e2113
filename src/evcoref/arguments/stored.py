"""Triggers and arguments that another system predicted, from its files."""

from collections.abc import Iterable, Iterator, Sequence

from evcoref.errors import InputError
from evcoref.schema.document import Argument, Document, Mention


def with_stored_triggers(
    documents: Sequence[Document], stored: Iterable[Document]
) -> Iterator[Document]:
    """`documents` with the mentions of `stored` in place of their own."""
    found = {
        other.id: other for _, other in _matched(documents, stored, "arguments.stored_triggers")
    }
    return (document.replace(mentions=found[document.id].mentions or ()) for document in documents)


def stored_arguments(
    documents: Sequence[Document], stored: Iterable[Document]
) -> list[list[tuple[Argument, ...]]]:
    """For each mention of each document, the arguments stored for a trigger with its start.

    A document may occur in several files: with its gold triggers, and with predicted ones.
    """
    found: dict[tuple[str, int], dict[str, tuple[Argument, ...]]] = {}
    for document, other in _matched(documents, stored, "arguments.stored"):
        for mention in other.mentions or ():
            found.setdefault((document.id, mention.start), {})[mention.id] = mention.arguments

    def of(document: Document, mention: Mention) -> tuple[Argument, ...]:
        """Of several events on one trigger, the one with the mention's id, or else the first."""
        there = found.get((document.id, mention.start), {})
        return there.get(mention.id, next(iter(there.values()), ()))

    return [
        [of(document, mention) for mention in document.mentions or ()] for document in documents
    ]


def _matched(
    documents: Sequence[Document], stored: Iterable[Document], parameter: str
) -> list[tuple[Document, Document]]:
    ours = {document.id: document for document in documents}
    matched = [(ours[other.id], other) for other in stored if other.id in ours]
    for document, other in matched:
        if document.text != other.text:
            raise InputError(
                f"{parameter}: document {document.id!r} has another text than in the corpus, so "
                "its offsets do not apply. Ingest the files that the predictions were made from."
            )
    if missing := sorted(ours.keys() - {document.id for document, _ in matched}):
        raise InputError(
            f"{parameter}: the files lack {len(missing)} documents, first {missing[0]!r}. Name a "
            "file for every split that is used."
        )
    return matched
