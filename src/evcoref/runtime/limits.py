"""The sizes past which a document is refused. They bound the memory that resolving it takes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evcoref.errors import InputError
from evcoref.schema.document import Document, Mention

if TYPE_CHECKING:
    from evcoref.text.cleaning.offsets import EditedText
    from evcoref.text.tokens import Vocabulary

DOCUMENT_CHARACTERS = 500_000
DOCUMENT_TOKENS = 120_000
"""Prose reaches the limit on characters first. Tables of figures have a token a character."""
DOCUMENT_MENTIONS = 20_000
EVERY_PAIR_MENTIONS = 1_500
"""For a model whose judge reads every pair, as the papers' do. That is a million pairs."""
MENTION_CHARACTERS = 2_000
ALL_MENTIONS_CHARACTERS = 2_000_000

_COUNTED_AT_ONCE = 20_000


def check_size(document: Document) -> Document:
    mentions = document.mentions or ()
    _check(document, len(document.text), DOCUMENT_CHARACTERS, "characters")
    _check(document, len(mentions), DOCUMENT_MENTIONS, "mentions")
    for mention, length in _long_mentions(document):
        if length > MENTION_CHARACTERS:
            raise InputError(
                f"document {document.id!r}: mention {mention.id!r} spans {length:,} characters, "
                f"and the limit is {MENTION_CHARACTERS:,}. Mark the event's trigger or clause."
            )
    together = sum(mention.end - mention.start for mention in mentions)
    _check(document, together, ALL_MENTIONS_CHARACTERS, "characters in mentions")
    return document


def check_tokens(document: Document, vocabulary: "Vocabulary") -> Document:
    # No token is shorter than a byte, so an article of ordinary length need not be counted.
    if len(document.text.encode()) > DOCUMENT_TOKENS:
        text = " ".join(_without_markup(document).text.split())
        parts = (text[at : at + _COUNTED_AT_ONCE] for at in range(0, len(text), _COUNTED_AT_ONCE))
        tokens = sum(len(vocabulary.encode(part)) for part in parts)
        _check(document, tokens, DOCUMENT_TOKENS, "tokens")
    return document


def check_detected(document: Document) -> Document:
    """Refuse a document with more detected mentions than a user may give, so that every result can
    be read as input again."""
    if len(document.mentions or ()) > DOCUMENT_MENTIONS:
        raise InputError(
            f"document {document.id!r} mentions events more than {DOCUMENT_MENTIONS:,} times, "
            "which is the limit. Split it into articles."
        )
    return document


def check_every_pair(document: Document) -> None:
    unit = "mentions for a model that judges every pair"
    _check(document, len(document.mentions or ()), EVERY_PAIR_MENTIONS, unit)


def _check(document: Document, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(
            f"document {document.id!r} has {size:,} {unit}, and the limit is {limit:,}. Split it "
            "into articles."
        )


def _long_mentions(document: Document) -> Iterator[tuple[Mention, int]]:
    """Each with its length without markup, of which a detected trigger can span any amount."""
    mentions = document.mentions or ()
    if long := [m for m in mentions if m.end - m.start > MENTION_CHARACTERS]:
        plain = _without_markup(document)
        for mention in long:
            start, end = plain.from_given(mention.start, mention.end)
            yield mention, end - start


def _without_markup(document: Document) -> "EditedText":
    from evcoref.text.cleaning import given_spans, without_markup  # A client seldom needs it.

    return without_markup(document.text, given_spans(document))
