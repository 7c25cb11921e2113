"""Offsets between a raw source and the text that is left once its markup is gone."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from pydantic import TypeAdapter, ValidationError

from evcoref.errors import InputError, explain
from evcoref.schema.document import Document, Span

Edit = tuple[int, int, int, int]
"""`start, end, other_start, other_end`: a stretch of one string, and what the other has for it."""

_EDITS = TypeAdapter(list[Edit])


def source_offsets(document: Document, spans: Iterable[Span]) -> list[tuple[int, int]]:
    """Where spans of `text` stand in the raw source. Without a `source_map`, `text` is that."""
    try:
        edits = _EDITS.validate_python(getattr(document, "source_map", None) or [])
    except ValidationError as error:
        raise InputError(
            f"document {document.id!r}: `source_map` is not a list of four offsets each "
            f"({explain(error)}). Convert the document again, or remove the field."
        ) from None
    return [carry(edits, span.start, span.end) for span in spans]


def carry(edits: Sequence[Edit], start: int, end: int) -> tuple[int, int]:
    """A span's offsets in the other string. What was deleted at its edges stays outside it."""
    edits_before = bisect_right(edits, start, key=itemgetter(1))
    if edits_before < len(edits) and edits[edits_before][0] <= start:  # It starts inside an edit.
        _, _, start, _ = edits[edits_before]
    elif edits_before:
        _, edit_end, _, other_end = edits[edits_before - 1]
        start += other_end - edit_end
    if edits_begun := bisect_left(edits, end, key=itemgetter(0)):
        _, edit_end, _, other_end = edits[edits_begun - 1]
        end = other_end + max(end - edit_end, 0)
    return start, end
