"""A story's main events, and their order in time."""

import math
from collections.abc import Sequence

from evcoref.events.chains import Chain
from evcoref.events.labels import Label
from evcoref.events.stories import Coverage
from evcoref.text.time_phrases import YEAR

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
    candidates = [
        chain
        for chain in chains
        if _worth(chain) >= least and (chain.key in leads or not _is_background(chain))
    ]
    chosen: list[Chain] = []
    for chain in sorted(candidates, key=lambda chain: (chain.key not in leads, -_worth(chain))):
        if not any(_repeats(chain.label, other.label) for other in chosen):
            chosen.append(chain)
        if len(chosen) == most:
            break
    return sorted(chosen, key=_time)


def stands_at_report(date: str | None, first_report: str | None) -> bool:
    """Whether the day of its first report places an event better than its own date does.

    That holds without a date, and for "2020" in an article of that year.
    """
    return bool(first_report and date != first_report and first_report.startswith(date or ""))


def _worth(chain: Chain) -> float:
    """A line that is no whole clause tells a reader less."""
    return chain.importance * (1 if chain.label.is_clause else 0.5)


def _is_background(chain: Chain) -> bool:
    """Whether its day, month or year began more than a year before it was reported."""
    if not chain.date or not chain.first_report:
        return False
    year, rest = chain.first_report[:YEAR], chain.first_report[YEAR:]
    return chain.date < f"{int(year) - 1:04}{rest}"


def _repeats(one: Label, other: Label) -> bool:
    """A reader needs "A fire killed two" once, though it tells of two events."""
    if one.passage.article is not other.passage.article:
        return one.text == other.text
    shared = min(one.extent.end, other.extent.end) - max(one.extent.start, other.extent.start)
    return 2 * shared > min(end - start for start, end in (one.extent, other.extent))


def _time(chain: Chain) -> tuple[bool, str, bool, int]:
    """Within a day, what happened on it comes before what was only reported on it."""
    is_reported = stands_at_report(chain.date, chain.first_report)
    date = chain.first_report if is_reported else chain.date
    return date is None, date or "", is_reported, chain.passages[0].trigger.start
