"""Documents as the viewer's script reads them: tables that refer to each other by position."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from evcoref.events import list_events
from evcoref.report.gold import Comparison, Verdict
from evcoref.schema.document import Document, Mention, Span
from evcoref.schema.events import Event
from evcoref.text.structure import find_blocks

_COLOURS = 10
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_BLANK = re.compile(r"[\s\ufeff#]*")

Units = Callable[[int, int], list[int]]
"""Converts a span's offsets to UTF-16 units."""


def viewer_data(documents: Sequence[Document], gold: Comparison | None) -> dict[str, Any]:
    """A trigger that only the gold file has is an event of its own."""
    articles: list[dict[str, Any]] = []
    mentions: list[dict[str, Any]] = []
    numbered = []
    for document in documents:
        units, own = _units(document.text), []
        for mention, verdict in _mentions(document, gold):
            own.append(mention.replace(id=str(len(mentions))))
            mentions.append({"article": len(articles), **_mention(mention, verdict, units)})
        numbered.append(document.replace(mentions=tuple(own)))
        articles.append(
            {
                "id": document.id,
                "text": document.text,
                "language": document.language,
                "blocks": [[*units(*span), kind] for *span, kind in _blocks(numbered[-1])],
                "labelled": [units(s.start, s.end) for s in _labelled(document, gold)],
            }
        )
    events = list_events(numbered)
    return {
        "articles": articles,
        "mentions": mentions,
        "events": list(map(_event, events, _colours(events))),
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


def _mention(mention: Mention, verdict: Verdict | None, units: Units) -> dict[str, Any]:
    fields = {
        "id": mention.id,
        "spans": sorted(units(span.start, span.end) for span in mention.spans),
        "cluster": mention.cluster,
        "type": mention.type,
        "confidence": mention.confidence,
        "arguments": [[*units(a.start, a.end), a.role] for a in mention.arguments],
        "gold": verdict and verdict.chain,
        "mistakes": verdict and verdict.mistakes,
    }
    return _without_empty(fields)


def _event(event: Event, colour: int | None) -> dict[str, Any]:
    fields = event.model_dump(include={"type", "confidence", "participants", "places", "times"})
    fields["name"] = event.representative.trigger
    fields["mentions"] = [int(mention.id) for mention in event.mentions]
    return _without_empty(fields | {"colour": colour})


def _without_empty(fields: dict[str, Any]) -> dict[str, Any]:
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


def _blocks(document: Document) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each block, in order and without overlap.

    Text between the blocks becomes a paragraph, unless it is blank and holds no mention.
    """
    text, done = document.text, 0
    ends = {span.end for mention in document.mentions or () for span in mention.spans}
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
