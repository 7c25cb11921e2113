"""The events and stories of resolved documents."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from evcoref.events.articles import Article, ChainKey, Passage, read_article
from evcoref.events.chains import Chain
from evcoref.events.importance import prominences
from evcoref.events.ranking import news_weight, story_importance
from evcoref.events.stories import Coverage, group_articles, story_title
from evcoref.events.timeline import timeline
from evcoref.schema.document import Document
from evcoref.schema.events import Event
from evcoref.schema.stories import Story

log = logging.getLogger(__name__)

UNLINKED = (
    "No event is shared between articles, so each is a story by itself. Stories need articles "
    "that were resolved in collection scope."
)


def list_events(documents: Iterable[Document]) -> list[Event]:
    """Every event, the most important first."""
    return events_and_stories(documents)[0]


def list_stories(documents: Iterable[Document]) -> list[Story]:
    """Every story, the most important first."""
    events, stories = events_and_stories(documents)
    if are_unlinked(events, stories):
        log.warning(UNLINKED)
    return stories


def are_unlinked(events: Sequence[Event], stories: Sequence[Story]) -> bool:
    """Whether several articles share no event at all, as after `document` scope."""
    return len(stories) > 1 and all(len(event.documents) == 1 for event in events)


def events_and_stories(documents: Iterable[Document]) -> tuple[list[Event], list[Story]]:
    """`list_events` and `list_stories` for the work of one."""
    passages: dict[ChainKey, list[Passage]] = defaultdict(list)
    coverage: Coverage = {}
    news_weights = {}
    for article, own in map(read_article, documents):
        coverage[article] = prominences(article, own)
        news_weights[article] = news_weight(article, own)
        for passage in own:
            passages[passage.chain].append(passage)

    events: list[Event] = []
    stories = []
    groups = group_articles(coverage)
    for group, importances in zip(groups, _importances_by_story(groups), strict=True):
        chains = [Chain(key, passages.pop(key), value) for key, value in importances.items()]
        own_events, story = _story(group, chains, news_weights)
        events += own_events
        stories.append(story)
    events.sort(key=lambda event: -event.importance)
    stories.sort(key=lambda story: -story.importance)
    return events, stories


def _importances_by_story(groups: Sequence[Coverage]) -> list[dict[ChainKey, float]]:
    """Each event's importance over all articles, under the one story that gives it most."""
    shares: dict[ChainKey, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for story, group in enumerate(groups):
        for own in group.values():
            for key, prominence in own.items():
                shares[key][story] += prominence
    importances: list[dict[ChainKey, float]] = [{} for _ in groups]
    for key, by_story in shares.items():
        importances[max(by_story, key=by_story.__getitem__)][key] = sum(by_story.values())
    return importances


def _story(
    group: Coverage, chains: Sequence[Chain], news_weights: Mapping[Article, float]
) -> tuple[Iterable[Event], Story]:
    """All events of one story, and the story."""
    sources = tuple(article.source for article in group)
    story_id = sources[0].document
    ranked = sorted(chains, key=lambda chain: -chain.importance)
    main = timeline(ranked, group)
    events = {chain: chain.event(story_id, chain in main) for chain in ranked}
    days = [source.date for source in sources if source.date]
    importance = story_importance(
        [news_weights[article] for article in group], [chain.importance for chain in main]
    )
    return events.values(), Story(
        id=story_id,
        title=story_title(group, ranked),
        dates=(days[0], days[-1]) if days else None,
        importance=round(importance, 3),
        articles=sources,
        events=tuple(events[chain] for chain in main),
    )
