"""One readable line for an event, cut from the sentence of one of its mentions.

Every way to cut a sentence at the breaks between its clauses has a cost, and the cheapest wins.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evcoref.events.articles import Extent, Passage
from evcoref.text.clauses import BRACKETS, Break, breaks, is_introduction
from evcoref.text.function_words import PREPOSITIONS, PRONOUNS, without_loose_end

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
    best = min((cut for passage in candidates for cut in _cuts(passage)), key=_cost)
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
        starts.append(_Edge(opening.end(), -0.5))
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
    text, language = passage.article.text, passage.article.language
    ends = [_Edge(passage.sentence.end, 0)]
    ends += [_Edge(gap.start, gap.cost_of_ending) for gap in after]
    # "Shot a man | in the car park of ..." can stop where an argument does.
    for phrase in passage.phrases:
        following = text[phrase.end : phrase.end + _SHORT].split()[:1]
        if phrase.start > passage.trigger.start and PREPOSITIONS[language].intersection(following):
            ends.append(_Edge(phrase.end, _MID_CLAUSE if following in (["of"], ["van"]) else 2))
    return ends


def _cost(cut: _Cut) -> float:
    passage, start, end = cut.passage, cut.start.offset, cut.end.offset
    text, language = passage.article.text, passage.article.language
    words = text[start:end]
    shown = [phrase for phrase in passage.phrases if start <= phrase.start and phrase.end <= end]
    roles = {phrase.role for phrase in shown}
    is_background = is_introduction(text[start : passage.trigger.end], language)
    is_unfinished = end < passage.sentence.end
    of_mention = (
        6 * passage.is_pronoun
        + 1.5 * is_background
        - 5 / (1 + passage.trigger.start / _TOP)
        - 1.5 * ("participant" in roles)
        - 0.5 * len(roles)
        + 0.5 * (len(passage.phrases) - len(shown))
    )
    of_wording = (
        2 * (words.partition(" ")[0].casefold() in PRONOUNS[language])
        + 2 * passage.is_quoted
        + 3 * (is_background and is_unfinished)
        + max(_SHORT - len(words), 0) / 10
        + max(len(words) - _LONG, 0) / 25
    )
    return cut.start.cost + cut.end.cost + of_mention + of_wording


def _line(cut: _Cut) -> str:
    passage, language = cut.passage, cut.passage.article.language
    line = passage.article.text[cut.start.offset : cut.end.offset]
    if passage.words in (without_brackets := BRACKETS.sub("", line)).casefold():
        line = without_brackets
    if line.count('"') % 2:
        line = line.replace('"', "")
    line = " ".join(line.split()).strip(",;:—– ")
    if cut.end.mark:
        line = without_loose_end(line, language).rstrip(",")
    # The full stop of "U.S." stays.
    line = re.sub(r'(?<!\.\w)\.("?)$', r"\1", line)
    line = cut.start.mark + line + cut.end.mark
    return line[:1].upper() + line[1:]
