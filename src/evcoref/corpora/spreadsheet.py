"""Mentions or events as CSV that Excel and LibreOffice open as it is meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from evcoref.corpora.event_list import events_in, printable
from evcoref.events import list_events
from evcoref.schema.document import Document, Mention, Scope
from evcoref.schema.events import Event

Cell = str | int | tuple[str, ...] | None

_DETAILS = "type", "confidence_percent", "participants", "places", "times"
_MENTION = "document", "mention", "event", "before", "trigger", "after", *_DETAILS, "start", "end"
_EVENT = "event", "trigger", "mention_count", "document_count", *_DETAILS, "documents"

_CONTEXT = 80
_LONGEST_CELL = 16_000
"""Excel takes 32,767 UTF-16 units, and spills the rest into a row of its own."""

_FORMULA = r'(?=[\s"]*[-+=@－＋＝＠])'


def to_mention_rows(documents: Iterable[Document], separator: str = ",") -> Iterator[str]:
    rows = (_mention_row(d, mention) for d in documents for mention in d.mentions or ())
    return _csv(_MENTION, rows, separator)


def to_event_rows(
    documents: Iterable[Document], scope: Scope = "collection", separator: str = ","
) -> Iterator[str]:
    return _csv(_EVENT, map(_event_row, events_in(documents, scope)), separator)


def _mention_row(document: Document, mention: Mention) -> Sequence[Cell]:
    [alone] = list_events([document.replace(mentions=(mention,))])
    text, start, end = document.text, mention.start, mention.end
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = re.sub(r"^\S*\s", "", before)
    if end + _CONTEXT < len(text):
        after = re.sub(r"\s\S*\Z", "", after)
    names = document.id, mention.id, alone.cluster
    return *names, before, mention.text_in(text), after, *_details(alone), start, end


def _event_row(event: Event) -> Sequence[Cell]:
    counts = len(event.mentions), len(event.documents)
    return event.cluster, event.representative.trigger, *counts, *_details(event), event.documents


def _details(event: Event) -> Sequence[Cell]:
    # A whole number, because 0.873 is 873 to a spreadsheet that writes decimals with a comma.
    percent = None if event.confidence is None else round(100 * event.confidence)
    return event.type, percent, event.participants, event.places, event.times


def _csv(header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str) -> Iterator[str]:
    yield "\ufeff"  # Without it Excel reads the file in a legacy code page.
    # Also after the other separator: a spreadsheet that expects that one starts a cell there.
    formula = re.compile(f"(^|{';' if separator == ',' else ','}){_FORMULA}")
    for row in chain([header], rows):
        line = io.StringIO()
        writer = csv.writer(line, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(_cell(value, formula) for value in row)
        yield line.getvalue()


def _cell(value: Cell, formula: re.Pattern[str]) -> str | int:
    if isinstance(value, int):
        return value
    text = printable(" | ".join(value) if isinstance(value, tuple) else value or "")
    text = formula.sub(r"\1'", text)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]} [cut short]"
