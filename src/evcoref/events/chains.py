"""What the mentions of one chain say together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from evcoref.events.arguments import merged
from evcoref.events.articles import ChainKey, Passage
from evcoref.events.dating import event_date
from evcoref.events.labels import Label, label_of
from evcoref.schema.document import Status
from evcoref.schema.events import Event

T = TypeVar("T")


@dataclass(eq=False)
class Chain:
    key: ChainKey
    given: Sequence[Passage]
    """In the order of the input."""
    importance: float

    @cached_property
    def passages(self) -> list[Passage]:
        """In order of publication. Ties go to the first, so the input's order decides nothing."""
        return sorted(self.given, key=lambda passage: (passage.article.order, passage.trigger))

    @cached_property
    def label(self) -> Label:
        return label_of(self.passages, self.date)

    @cached_property
    def date(self) -> str | None:
        return event_date(self.passages)

    @cached_property
    def first_report(self) -> str | None:
        """The day of its earliest article."""
        return self.passages[0].article.source.date

    def event(self, story: str, main: bool) -> Event:
        passages = self.passages
        articles = dict.fromkeys(passage.article for passage in self.given)
        phrases = [phrase for passage in passages for phrase in passage.phrases]
        known = [p.mention.confidence for p in passages if p.mention.confidence is not None]
        return Event(
            cluster=passages[0].cluster,
            label=self.label.text,
            date=self.date,
            status=_status(passages),
            story=story,
            importance=round(self.importance, 3),
            main=main,
            representative=_representative(passages).mention,
            type=_commonest(passage.type for passage in passages),
            confidence=round(sum(known) / len(known), 3) if known else None,
            participants=merged(phrases, "participant"),
            places=merged(phrases, "place"),
            times=merged(phrases, "time"),
            documents=tuple(article.source.document for article in articles),
            sources=tuple(article.source for article in articles),
            mentions=tuple(passage.mention for passage in self.given),
        )


def _representative(passages: Sequence[Passage]) -> Passage:
    """The usual word for the event, where most is said about it."""
    uses = Counter(passage.folded_trigger for passage in passages)
    return max(
        passages, key=lambda p: (uses[p.folded_trigger], len(p.phrases), p.mention.confidence or 0)
    )


def _status(passages: Sequence[Passage]) -> Status | None:
    """What the latest day's articles say most: an event is planned before it has happened."""
    known = [passage for passage in passages if passage.status]
    latest = max((passage.article.source.date or "" for passage in known), default="")
    return _commonest(p.status for p in known if (p.article.source.date or "") == latest)


def _commonest(values: Iterable[T | None]) -> T | None:
    counts = Counter(value for value in values if value)
    return max(counts, key=counts.__getitem__, default=None)
