"""The sizes past which a document is refused."""

from evcoref.document import Document
from evcoref.errors import InputError

DOCUMENT_CHARACTERS = 1_000_000
DOCUMENT_MENTIONS = 50_000
MENTION_CHARACTERS = 2_000


def check_size(document: Document) -> None:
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
