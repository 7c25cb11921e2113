"""The sizes past which a document is refused."""

from collections.abc import Iterable
from typing import Any

from evcoref.errors import InputError
from evcoref.schema.document import Document, as_documents

DOCUMENT_CHARACTERS = 1_000_000
DOCUMENT_MENTIONS = 50_000
MENTION_CHARACTERS = 2_000


def accepted(texts_or_documents: str | Document | Iterable[Any]) -> list[Document]:
    """What `resolve` was given, refused as a whole before any work if one document is at fault."""
    return list(map(check_size, as_documents(texts_or_documents)))


def check_size(document: Document) -> Document:
    name, mentions = f"document {document.id!r}", document.mentions or ()
    for size, limit, unit in (
        (len(document.text), DOCUMENT_CHARACTERS, "characters"),
        (len(mentions), DOCUMENT_MENTIONS, "mentions"),
    ):
        if size > limit:
            raise InputError(
                f"{name} has {size:,} {unit}, and the limit is {limit:,}. Split it into articles."
            )
    for mention in mentions:
        if mention.end - mention.start > MENTION_CHARACTERS:
            raise InputError(
                f"{name}: mention {mention.id!r} spans {mention.end - mention.start:,} characters, "
                f"and the limit is {MENTION_CHARACTERS:,}. Mark the event's trigger or clause."
            )
    return document
