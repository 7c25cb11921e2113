"""Documents as the viewer's script reads them: tables that refer to each other by position."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from evcoref.events import events_and_stories
from evcoref.events.listing import UNLINKED, are_unlinked
from evcoref.events.timeline import stands_at_report
from evcoref.report.gold import Comparison, Verdict
from evcoref.report.subjects import subjects
from evcoref.schema.document import Document, Mention, Span
from evcoref.schema.events import Event, Source
from evcoref.schema.stories import Story
from evcoref.text.structure import find_blocks

_COLOURS = 10
_EVENT_FIELDS = {"cluster", "label", "date", "status", "type", "confidence"}
_EVENT_FIELDS |= {"participants", "places", "times"}
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_BLANK = re.compile(r"[\s\ufeff#]*")

Units = Callable[[int, int], list[int]]
"""Converts a span's offsets to UTF-16 units."""
Row = dict[str, Any]


def viewer_data(documents: Sequence[Document], gold: Comparison | None) -> dict[str, Any]:
    """The articles are in reading order: story by story, and by date within a story."""
    events, stories = events_and_stories(documents)
    by_id = {document.id: document for document in documents}
    articles: list[Row] = []
    mentions: list[Row] = []
    missed: list[Row] = []
    positions: dict[tuple[str, str], int] = {}
    for story_position, story in enumerate(stories):
        for source in story.articles:
            document = by_id[source.document]
            own, units = _mentions(document, gold), _units(document.text)
            for mention, verdict in own:
                if verdict and "missed trigger" in verdict.mistakes:
                    label = mention.text_in(document.text)
                    missed.append(_missed_event(label, len(mentions), story_position))
                else:
                    positions[document.id, mention.id] = len(mentions)
                mentions.append({"article": len(articles), **_mention(mention, verdict, units)})
            article = _article(document, source, [mention for mention, _ in own], gold, units)
            articles.append({"story": story_position, **article})

    story_positions = {story.id: n for n, story in enumerate(stories)}
    event_positions = {_first_mention(event): n for n, event in enumerate(events)}
    predicted = [
        _event(event, colour, positions, story_positions[event.story])
        for event, colour in zip(events, _colours(events), strict=True)
    ]
    return {
        "stories": [_story(story, event_positions) for story in stories],
        "articles": articles,
        "mentions": mentions,
        "events": predicted + missed,
        "subjects": subjects(stories, {document.id: document.text for document in documents}),
        "warning": UNLINKED if are_unlinked(events, stories) else None,
    }


def _first_mention(event: Event) -> tuple[str, str]:
    return event.mentions[0].document, event.mentions[0].id


def _story(story: Story, event_positions: Mapping[tuple[str, str], int]) -> Row:
    timeline = [event_positions[_first_mention(event)] for event in story.events]
    return {"id": story.id, "title": story.title, "dates": story.dates, "timeline": timeline}


def _article(
    document: Document,
    source: Source,
    mentions: Sequence[Mention],
    gold: Comparison | None,
    units: Units,
) -> Row:
    return {
        "id": document.id,
        **source.model_dump(include={"title", "date", "url"}),
        "text": document.text,
        "language": document.language,
        "blocks": [[*units(*span), kind] for *span, kind in _blocks(document, mentions)],
        "labelled": [units(span.start, span.end) for span in _labelled(document, gold)],
    }


def _units(text: str) -> Units:
    """From code points to the UTF-16 units that JavaScript counts."""
    astral = [match.start() for match in _ASTRAL.finditer(text)]
    return lambda *offsets: [offset + bisect_left(astral, offset) for offset in offsets]


def _mentions(document: Document, gold: Comparison | None) -> list[tuple[Mention, Verdict | None]]:
    found = [
        (mention, gold.verdicts.get((document.id, mention.id)) if gold else None)
        for mention in document.mentions or ()
    ]
    found += gold.missed[document.id] if gold else []
    return sorted(found, key=lambda pair: (pair[0].start, -pair[0].end))


def _mention(mention: Mention, verdict: Verdict | None, units: Units) -> Row:
    fields = {
        "id": mention.id,
        "spans": sorted(units(span.start, span.end) for span in mention.spans),
        "type": mention.type,
        "status": mention.status,
        "confidence": mention.confidence,
        "arguments": [[*units(a.start, a.end), a.role] for a in mention.arguments],
        "gold": verdict and verdict.chain,
        "mistakes": verdict and verdict.mistakes,
    }
    return _without_empty(fields)


def _event(
    event: Event, colour: int | None, positions: Mapping[tuple[str, str], int], story: int
) -> Row:
    first_report = min(filter(None, (source.date for source in event.sources)), default=None)
    is_at_report = event.main and stands_at_report(event.date, first_report)
    fields = event.model_dump(include=_EVENT_FIELDS) | {
        "reported": first_report if is_at_report else None,
        "main": event.main or None,
        "story": story,
        "colour": colour,
        "mentions": sorted(positions[mention.document, mention.id] for mention in event.mentions),
    }
    return _without_empty(fields)


def _missed_event(label: str, mention: int, story: int) -> Row:
    """A trigger that only the gold file has is an event of its own."""
    return {"label": label, "story": story, "mentions": [mention]}


def _without_empty(fields: Row) -> Row:
    return {name: value for name, value in fields.items() if value not in (None, (), [])}


def _colours(events: Sequence[Event]) -> Iterator[int | None]:
    """Each chain takes the colour that its documents have used least. A lone mention has none."""
    used: dict[str, Counter[int]] = defaultdict(Counter)
    for n, event in enumerate(events):
        if len(event.mentions) == 1:
            yield None
            continue
        choices = [(n + step) % _COLOURS for step in range(_COLOURS)]
        colour = min(choices, key=lambda c: sum(used[name][c] for name in event.documents))
        for name in event.documents:
            used[name][colour] += 1
        yield colour


def _blocks(document: Document, mentions: Sequence[Mention]) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each block, in order and without overlap.

    Text between the blocks becomes a paragraph, unless it is blank and holds no mention.
    """
    text, done = document.text, 0
    ends = {span.end for mention in mentions for span in mention.spans}
    blocks = sorted((b.start, b.end, b.location) for b in document.blocks or find_blocks(text))
    for start, end, location in [*blocks, (len(text), len(text), "paragraph")]:
        if start > done:
            has_mention = not ends.isdisjoint(range(done + 1, start + 1))
            if has_mention or not _BLANK.fullmatch(text, done, start):
                yield done, start, "paragraph"
        if end > max(start, done):
            yield max(start, done), end, location
        done = max(done, end)


def _labelled(document: Document, gold: Comparison | None) -> Sequence[Span]:
    """The regions that the gold file labels. The rest of the text is greyed out."""
    key = gold.keys.get(document.id) if gold else None
    if gold and not key:
        return []
    if key and key.annotated is not None:
        return key.annotated
    return [Span(start=0, end=len(document.text))]
