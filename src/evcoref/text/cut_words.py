"""A warning for given mentions whose offsets were counted in other units than code points."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from evcoref.schema.document import Document, Mention

log = logging.getLogger(__name__)

_RULE = "Offsets are half-open, and count Unicode code points of `text` exactly as given."

# How many units the user's program counted for the character at an index.
_MISCOUNTS: dict[str, Callable[[str, int], int]] = {
    "count UTF-16 units, as JavaScript and Java do": lambda text, at: 1 + (text[at] > "\uffff"),
    "count UTF-8 bytes": lambda text, at: len(text[at].encode()),
    "count each CRLF as one character": lambda text, at: not text.startswith("\r\n", at),
    "count each line end as CRLF": lambda text, at: 1 + (text[at] == "\n"),
}


def warning_of_cut_words(documents: Iterable[Document]) -> Iterator[Document]:
    """The same documents, with one warning at the first whose mentions look misplaced."""
    warned = False
    for document in documents:
        if not warned and (warning := _warning(document)):
            log.warning("%s", warning)
            warned = True
        yield document


def _warning(document: Document) -> str | None:
    text, mentions = document.text, document.mentions or ()
    # A mention whose `trigger` was checked against the text is where its author meant it.
    cut = [m for m in mentions if m.trigger is None and not _is_whole(text, m.start, m.end)]
    if not cut:
        return None
    cause = _likely_cause(text, mentions)
    # Some corpora do mark a part of a compound, but never in most of their mentions.
    if cause is None and 2 * len(cut) <= len(mentions):
        return None
    return (
        f"document {document.id!r}: {len(cut):,} of its {len(mentions):,} mentions cut a word, the "
        f"first being {cut[0].id!r} at {cut[0].start}-{cut[0].end}. The offsets probably "
        f"{cause or 'come from another version of the text'}. {_RULE} Later documents may have "
        "the same fault."
    )


def _likely_cause(text: str, mentions: Sequence[Mention]) -> str | None:
    """The first way of counting under which no mention cuts a word."""
    spans = np.array([(mention.start, mention.end) for mention in mentions])
    readings = {"include the last character": spans + np.array([0, 1]), "count from 1": spans - 1}
    for cause, units in _MISCOUNTS.items():
        before = np.cumsum([0, *(units(text, at) for at in range(len(text)))])
        starts = before.searchsorted(spans[:, 0], "right") - 1
        readings[cause] = np.column_stack([starts, before.searchsorted(spans[:, 1])])
    for cause in [*_MISCOUNTS, *readings]:
        if all(_is_whole(text, start, end) for start, end in readings[cause].tolist()):
            return cause
    return None


def _is_whole(text: str, start: int, end: int) -> bool:
    if not 0 <= start < end <= len(text) or text[start].isspace():
        return False
    return not any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
