"""One readable line for an event, cut from the sentence of one of its mentions.

Every way to cut a sentence at the breaks between its clauses has a cost, and the cheapest wins.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evcoref.events.articles import Extent, Passage
from evcoref.events.cuts import Cut
from evcoref.events.label_costs import choices_of
from evcoref.text.clauses import (
    PARENTHESES,
)
from evcoref.text.function_words import without_loose_end

_CANDIDATES = 20
"""Only so many of an event's mentions are tried, the nearest to the top of an article first."""

_FULL_STOP = re.compile(r'(?<!\.\w)\.(?="?$)')
"""At the end, but not that of "U.S."."""


class Label(NamedTuple):
    text: str
    passage: Passage
    extent: Extent
    """Where in the passage's article it was cut."""
    is_clause: bool
    """Not if it only names the event, is a fragment, or tells of it in passing."""


def label_of(chain: Sequence[Passage], date: str | None) -> Label:
    """`date` is the event's. A line that seems to give another would mislead beside it."""
    candidates = sorted(chain, key=lambda passage: passage.trigger.start)[:_CANDIDATES]
    choices = (choice for passage in candidates for choice in choices_of(passage, date))
    _, best, is_clause = min(choices, key=lambda choice: choice.cost)
    return Label(_line(best), best.passage, Extent(best.start.offset, best.end.offset), is_clause)


def _line(cut: Cut) -> str:
    passage, line = cut.passage, cut.text
    if passage.folded_trigger in (without_asides := PARENTHESES.sub("", line)).casefold():
        line = without_asides
    line = " ".join(line.split()).strip(",;:—– ")
    if cut.end.offset < passage.sentence.end:
        line = without_loose_end(line, passage.article.language).rstrip(",")
    line = _FULL_STOP.sub("", line)
    if line.count('"') % 2:
        is_left_open = line.rpartition('"')[0].endswith(" ")
        line = f'{line}"' if is_left_open else line.replace('"', "")
    # A given trigger may be mere punctuation.
    line = line or " ".join(passage.folded_trigger.split())
    line = cut.start.mark + line + cut.end.mark
    return line[:1].upper() + line[1:]
