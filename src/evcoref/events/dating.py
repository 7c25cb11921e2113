"""When an event took place: each mention's time phrases, and what the mentions agree on."""

import re
from collections import Counter
from collections.abc import Sequence

from evcoref.events.arguments import Phrase
from evcoref.events.articles import Passage
from evcoref.text.time_phrases import DAY, MONTH, YEAR, Tense, date_of

_REACH = 60
"""An auxiliary this many characters before a trigger, in the same clause, gives its tense."""
_FUTURE = re.compile(
    r"(?:\b(?:will|shall|won't|zal|zullen|gaat|gaan|(?:is|are) (?:\w+ )?to)|'ll)\b[^,;]*$", re.I
)
_FUTURE_IN_THE_PAST = re.compile(
    r"\b(?:(?:was|were|had been) (?:\w+ ){0,2}(?:to|for)|zou|zouden)\b[^,;]*$", re.I
)
_PREPOSITION = re.compile(
    r"\b(?:in|by|since|until|till|before|after|every|over|na|sinds|tot|vóór) $", re.I
)
_LONGEST_PREPOSITION = len("before ")
_OTHER_TIME = re.compile(
    r"\b(?:after|before|following|since|according|nadat|voordat|na|sinds|volgens)\b"
)
"""In "fell ill on Saturday after attending a match", the day is not that of the match."""
_SPEAKERS_DAY = re.compile(
    r"\b(?:to(?:day|night|morrow)|yesterday|this (?:morning|afternoon|evening)|last night"
    r"|van(?:daag|ochtend|morgen|middag|avond|nacht)|gister|morgen)",
    re.I,
)
"""In a quotation these count from the day of speaking, which need not be the article's."""


def event_date(chain: Sequence[Passage]) -> str | None:
    """The year, then the month, then the day, for as long as most mentions agree."""
    dates = [date for passage in chain for date in mention_dates(passage)]
    agreed = None
    for length in (YEAR, MONTH, DAY):
        votes = Counter(date[:length] for date in dates if len(date) >= length)
        winners = [date for date, count in votes.items() if 2 * count > votes.total()]
        if not winners:
            break
        [agreed] = winners
        dates = [date for date in dates if date.startswith(agreed)]
    return agreed


def mention_dates(passage: Passage) -> set[str]:
    text, published = passage.article.text, passage.article.published
    dates = set()
    for phrase in passage.phrases:
        if phrase.role != "time" or not _is_reliable(phrase, passage):
            continue
        look_from = max(phrase.start - _LONGEST_PREPOSITION, 0)
        preposition = _PREPOSITION.search(text, look_from, phrase.start)
        words = preposition[0] + phrase.text if preposition else phrase.text
        if date := date_of(words, published, _tense(passage)):
            dates.add(date)
    return dates


def _is_reliable(time: Phrase, passage: Passage) -> bool:
    trigger = passage.trigger
    between = passage.article.text[min(time.end, trigger.end) : max(time.start, trigger.start)]
    is_speakers_day = passage.is_quoted and _SPEAKERS_DAY.search(time.text)
    return not is_speakers_day and not _OTHER_TIME.search(between)


def _tense(passage: Passage) -> Tense:
    start = passage.trigger.start
    before = passage.article.text[max(passage.sentence.start, start - _REACH) : start]
    if passage.status == "happened":
        return "past"
    if _FUTURE_IN_THE_PAST.search(before):  # "The vote was set for Monday" may be either.
        return "unknown"
    if passage.status == "planned" or _FUTURE.search(before):
        return "future"
    return "past" if passage.status is None else "unknown"
