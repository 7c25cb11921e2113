"""Mentions, events or stories as CSV that Excel and LibreOffice open as it is meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from evcoref.arguments.roles import ROLES
from evcoref.corpora.event_list import events_in, main_events_in, printable
from evcoref.events import list_stories
from evcoref.events.articles import Passage, read_article
from evcoref.schema.document import Document, Scope
from evcoref.schema.events import Event, Source
from evcoref.schema.stories import Story

Cell = str | int | tuple[str, ...] | None

_DETAILS = "type", "confidence_percent", "participants", "places", "times"
_SOURCES = "source_titles", "source_dates", "source_urls"
_MENTION = (
    *("document", "mention", "event", "before", "trigger", "after", *_DETAILS, "start", "end"),
    *("status", *_SOURCES),
)
_EVENT = (
    *("event", "trigger", "mention_count", "document_count", *_DETAILS, "documents"),
    *("label", "date", "status", "main", "story", *_SOURCES),
)
_STORY = (
    *("story", "title", "first_date", "last_date", "document_count", "timeline", "documents"),
    *_SOURCES,
)

_CONTEXT = 80
_LONGEST_CELL = 16_000
"""Excel takes 32,767 UTF-16 units, and spills the rest into a row of its own."""

_FORMULA = r'(?=[\s"]*[-+=@－＋＝＠])'


def to_mention_rows(documents: Iterable[Document], separator: str = ",") -> Iterator[str]:
    rows = (_mention_row(d.text, passage) for d in documents for passage in read_article(d)[1])
    return _csv(_MENTION, rows, separator)


def to_event_rows(
    documents: Iterable[Document], scope: Scope = "collection", separator: str = ","
) -> Iterator[str]:
    return _csv(_EVENT, map(_event_row, events_in(documents, scope)), separator)


def to_main_event_rows(
    documents: Iterable[Document], scope: Scope = "collection", separator: str = ","
) -> Iterator[str]:
    return _csv(_EVENT, map(_event_row, main_events_in(documents, scope)), separator)


def to_story_rows(documents: Iterable[Document], separator: str = ",") -> Iterator[str]:
    return _csv(_STORY, map(_story_row, list_stories(documents)), separator)


def _mention_row(text: str, passage: Passage) -> Sequence[Cell]:
    mention = passage.mention
    start, end = mention.start, mention.end
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = re.sub(r"^\S*\s", "", before)
    if end + _CONTEXT < len(text):
        after = re.sub(r"\s\S*\Z", "", after)
    arguments = [tuple(p.text for p in passage.phrases if p.role == role) for role in ROLES]
    return (
        *(mention.document, mention.id, passage.cluster, before, mention.trigger, after),
        *(passage.type, _percent(mention.confidence), *arguments, start, end),
        *(passage.status, *_sources([passage.article.source])),
    )


def _event_row(event: Event) -> Sequence[Cell]:
    return (
        *(event.cluster, event.representative.trigger, len(event.mentions), len(event.documents)),
        *(event.type, _percent(event.confidence), event.participants, event.places, event.times),
        *(event.documents, event.label, event.date, event.status, int(event.main), event.story),
        *_sources(event.sources),
    )


def _story_row(story: Story) -> Sequence[Cell]:
    timeline = tuple(f"{e.date}: {e.label}" if e.date else e.label for e in story.events)
    documents = tuple(source.document for source in story.articles)
    first, last = story.dates or (None, None)
    counted = story.id, story.title, first, last, len(documents)
    return *counted, timeline, documents, *_sources(story.articles)


def _sources(sources: Sequence[Source]) -> Sequence[Cell]:
    """Three lists in step, in which a source that lacks a value keeps its position."""
    columns = zip(*((source.title, source.date, source.url) for source in sources), strict=True)
    return [tuple(value or "" for value in column) if any(column) else None for column in columns]


def _percent(share: float | None) -> int | None:
    """A whole number, because 0.873 is 873 to a spreadsheet that writes decimals with a comma."""
    return None if share is None else round(100 * share)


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
