"""A story's main events, and their order in time."""

import math
from collections.abc import Sequence

from evcoref.events.chains import Chain
from evcoref.events.labels import Label

_FEW, _MANY = 5, 30
"""The most main events for one article, and for any number. It grows with their square root."""
_LEAST_SHARE = 0.15
"""Of the top event's importance in a story of one article."""


def timeline(ranked: Sequence[Chain], article_count: int) -> list[Chain]:
    """From a story's events, the most important first, the main ones in time order."""
    growth = math.sqrt(article_count)
    most = min(round(_FEW * growth), _MANY)
    chosen: list[Chain] = []
    for chain in ranked:
        if len(chosen) == most or chain.importance < _LEAST_SHARE * ranked[0].importance / growth:
            break
        if not any(_repeats(chain.label, other.label) for other in chosen):
            chosen.append(chain)
    return sorted(chosen, key=_time)


def _repeats(one: Label, other: Label) -> bool:
    """A reader needs "A fire killed two" once, though it tells of two events."""
    if one.passage.article is not other.passage.article:
        return one.text == other.text
    shared = min(one.extent.end, other.extent.end) - max(one.extent.start, other.extent.start)
    return 2 * shared > min(end - start for start, end in (one.extent, other.extent))


def _time(chain: Chain) -> tuple[bool, str, int]:
    """An event without a date stands where it was first reported."""
    first = chain.passages[0]
    date = chain.date or first.article.source.date
    return date is None, date or "", first.trigger.start
