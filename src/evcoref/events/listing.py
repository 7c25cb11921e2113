"""The events and stories of resolved documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from evcoref.arguments.roles import with_plain_roles
from evcoref.schema.document import Document, Mention
from evcoref.schema.events import Event, EventMention, Source
from evcoref.schema.stories import Story
from evcoref.text.dates import publication_date

Chain = list[tuple[Document, Mention]]


def list_events(documents: Iterable[Document]) -> list[Event]:
    """Every event, the most important first."""
    return events_and_stories(documents)[0]


def list_stories(documents: Iterable[Document]) -> list[Story]:
    """Every story, the most important first."""
    return events_and_stories(documents)[1]


def events_and_stories(documents: Iterable[Document]) -> tuple[list[Event], list[Story]]:
    """`list_events` and `list_stories` for the work of one."""
    documents = list(documents)
    sources = {document.id: _source(document) for document in documents}
    chains: dict[tuple[str, ...], Chain] = defaultdict(list)
    for document in documents:
        for mention in document.mentions or ():
            key = (document.id, mention.id) if mention.cluster is None else (mention.cluster,)
            chains[key].append((document, mention))
    members: dict[str, list[Source]] = defaultdict(list)
    for document in documents:
        lead = [m.cluster for m in (document.mentions or ())[:5] if m.cluster]
        largest = max(lead, key=lambda name: len(chains[name,]), default=document.id)
        members[largest].append(sources[document.id])
    groups = [sorted(group, key=lambda source: source.date or "9") for group in members.values()]
    story_of = {source.document: group[0].document for group in groups for source in group}
    events = [_event("#".join(key), chain, sources, story_of) for key, chain in chains.items()]
    events.sort(key=lambda event: -event.importance)
    timelines = defaultdict(list)
    for event in events:
        if event.main:
            timelines[event.story].append(event)
    stories = [_story(group, timelines[group[0].document]) for group in groups]
    return events, sorted(stories, key=lambda story: -story.importance)


def _source(document: Document) -> Source:
    day = publication_date(document)
    return Source(
        document=document.id,
        title=document.title_text,
        date=day.isoformat() if day else None,
        url=document.url if isinstance(document.url, str) else None,
    )


def _story(articles: Sequence[Source], events: Sequence[Event]) -> Story:
    days = [article.date for article in articles if article.date]
    return Story(
        id=articles[0].document,
        title=articles[0].title or (events[0].label if events else ""),
        dates=(days[0], days[-1]) if days else None,
        importance=sum(event.importance for event in events),
        articles=tuple(articles),
        events=tuple(events),
    )


def _event(
    cluster: str, chain: Chain, sources: dict[str, Source], story_of: dict[str, str]
) -> Event:
    mentions = []
    roles: dict[str, list[str]] = defaultdict(list)
    for document, mention in chain:
        fields = mention.model_dump(include={"id", "start", "end", "confidence"})
        trigger = mention.text_in(document.text)
        mentions.append(EventMention(document=document.id, trigger=trigger, **fields))
        for argument in with_plain_roles(mention.arguments):
            words = document.text[argument.start : argument.end].split()
            roles[argument.role].append(" ".join(words))
    known = [m.confidence for m in mentions if m.confidence is not None]
    uses = Counter(mention.trigger.casefold() for mention in mentions)
    best = max(
        range(len(chain)),
        key=lambda n: (uses[mentions[n].trigger.casefold()], len(chain[n][1].arguments)),
    )
    document, mention = chain[best]
    spans = [mention, *mention.arguments]
    label = document.text[min(s.start for s in spans) : max(s.end for s in spans)]
    ids = tuple(dict.fromkeys(mention.document for mention in mentions))
    return Event(
        cluster=cluster,
        label=" ".join(label.split()),
        date=None,
        status=getattr(mention, "status", None),
        story=story_of[document.id],
        importance=len(mentions),
        main=any(mention.start < 200 for mention in mentions),
        representative=mentions[best],
        type=next(iter(_by_frequency([m.type for _, m in chain if m.type])), None),
        confidence=round(sum(known) / len(known), 3) if known else None,
        participants=_by_frequency(roles["participant"]),
        places=_by_frequency(roles["place"]),
        times=_by_frequency(roles["time"]),
        documents=ids,
        sources=tuple(sources[name] for name in ids),
        mentions=tuple(mentions),
    )


def _by_frequency(texts: Sequence[str]) -> tuple[str, ...]:
    """Each text once, in the first spelling of those that differ in case alone."""
    spellings = {text.casefold(): text for text in reversed(texts)}
    return tuple(spellings[text] for text, _ in Counter(map(str.casefold, texts)).most_common())
