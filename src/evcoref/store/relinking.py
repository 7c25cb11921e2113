"""Linking again around a change, and carrying the ids over to the result."""

from collections.abc import Mapping, Sequence, Set
from functools import partial
from itertools import count
from typing import NamedTuple

from sqlalchemy import Connection

from evcoref.events import events_and_stories
from evcoref.schema.document import Document, Mention
from evcoref.schema.events import Event
from evcoref.schema.stories import Story
from evcoref.store.articles import Article, members_of, mentions_to_json, update_article
from evcoref.store.decisions import read_decisions
from evcoref.store.entries import Draft, live_records, write_entries
from evcoref.store.group_linking import LinkedGroup, MentionKey, link_group
from evcoref.store.ids import Succession, carry_over
from evcoref.store.matching import match_mentions
from evcoref.store.model import Model
from evcoref.store.neighbourhood import Neighbourhood
from evcoref.store.records import id_of, number_of
from evcoref.store.tables import take_numbers
from evcoref.text.language import stated_language


def relink(
    connection: Connection, model: Model, changed: Set[int], shrunk: Set[int] = frozenset()
) -> None:
    """Bring the events, the stories and the feed up to date.

    `changed` has the numbers of articles, and `shrunk` those of groups that have lost some.
    """
    groups = Neighbourhood(connection, model).regroup(changed | members_of(connection, shrunk))
    linked = [
        link_group(group, model, read_decisions(connection, [a.number for a in group.articles]))
        for group in groups
    ]
    articles = [article for group in groups for article in group.articles]
    renamed, event_ids = _with_lasting_ids(connection, articles, linked)
    resolved: dict[int, list[Document]] = {group.number: [] for group in groups}
    for group in groups:
        for article in group.articles:
            mentions, last_mention = renamed[article.number]
            update_article(
                connection,
                article.number,
                group_number=group.number,
                linked_by=model.digest,
                last_mention=last_mention,
                mentions=mentions_to_json(mentions),
            )
            resolved[group.number].append(article.dated.replace(mentions=mentions))
    old_groups = shrunk | {article.group for article in articles}
    _update_entries(connection, old_groups, resolved, event_ids)


class _Renamed(NamedTuple):
    mentions: tuple[Mention, ...]
    last_mention: int


def _with_lasting_ids(
    connection: Connection, articles: Sequence[Article], linked: Sequence[LinkedGroup]
) -> tuple[dict[int, _Renamed], Succession]:
    """Each article's new mentions, which have taken over the old ones' ids and events."""
    mentions = {article: own for group in linked for article, own in group.mentions.items()}
    earlier: dict[MentionKey, Mention] = {
        (article.number, new): article.mentions[old]
        for article in articles
        for new, old in match_mentions(article.mentions, mentions[article.number]).items()
    }
    chains = [chain for group in linked for chain in group.chains]
    old_events = {key: number_of(str(mention.cluster)) for key, mention in earlier.items()}
    succession = carry_over(old_events, chains, partial(take_numbers, connection, "event"))
    for number, chain in zip(succession.ids, chains, strict=True):
        for article, n in chain:
            mentions[article][n] = mentions[article][n].replace(cluster=id_of("event", number))
    return {
        a.number: _with_mention_ids(a, mentions[a.number], earlier) for a in articles
    }, succession


def _with_mention_ids(
    article: Article, mentions: Sequence[Mention], earlier: Mapping[MentionKey, Mention]
) -> _Renamed:
    """A detected mention keeps the id that it had, or else gets one that the article never used."""
    if article.document.mentions is not None:
        return _Renamed(tuple(mentions), article.last_mention)
    last, taken = article.last_mention, {mention.id for mention in article.mentions}
    unused = (n for n in count(last + 1) if f"m{n}" not in taken)
    named = []
    for n, mention in enumerate(mentions):
        if same := earlier.get((article.number, n)):
            named.append(mention.replace(id=same.id))
        else:
            last = next(unused)
            named.append(mention.replace(id=f"m{last}"))
    return _Renamed(tuple(named), last)


def _update_entries(
    connection: Connection,
    old_groups: Set[int],
    new_groups: Mapping[int, Sequence[Document]],
    event_ids: Succession,
) -> None:
    events: list[tuple[int, Event]] = []
    stories: list[tuple[int, Story]] = []
    for group, documents in new_groups.items():
        own_events, own_stories = events_and_stories(documents)
        events += [(group, event) for event in own_events]
        stories += [(group, story) for story in own_stories]

    old_stories = live_records(connection, "story", old_groups)
    story_of_article = {
        source.document: number
        for number, (_, record) in old_stories.items()
        for source in Story.model_validate_json(record).articles
    }
    story_ids = carry_over(
        story_of_article,
        [[source.document for source in story.articles] for _, story in stories],
        partial(take_numbers, connection, "story"),
    )
    lasting = {
        story.id: id_of("story", number)
        for (_, story), number in zip(stories, story_ids.ids, strict=True)
    }

    def in_lasting_story(event: Event) -> Event:
        return event.model_copy(update={"story": lasting[event.story]})

    languages = {
        document.id: str(stated_language(document))
        for documents in new_groups.values()
        for document in documents
    }
    story_drafts = []
    for group, story in stories:
        renamed = {"id": lasting[story.id], "events": tuple(map(in_lasting_story, story.events))}
        story_drafts.append(Draft.of_story(group, story.model_copy(update=renamed), languages))
    event_drafts = [Draft.of_event(group, in_lasting_story(e), languages) for group, e in events]
    write_entries(connection, "story", old_stories, story_drafts, story_ids)
    old_events = live_records(connection, "event", old_groups)
    write_entries(connection, "event", old_events, event_drafts, event_ids)
