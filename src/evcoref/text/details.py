"""The words that tell two similar events apart: names, numbers, weekdays, months and years."""

import datetime
from collections.abc import Sequence
from typing import Literal, NamedTuple

DetailKind = Literal["names", "numbers", "weekdays", "dates"]

NAME_LETTERS = 5
"""Names are compared by this many letters, so that "Japanese" matches "Japan"."""


def _numbered(*lists: str, start: int = 0) -> dict[str, int]:
    return {word: n for words in lists for n, word in enumerate(words.split(), start)}


WEEKDAYS = _numbered(
    "monday tuesday wednesday thursday friday saturday sunday",
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
)
MONTHS = _numbered(
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sept oct nov dec",
    "januari februari maart april mei juni juli augustus september oktober november december",
    start=1,
)
_DAYS_FROM_PUBLICATION = {
    **dict.fromkeys(("yesterday", "gisteren"), -1),
    **dict.fromkeys(("today", "tonight", "vandaag", "vanavond"), 0),
    "tomorrow": 1,
}
# "One" and "een" are left out: they are seldom counts.
NUMBERS = _numbered(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
    "twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien zestien "
    "zeventien achttien negentien twintig",
    start=2,
) | {
    word: 10 * tens
    for word, tens in _numbered(
        "thirty forty fifty sixty seventy eighty ninety",
        "dertig veertig vijftig zestig zeventig tachtig negentig",
        start=3,
    ).items()
}
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth",
    "eerste tweede derde vierde vijfde zesde zevende achtste negende tiende",
    start=1,
)
_LEAP_YEAR = 2000
_YEARS = range(1900, 2100)
_TITLE_CASE_SHARE = 0.6


class Detail(NamedTuple):
    kind: DetailKind
    value: str


def last_such_day(weekday: str, published: datetime.date) -> datetime.date:
    """The day that a `weekdays` detail most likely means: news reports what has just happened."""
    return published - datetime.timedelta((published.weekday() - int(weekday)) % 7)


def stated_day(words: Sequence[str]) -> int | None:
    """The day of the year that a time phrase spells out, as "March 3" and "3 maart" do.

    None unless it has one month, and one number that can be a day.
    """
    months = [MONTHS[word.lower()] for word in words if word.lower() in MONTHS]
    days = [int(word) for word in words if word.isdecimal() and len(word) <= 2]
    if len(months) != 1 or len(days) != 1:
        return None
    return datetime.date(_LEAP_YEAR, months[0], 1).timetuple().tm_yday + days[0] - 1


def evident_names(sentence: Sequence[str]) -> set[str]:
    """The words of a sentence whose capital shows that they are names, in lower case.

    A capital shows nothing on the first word, or in a headline in Title Case.
    """
    capitalised = [word for word in sentence[1:] if word[0].isupper()]
    if len(capitalised) > _TITLE_CASE_SHARE * len(sentence):
        return set()
    return {word.lower() for word in capitalised}


def detail_of(
    word: str, is_name: bool, language: str, published: datetime.date | None
) -> Detail | None:
    """What `word` says about who, where, when or how many. `is_name` says if it may be a name."""
    lower = word.lower()
    if lower in WEEKDAYS:
        return Detail("weekdays", str(WEEKDAYS[lower]))
    if lower in _DAYS_FROM_PUBLICATION and published:
        weekday = (published.weekday() + _DAYS_FROM_PUBLICATION[lower]) % 7
        return Detail("weekdays", str(weekday))
    # In English, "may" and "march" are months only with a capital.
    if lower in MONTHS and (language != "en" or word[0].isupper()):
        return Detail("dates", f"month {MONTHS[lower]}")
    if lower in NUMBERS:
        return Detail("numbers", str(NUMBERS[lower]))
    if lower in _ORDINALS:
        return Detail("numbers", str(_ORDINALS[lower]))
    if word[0].isdigit():
        is_year = len(word) == 4 and word.isdecimal() and int(word) in _YEARS
        return Detail("dates", word) if is_year else Detail("numbers", word.replace(",", ""))
    if is_name and word[0].isupper() and len(word) > 1:
        return Detail("names", lower[:NAME_LETTERS])
    return None
