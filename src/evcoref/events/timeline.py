"""A story's main events, and their order in time."""

import math
from collections.abc import Sequence

from evcoref.events.chains import Chain
from evcoref.events.labels import Label
from evcoref.events.stories import Coverage

_FEW, _MANY = 5, 30
"""The most main events for one article, and for any number. It grows with their square root."""
_LEAST_SHARE = 0.15
"""Of the top event's importance in a story of one article."""


def timeline(chains: Sequence[Chain], group: Coverage) -> list[Chain]:
    """The main ones of a story's events, in time order."""
    growth = math.sqrt(len(group))
    most = min(round(_FEW * growth), _MANY)
    least = _LEAST_SHARE * max(map(_worth, chains), default=0) / growth
    # Each article's own news comes first, or what many repeat would crowd out what one adds.
    leads = {max(own, key=own.__getitem__) for own in group.values() if own}
    chosen: list[Chain] = []
    for chain in sorted(chains, key=lambda chain: (chain.key not in leads, -_worth(chain))):
        is_new = not any(_repeats(chain.label, other.label) for other in chosen)
        if is_new and _worth(chain) >= least:
            chosen.append(chain)
        if len(chosen) == most:
            break
    return sorted(chosen, key=_time)


def _worth(chain: Chain) -> float:
    """A line that starts in mid-clause tells a reader less."""
    return chain.importance * (0.5 if chain.label.text.startswith("…") else 1)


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
