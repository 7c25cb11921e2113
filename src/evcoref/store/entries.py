"""Writing events and stories. Each difference goes to the change feed in the same transaction."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from evcoref.schema.events import Event
from evcoref.schema.stories import Story
from evcoref.store.ids import Succession
from evcoref.store.records import ChangeName, Kind, number_of
from evcoref.store.tables import changes, entries, take_numbers
from evcoref.text.words import lemmas


class Draft(NamedTuple):
    """A live row of `entries`. `languages` has the language of each document, by its id."""

    number: int
    group_number: int
    first_day: str | None
    last_day: str | None
    importance: float
    words: str
    record: str

    @classmethod
    def of_event(cls, group: int, event: Event, languages: Mapping[str, str]) -> "Draft":
        """An event that the text does not date is found by the day of its first report."""
        date = event.date or min(filter(None, (s.date for s in event.sources)), default=None)
        first, last = days_of(date) if date else (None, None)
        words = _searchable(_texts_of(event), {languages[name] for name in event.documents})
        record = event.model_dump_json()
        return cls(number_of(event.cluster), group, first, last, event.importance, words, record)

    @classmethod
    def of_story(cls, group: int, story: Story, languages: Mapping[str, str]) -> "Draft":
        first, last = story.dates or (None, None)
        texts = [story.title, *(source.title or "" for source in story.articles)]
        texts += [text for event in story.events for text in _texts_of(event)]
        words = _searchable(texts, {languages[source.document] for source in story.articles})
        record = story.model_dump_json()
        return cls(number_of(story.id), group, first, last, story.importance, words, record)


def days_of(date: str) -> tuple[str, str]:
    """Bounds for the days of an ISO year, month or day, to compare as text."""
    return date + "0000-01-01"[len(date) :], date + "0000-12-31"[len(date) :]


def _texts_of(event: Event) -> list[str]:
    triggers = [mention.trigger for mention in event.mentions]
    return [event.label, *triggers, *event.participants, *event.places, *event.times]


def _searchable(texts: Sequence[str], languages: Iterable[str]) -> str:
    words = {word for language in languages for word in lemmas("\n".join(texts), language)}
    return f" {' '.join(sorted(words))} "


def live_records(
    connection: Connection, kind: Kind, groups: Iterable[int]
) -> dict[int, tuple[int, str]]:
    """By number, the group and the JSON of each event or story in `groups`."""
    columns = entries.c.kind, entries.c.number, entries.c.group_number, entries.c.record
    # With `kind` in the query, SQLite would scan all of that kind and leave the groups' index.
    rows = connection.execute(select(*columns).where(entries.c.group_number.in_(groups)))
    return {row.number: (row.group_number, row.record) for row in rows if row.kind == kind}


def write_entries(
    connection: Connection,
    kind: Kind,
    old: Mapping[int, tuple[int, str]],
    new: Sequence[Draft],
    succession: Succession,
) -> None:
    """Replace `old`, which is from `live_records`, by `new`."""
    feed: list[tuple[int, ChangeName, int | None]] = []
    inserted: list[dict[str, Any]] = []
    updated: list[dict[str, Any]] = []
    for draft in sorted(new, key=lambda draft: draft.number):
        row = draft._asdict() | {"kind": kind, "merged_into": None}
        if draft.number not in old:
            source = succession.split_from.get(draft.number)
            feed.append((draft.number, "split" if source else "created", source))
            inserted.append(row)
        elif old[draft.number] != (draft.group_number, draft.record):
            updated.append(row)
            if old[draft.number][1] != draft.record:
                feed.append((draft.number, "updated", None))
    for number in sorted(old.keys() - set(succession.ids)):
        heir = succession.merged_into.get(number)
        feed.append((number, "merged" if heir else "removed", heir))
        tombstone = {"kind": kind, "number": number, "merged_into": heir}
        updated.append(dict.fromkeys(Draft._fields) | tombstone)

    if inserted:
        connection.execute(entries.insert(), inserted)
    if updated:
        own = (entries.c.kind == kind) & (entries.c.number == bindparam("own"))
        connection.execute(entries.update().where(own), [r | {"own": r["number"]} for r in updated])
    if feed:
        sequences = take_numbers(connection, "change", len(feed))
        rows = [
            {"sequence": sequence, "kind": kind, "number": number, "change": change, "other": other}
            for sequence, (number, change, other) in zip(sequences, feed, strict=True)
        ]
        connection.execute(changes.insert(), rows)
