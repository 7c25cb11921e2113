"""The ways to cut a line out of a mention's sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evcoref.events.articles import Passage
from evcoref.text.clauses import (
    Break,
    breaks,
    has_verb,
    object_of_preposition,
    with_of_name,
)

LONGEST = 130
"""In characters, apart from what marks a cut at either end."""
SHORT = 30
"""In characters: a few words."""
_MID_CLAUSE = 4
"""The cost of an ellipsis."""

_BLANK = re.compile(r"\s+")
_ADJUNCT = re.compile(r" (?:in|on|at|near|during|outside|op|bij|tijdens) ")
OPENING_TIME = re.compile(
    r"(?:On |Last |This |Early |Late |Earlier )*(?:on )?"
    r"(?:\w+day|[Tt]onight|night|week|month|year)(?: morning| afternoon| evening| night)?, "
)


class _Edge(NamedTuple):
    offset: int
    cost: float
    mark: str = ""
    """What stands in for the words that are cut off."""


class Cut(NamedTuple):
    """A part of a sentence that holds the passage's trigger."""

    passage: Passage
    start: _Edge
    end: _Edge

    @property
    def text(self) -> str:
        return self.passage.article.text[self.start.offset : self.end.offset]


def cuts_of(passage: Passage) -> Iterator[Cut]:
    """At least one."""
    text, sentence, trigger = passage.article.text, passage.sentence, passage.trigger
    reach = max(sentence.start, trigger.end - LONGEST), min(sentence.end, trigger.start + LONGEST)
    whole = [trigger, *((phrase.start, phrase.end) for phrase in passage.phrases)]
    found = list(breaks(text, *reach, whole))
    ends = _ends(passage, [gap for gap in found if gap.start >= trigger.end])
    for start in _starts(passage, [gap for gap in found if gap.end <= trigger.start]):
        limit = start.offset + LONGEST
        fitting = [end for end in ends if end.offset <= limit]
        if sentence.end > limit:
            last_blank = text.rfind(" ", trigger.end, limit)
            fitting.append(_Edge(last_blank if last_blank > 0 else limit, _MID_CLAUSE, " …"))
        yield from (Cut(passage, start, end) for end in fitting)


def noun_phrase_of(passage: Passage) -> Cut | None:
    """For a trigger that is a noun after a preposition, the words that name the event."""
    text, sentence, trigger = passage.article.text, passage.sentence, passage.trigger
    start = object_of_preposition(text, *trigger, passage.article.language)
    if start is None or start < sentence.start or trigger.end - start > LONGEST:
        return None
    end = with_of_name(text, trigger.end, passage.article.language)
    if end > min(sentence.end, start + LONGEST):
        end = trigger.end
    return Cut(passage, _Edge(start, 0), _Edge(end, 0))


def _starts(passage: Passage, before: Sequence[Break]) -> list[_Edge]:
    text, sentence, trigger = passage.article.text, passage.sentence, passage.trigger
    earlier = [phrase for phrase in passage.phrases if phrase.end <= trigger.start]
    subjects = [phrase for phrase in earlier if phrase.role == "participant"]
    is_predicate = subjects and has_verb(passage.folded_trigger, passage.article.language)
    starts = [_Edge(sentence.start, 0)]
    # Out of its article, a line that opens with "Yesterday," misleads.
    if opening := OPENING_TIME.match(text, sentence.start, trigger.start):
        starts.append(_Edge(opening.end(), -1.2))
    for gap in before:
        if any(_opens_with(subject.start, gap, passage) for subject in subjects):
            starts.append(_Edge(gap.end, gap.cost_of_starting))
        elif gap.end == trigger.start and is_predicate and len(subjects[0].text) <= SHORT:
            starts.append(_Edge(gap.end, gap.cost_of_starting, f"{subjects[0].text} … "))
        else:
            starts.append(_Edge(gap.end, gap.cost_of_starting + _MID_CLAUSE - 1, "… "))
    starts += [_Edge(subject.start, _MID_CLAUSE, "… ") for subject in subjects]
    if blank := _BLANK.search(text, max(sentence.start, trigger.start - SHORT), trigger.start):
        starts.append(_Edge(blank.end(), _MID_CLAUSE + 2, "… "))
    fitting = [start for start in starts if trigger.end - start.offset <= LONGEST]
    return fitting or [_Edge(trigger.start, _MID_CLAUSE, "… ")]


def _opens_with(subject: int, gap: Break, passage: Passage) -> bool:
    """Whether a subject follows the break, with at most a short word between that is no verb."""
    is_near = 0 <= subject - gap.end <= len("the former ")
    return is_near and not passage.article.has_trigger(gap.end, subject)


def _ends(passage: Passage, after: Sequence[Break]) -> list[_Edge]:
    text = passage.article.text
    ends = [_Edge(passage.sentence.end, 0)]
    ends += [_Edge(gap.start, gap.cost_of_ending) for gap in after]
    # "Shot a man | in the car park of ..." can stop where an argument does.
    for phrase in passage.phrases:
        if phrase.start > passage.trigger.start and _ADJUNCT.match(text, phrase.end):
            ends.append(_Edge(phrase.end, 2))
    return ends
