"""Which articles make one story, judged by the events that they share."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence

from evcoref.events.articles import Article, ChainKey, without_site_name
from evcoref.events.chains import Chain
from evcoref.events.cuts import LONGEST

Coverage = dict[Article, Mapping[ChainKey, float]]
"""Some articles, and the prominence that each gives to its events."""

_LEAST_SHARED = 0.06
"""In prominence, where an article's top event has 1. Chosen on GVC's and Wikinews's dev splits."""
_LEAST_SHARED_BY_ONE_EVENT = 0.2
"""One event is enough only if it is central on both sides. A pandemic in passing is not."""
_LEAST_CENTRAL = 1 / 3
"""Of the most central article's centrality. One below that is at the edge of its story."""
_STORIES_AN_EVENT = 8
"""An event stands only for the stories that give it most prominence. That keeps time linear."""


def group_articles(coverage: Coverage) -> list[Coverage]:
    """The articles of each story, the earliest first.

    In order of publication, an article continues the story with which it shares most, or starts a
    new one. It never joins two stories, so a round-up of the week's news leaves them apart.
    """
    groups: list[Coverage] = []
    told_in: dict[ChainKey, dict[int, float]] = defaultdict(dict)
    for article in sorted(coverage, key=lambda article: article.order):
        own = _relative(coverage[article])
        shared: dict[int, list[float]] = defaultdict(list)
        for chain, prominence in own.items():
            for story, in_story in told_in[chain].items():
                shared[story].append(min(prominence, in_story))
        enough = [story for story, amounts in shared.items() if _is_enough(amounts)]
        chosen = max(enough, key=lambda story: sum(shared[story]), default=len(groups))
        if chosen == len(groups):
            groups.append({})
        groups[chosen][article] = coverage[article]
        for chain, prominence in own.items():
            stories = told_in[chain]
            stories[chosen] = max(stories.get(chosen, 0), prominence)
            if len(stories) > _STORIES_AN_EVENT:
                del stories[min(stories, key=stories.__getitem__)]
    return groups


def story_title(group: Coverage, ranked: Sequence[Chain]) -> str:
    """The first central article's, which names the incident itself, or the top event's label."""
    titles = (article.source.title for article in [*_central(group), *group])
    if title := next(filter(None, titles), None):
        return without_site_name(title)
    if ranked:
        return ranked[0].label.text
    return textwrap.shorten(next(iter(group)).text[: 2 * LONGEST], LONGEST, placeholder=" …")


def _central(group: Coverage) -> list[Article]:
    """The articles whose events the others make much of, the earliest first."""
    relative = {article: _relative(own) for article, own in group.items()}
    totals: dict[ChainKey, float] = defaultdict(float)
    for own in relative.values():
        for chain, prominence in own.items():
            totals[chain] += prominence
    centrality = {
        article: sum(prominence * (totals[chain] - prominence) for chain, prominence in own.items())
        for article, own in relative.items()
    }
    least = _LEAST_CENTRAL * max(centrality.values())
    return [article for article in group if centrality[article] >= least]


def _relative(prominences: Mapping[ChainKey, float]) -> dict[ChainKey, float]:
    """With 1 for the article's top event."""
    top = max(prominences.values(), default=1)
    return {chain: prominence / top for chain, prominence in prominences.items()}


def _is_enough(amounts: Sequence[float]) -> bool:
    return sum(amounts) >= (_LEAST_SHARED if len(amounts) > 1 else _LEAST_SHARED_BY_ONE_EVENT)
