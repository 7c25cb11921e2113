"""One readable line for an event, cut from the sentence of one of its mentions.

Every way to cut a sentence at the breaks between its clauses has a cost, and the cheapest wins.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evcoref.events.articles import Extent, Passage
from evcoref.text.clauses import PARENTHESES, Break, breaks, is_introduction
from evcoref.text.function_words import PRONOUNS, without_loose_end

LONGEST = 130
"""In characters, apart from what marks a cut at either end."""
_SHORT, _LONG = 30, 80
_CANDIDATES = 20
"""Only so many of an event's mentions are tried, the nearest to the top of an article first."""
_TOP = 250
"""A mention this many characters into its article has lost half the advantage of the lead."""
_MID_CLAUSE = 4
"""The cost of an ellipsis."""

_BLANK = re.compile(r"\s+")
_ADJUNCT = re.compile(r" (?:in|on|at|near|during|outside|op|bij|tijdens) ")
_FULL_STOP = re.compile(r'(?<!\.\w)\.(?="?$)')
"""At the end, but not that of "U.S."."""
_OPENING_TIME = re.compile(
    r"(?:On |Last |This |Early |Late |Earlier )*(?:on )?"
    r"(?:\w+day|[Tt]onight|night|week|month|year)(?: morning| afternoon| evening| night)?, "
)


class Label(NamedTuple):
    text: str
    passage: Passage
    extent: Extent
    """Where in the passage's article it was cut."""


class _Edge(NamedTuple):
    offset: int
    cost: float
    mark: str = ""
    """What stands in for the words that are cut off."""


class _Cut(NamedTuple):
    passage: Passage
    start: _Edge
    end: _Edge


def label_of(chain: Sequence[Passage]) -> Label:
    candidates = sorted(chain, key=lambda passage: passage.trigger.start)[:_CANDIDATES]
    cuts = (min(_cuts(passage), key=_cut_cost) for passage in candidates)
    best = min(cuts, key=lambda cut: _mention_cost(cut.passage) + _cut_cost(cut))
    return Label(_line(best), best.passage, Extent(best.start.offset, best.end.offset))


def _cuts(passage: Passage) -> Iterator[_Cut]:
    """At least one, and each holds the trigger."""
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
        yield from (_Cut(passage, start, end) for end in fitting)


def _starts(passage: Passage, before: Sequence[Break]) -> list[_Edge]:
    text, sentence, trigger = passage.article.text, passage.sentence, passage.trigger
    earlier = [phrase for phrase in passage.phrases if phrase.end <= trigger.start]
    subjects = [phrase for phrase in earlier if phrase.role == "participant"]
    starts = [_Edge(sentence.start, 0)]
    # Out of its article, a line that opens with "Yesterday," misleads.
    if opening := _OPENING_TIME.match(text, sentence.start, trigger.start):
        starts.append(_Edge(opening.end(), -1.2))
    for gap in before:
        if any(0 <= subject.start - gap.end <= len("the former ") for subject in subjects):
            starts.append(_Edge(gap.end, gap.cost_of_starting))
        elif subjects and gap.end == trigger.start and len(subjects[-1].text) <= _SHORT:
            starts.append(_Edge(gap.end, gap.cost_of_starting, f"{subjects[-1].text} … "))
        else:
            starts.append(_Edge(gap.end, gap.cost_of_starting + _MID_CLAUSE - 1, "… "))
    starts += [_Edge(subject.start, _MID_CLAUSE, "… ") for subject in subjects]
    if blank := _BLANK.search(text, max(sentence.start, trigger.start - _SHORT), trigger.start):
        starts.append(_Edge(blank.end(), _MID_CLAUSE + 2, "… "))
    fitting = [start for start in starts if trigger.end - start.offset <= LONGEST]
    return fitting or [_Edge(trigger.start, _MID_CLAUSE, "… ")]


def _ends(passage: Passage, after: Sequence[Break]) -> list[_Edge]:
    text = passage.article.text
    ends = [_Edge(passage.sentence.end, 0)]
    ends += [_Edge(gap.start, gap.cost_of_ending) for gap in after]
    # "Shot a man | in the car park of ..." can stop where an argument does.
    for phrase in passage.phrases:
        if phrase.start > passage.trigger.start and _ADJUNCT.match(text, phrase.end):
            ends.append(_Edge(phrase.end, 2))
    return ends


def _mention_cost(passage: Passage) -> float:
    """The best mention is near the top, in the writer's own words."""
    return 6 * passage.is_pronoun + 2 * passage.is_quoted - 5 / (1 + passage.trigger.start / _TOP)


def _cut_cost(cut: _Cut) -> float:
    """The best cut says who, where and when, stands by itself, and is neither short nor long."""
    passage, start, end = cut.passage, cut.start.offset, cut.end.offset
    text, language = passage.article.text, passage.article.language
    words = text[start:end]
    shown = [phrase for phrase in passage.phrases if start <= phrase.start and phrase.end <= end]
    roles = {phrase.role for phrase in shown}
    content = 1.5 * ("participant" in roles) + 0.5 * len(roles)
    left_out = 0.5 * (len(passage.phrases) - len(shown))

    is_background = is_introduction(text[start : passage.trigger.end], language)
    is_unfinished = end < passage.sentence.end
    dependence = (
        2 * (words.partition(" ")[0].casefold() in PRONOUNS[language])
        + 1.5 * is_background
        + 3 * (is_unfinished and is_background)
        + 1 * (is_unfinished and ", " in text[passage.trigger.end : end])
    )
    length = max(_SHORT - len(words), 0) / 10 + max(len(words) - _LONG, 0) / 25
    return cut.start.cost + cut.end.cost - content + left_out + dependence + length


def _line(cut: _Cut) -> str:
    passage = cut.passage
    line = passage.article.text[cut.start.offset : cut.end.offset]
    if passage.words in (without_asides := PARENTHESES.sub("", line)).casefold():
        line = without_asides
    line = " ".join(line.split()).strip(",;:—– ")
    if cut.end.offset < passage.sentence.end:
        line = without_loose_end(line, passage.article.language).rstrip(",")
    line = _FULL_STOP.sub("", line)
    if line.count('"') % 2:
        is_left_open = line.rpartition('"')[0].endswith(" ")
        line = f'{line}"' if is_left_open else line.replace('"', "")
    line = line or " ".join(passage.words.split())  # A given trigger may be mere punctuation.
    line = cut.start.mark + line + cut.end.mark
    return line[:1].upper() + line[1:]
