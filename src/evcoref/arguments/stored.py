"""Triggers and arguments that another system predicted, from its files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from evcoref.errors import InputError
from evcoref.schema.document import Argument, Document, Mention


def with_stored_triggers(
    documents: Sequence[Document], stored: Iterable[Document]
) -> Iterator[Document]:
    """`documents` with the mentions of `stored` in place of their own."""
    matched = _matched(documents, stored, "arguments.stored_triggers")
    mentions = {other.id: other.mentions or () for _, other in matched}
    return (document.replace(mentions=mentions[document.id]) for document in documents)


def stored_arguments(
    documents: Sequence[Document], stored: Iterable[Document]
) -> list[list[tuple[Argument, ...]]]:
    """For each mention of each document, the arguments stored for a trigger with its start.

    A document may occur in several files: with its gold triggers, and with predicted ones.
    """
    by_start: dict[tuple[str, int], list[Mention]] = defaultdict(list)
    for document, other in _matched(documents, stored, "arguments.stored"):
        for mention in other.mentions or ():
            by_start[document.id, mention.start].append(mention)
    return [
        [_closest_arguments(m, by_start[document.id, m.start]) for m in document.mentions or ()]
        for document in documents
    ]


def _closest_arguments(mention: Mention, candidates: Sequence[Mention]) -> tuple[Argument, ...]:
    """Of stored triggers with its start, one with its end is best, and then one with its id."""
    if not candidates:
        return ()
    return max(candidates, key=lambda c: (c.end == mention.end, c.id == mention.id)).arguments


def _matched(
    documents: Sequence[Document], stored: Iterable[Document], parameter: str
) -> list[tuple[Document, Document]]:
    """Each stored document that is one of `documents`, after that one. None may be missing."""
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
