"""Resolved documents seen event by event."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ConfigDict

from evcoref.arguments.roles import with_plain_roles
from evcoref.schema.document import Document, Mention


class EventMention(BaseModel):
    model_config = ConfigDict(frozen=True)

    document: str
    id: str
    start: int
    end: int
    trigger: str
    confidence: float | None


class Event(BaseModel):
    """One chain. Participants, places and times are as written, the most frequent first."""

    model_config = ConfigDict(frozen=True)

    cluster: str
    representative: EventMention
    type: str | None
    confidence: float | None
    """The mean of its mentions' confidences."""
    participants: tuple[str, ...]
    places: tuple[str, ...]
    times: tuple[str, ...]
    documents: tuple[str, ...]
    mentions: tuple[EventMention, ...]


class _Chain:
    def __init__(self) -> None:
        self.mentions: list[EventMention] = []
        self.argument_counts: list[int] = []
        self.types: list[str] = []
        self.roles: dict[str, list[str]] = {"participant": [], "place": [], "time": []}

    def add(self, document: Document, mention: Mention) -> None:
        self.mentions.append(
            EventMention(
                document=document.id,
                id=mention.id,
                start=mention.start,
                end=mention.end,
                trigger=mention.text_in(document.text),
                confidence=mention.confidence,
            )
        )
        self.argument_counts.append(len(mention.arguments))
        self.types += filter(None, [mention.type])
        for argument in with_plain_roles(mention.arguments):
            words = document.text[argument.start : argument.end].split()
            self.roles[argument.role].append(" ".join(words))

    def event(self, cluster: str) -> Event:
        mentions = self.mentions
        known = [m.confidence for m in mentions if m.confidence is not None]
        uses = Counter(mention.trigger.casefold() for mention in mentions)
        # The usual word for the event, where most is said about it.
        ranks = [
            (uses[mention.trigger.casefold()], arguments, mention.confidence or 0)
            for mention, arguments in zip(mentions, self.argument_counts, strict=True)
        ]
        return Event(
            cluster=cluster,
            representative=mentions[ranks.index(max(ranks))],
            type=next(iter(_by_frequency(self.types)), None),
            confidence=round(sum(known) / len(known), 3) if known else None,
            participants=_by_frequency(self.roles["participant"]),
            places=_by_frequency(self.roles["place"]),
            times=_by_frequency(self.roles["time"]),
            documents=tuple(dict.fromkeys(mention.document for mention in mentions)),
            mentions=tuple(mentions),
        )


def list_events(documents: Iterable[Document]) -> list[Event]:
    """The event with the most mentions first. It keeps no document's text."""
    chains: dict[tuple[str, ...], _Chain] = {}
    for document in documents:
        for mention in document.mentions or ():
            key = (document.id, mention.id) if mention.cluster is None else (mention.cluster,)
            if key not in chains:
                chains[key] = _Chain()
            chains[key].add(document, mention)
    events = [chain.event("#".join(key)) for key, chain in chains.items()]
    return sorted(events, key=lambda event: -len(event.mentions))


def _by_frequency(texts: Sequence[str]) -> tuple[str, ...]:
    """Each text once, in the first spelling of those that differ in case alone."""
    spellings = {text.casefold(): text for text in reversed(texts)}
    return tuple(spellings[text] for text, _ in Counter(map(str.casefold, texts)).most_common())
