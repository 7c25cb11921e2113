"""How badly a cut would serve as its event's label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evcoref.events.articles import Passage
from evcoref.events.cuts import LONGEST, OPENING_TIME, SHORT, Cut, cuts_of, noun_phrase_of
from evcoref.events.dating import mention_dates
from evcoref.text.clauses import has_verb, is_introduction, is_speaker_alone
from evcoref.text.details import WEEKDAYS
from evcoref.text.function_words import PRONOUNS
from evcoref.text.structure import is_closed

_LONG = 80
_TOP = 250
"""A mention this many characters into its article has lost half the advantage of the lead."""
_FRAGMENT = 4
"""The cost of a line that lacks its subject or main verb."""
_IN_PASSING = 2.5
"""The cost of a clause about something else, as "She lost in the election" is for the election."""
_NO_DATE, _OTHER_DATE = 1.5, 3
"""For a dated event, the cost of a mention without a time, and of a time that is not its own."""
_NAME_ALONE = 1.5
"""The cost of only naming the event, as "The 2020 general election" does."""

_DAY = re.compile(rf"\b(?:{'|'.join(WEEKDAYS)}|yesterday|today|gisteren|vandaag)\b", re.I)


class Choice(NamedTuple):
    cost: float
    cut: Cut
    is_clause: bool


def choices_of(passage: Passage, date: str | None) -> Iterator[Choice]:
    mention_cost = _mention_cost(passage) + _date_cost(passage, date)
    noun_phrase = noun_phrase_of(passage)
    is_aside = passage.article.text.endswith(("— ", "—", "("), 0, passage.trigger.start)
    for cut in cuts_of(passage):
        is_fragment = _is_fragment(cut)
        in_passing = (is_aside or noun_phrase is not None) and _is_about_another(cut)
        cost = mention_cost + _cut_cost(cut) + _FRAGMENT * is_fragment + _IN_PASSING * in_passing
        if date and _has_time_of_another(cut):
            cost += _OTHER_DATE
        yield Choice(cost, cut, not is_fragment and not in_passing)
    if noun_phrase and _is_definite(noun_phrase.text):
        cost = _NAME_ALONE + min(_argument_cost(noun_phrase), 0) + _length_cost(noun_phrase)
        yield Choice(mention_cost + cost, noun_phrase, False)


def _mention_cost(passage: Passage) -> float:
    """The best mention is a statement near the top, in the writer's own words."""
    end = min(passage.sentence.end, passage.trigger.end + LONGEST)
    is_question = "?" in passage.article.text[passage.trigger.end : end]
    nearness = 1 / (1 + passage.trigger.start / _TOP)
    return 6 * passage.is_pronoun + 2 * passage.is_quoted + 3 * is_question - 5 * nearness


def _is_definite(noun_phrase: str) -> bool:
    """A name or a year says which one is meant. "The election" does not."""
    words = noun_phrase.split()
    return len(words) > 2 and any(word[0].isupper() or word[0].isdigit() for word in words)


def _date_cost(passage: Passage, date: str | None) -> float:
    """The best mention gives the event's date, and the worst was outvoted on it."""
    if date is None:
        return 0
    own_dates = mention_dates(passage)
    if not own_dates:
        return _NO_DATE
    agrees = all(own.startswith(date) or date.startswith(own) for own in own_dates)
    return 0 if agrees else _OTHER_DATE


def _has_time_of_another(cut: Cut) -> bool:
    return not cut.passage.has_time and bool(_DAY.search(cut.text))


def _is_about_another(cut: Cut) -> bool:
    """Whether another event comes before the trigger, or the main clause comes after it."""
    article, start, trigger = cut.passage.article, cut.start.offset, cut.passage.trigger
    is_introductory = is_introduction(article.text[start : trigger.end], article.language)
    return is_introductory or article.has_trigger(start, trigger.start)


def _is_fragment(cut: Cut) -> bool:
    """Whether it lacks a subject or a main verb, or is a speaker without what was said."""
    article, sentence = cut.passage.article, cut.passage.sentence
    start, end = cut.start.offset, cut.end.offset
    if cut.start.mark == "… " or is_speaker_alone(article.text, start, end):
        return True
    words, language = cut.text, article.language
    if end == sentence.end:
        is_caption = not is_closed(words.rstrip()) and start >= article.body_start
        return is_caption and not has_verb(words, language)
    parts = words.split(", ")
    if is_introduction(parts[0], language) or OPENING_TIME.match(words):
        del parts[0]  # "As the campaign began, the mayor | , who ..."
    if len(parts) == 2 and article.text.startswith(", ", end):
        del parts[1]  # "The mayor, who was ill | , resigned."
    return not has_verb(" ".join(parts), language)


def _cut_cost(cut: Cut) -> float:
    """The best cut says who, where and when, stands by itself, and is neither short nor long."""
    passage, start, end = cut.passage, cut.start.offset, cut.end.offset
    text, language = passage.article.text, passage.article.language
    is_introductory = is_introduction(text[start : passage.trigger.end], language)
    is_unfinished = end < passage.sentence.end
    dependence = (
        2 * (cut.text.partition(" ")[0].casefold() in PRONOUNS[language])
        + 1.5 * is_introductory
        + 1 * (is_unfinished and ", " in text[passage.trigger.end : end])
    )
    return cut.start.cost + cut.end.cost + _argument_cost(cut) + dependence + _length_cost(cut)


def _argument_cost(cut: Cut) -> float:
    """Below 0 for a cut that shows the mention's arguments."""
    phrases, start, end = cut.passage.phrases, cut.start.offset, cut.end.offset
    shown = [phrase for phrase in phrases if start <= phrase.start and phrase.end <= end]
    roles = {phrase.role for phrase in shown}
    left_out = len(phrases) - len(shown)
    return 0.5 * left_out - 1.5 * ("participant" in roles) - 0.5 * len(roles)


def _length_cost(cut: Cut) -> float:
    length = cut.end.offset - cut.start.offset
    return max(SHORT - length, 0) / 10 + max(length - _LONG, 0) / 25
