"""The day, month or year that a phrase such as "late on Thursday" or "vorige maand" means.

dateparser does the calendar work. It finds a date in almost anything, such as today in "4 a.m."
and March in "the 3rd", so it is given only those expressions of a phrase that name one.
"""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from evcoref.text.dates import LANGUAGES, possible_days
from evcoref.text.details import MONTHS, NUMBERS, WEEKDAYS

Tense = Literal["past", "future", "unknown"]

YEAR, MONTH, DAY = len("YYYY"), len("YYYY-MM"), len("YYYY-MM-DD")
"""A date is the first so many characters of an ISO day."""

_COUNTS = NUMBERS | dict.fromkeys(["a", "one", "een", "één"], 1)
_PART_OF_DAY = "(?:ochtend|morgen|middag|avond|nacht)"
_LAST = "last|past|vorige?|afgelopen|verleden|jongstleden"
_NEXT = "next|coming|volgende?|komende?|aanstaande"

# Wordings that dateparser lacks, mostly Dutch, and what it knows them as. The order matters.
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        rf"(?<=dag){_PART_OF_DAY}": "",
        rf"\b(eer)?gister(?:en)?{_PART_OF_DAY}?\b": r"\1gisteren",
        rf"\bmorgen{_PART_OF_DAY}": "morgen",
        rf"\bvan{_PART_OF_DAY}|\bafgelopen nacht|\bthis (?:morning|afternoon|evening)": "today",
        r"\bde (?:vroege |late )?morgen": "",
        r"\b(?:afgelopen|verleden|vorige?)(?= (?:week|maand|jaar)\b)": "last",
        r"\b(?:komende?|volgende?)(?= (?:week|maand|jaar)\b)": "next",
        r"\b(?:deze|dit)(?= (?:week|maand|jaar)\b)": "this",
        r"\bover(?= \w+ (?:dag|dagen|week|weken|maand|maanden|jaar)\b)": "in",
        r"\bdag(?:en)?\b": "days",
        r"\bweken\b": "week",
        r"\bmaand(?:en)?\b": "month",
        r"\bjaar\b": "year",
        r"\bgeleden\b": "ago",
        r"\bmrt\b": "maart",
        r"\bokt\b": "oktober",
        r"\bsep\b": "september",
    }.items()
]
_COUNT_WORD = re.compile(rf"\b(?:{'|'.join(_COUNTS)})\b")

# The phrase gives a limit, a repetition, or a distance from some other time than publication.
_NO_DATE = re.compile(
    r"\b(?:before|after|na)\b(?! (?:midnight|noon|dawn|middernacht|yesterday|tomorrow|\d+[:. ]))"
    r"|^(?:by|tot)\b|\b(?:since|until|till|prior|sinds|vóór|every|each|elke?|iedere?)\b"
    r"|\b(?:that|following|previous|same|die|diezelfde|daarop|ervoor|erna)\b"
    r"|\b(?:the|de|het) (?:last|next|volgende|vorige) (?!\w+ of\b)"
)

_MONTH_NAME = rf"(?:{'|'.join(MONTHS)})\b"
_YEAR_NUMBER = r"(?<![\d:.(])(?:1[0-9]|20)\d\d\b(?! ?(?:utc|gmt|hours|uur|years?|b\.?c))"
_DAY_NUMBER = r"\d\d?(?:st|nd|rd|th)?\b(?![:.]\d| ?[ap]\.?m\b)"
_DAY_RANGE = rf"{_DAY_NUMBER} ?(?:[-–]|to|and|or|through|en|tot|tot en met) ?{_DAY_NUMBER}"
_UNIT = "(?:day|week|month|year)s?"

_IN_FIGURES = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{4})\b")
_YEARS = re.compile(rf"{_YEAR_NUMBER}|\b(?:last|this|next) year\b")
_DAYS_OF_MONTH = re.compile(
    rf"(?<![\d:.]){_DAY_NUMBER}(?: of)? {_MONTH_NAME}|\b{_MONTH_NAME}\.? (?:the )?{_DAY_NUMBER}"
)
_SEVERAL_DAYS = re.compile(rf"{_MONTH_NAME}\.? {_DAY_RANGE}|{_DAY_RANGE} {_MONTH_NAME}")
_SEVERAL_YEARS = re.compile(r"\d{4}[-–/]\d")
_MONTH_NAMES = re.compile(rf"\b{_MONTH_NAME}")
_WEEKDAY_NAMES = re.compile(rf"\b(?:{'|'.join(WEEKDAYS)})\b")
_FROM_PUBLICATION = re.compile(
    r"\b(?:(?:day before )?yesterday|today|tonight|last night|(?:day after )?tomorrow"
    r"|(?:eer)?gisteren|vandaag|(?:over)?morgen|(?:last|this|next) (?:week|month)"
    rf"|(?<!or )(?<!to )(?<![-.,])\d\d? {_UNIT} ago)\b"
)
_DISTANCE_AHEAD = re.compile(rf"\bin \d\d? {_UNIT}\b")

_WHOLE_TIME = re.compile(
    rf"\b(?:(?:{'|'.join(WEEKDAYS)}),? )?"
    rf"(?:(?:{_DAY_RANGE}|{_DAY_NUMBER})(?: of)? {_MONTH_NAME}"
    rf"|{_MONTH_NAME}(?:\.? (?:{_DAY_RANGE}|{_DAY_NUMBER})(?!,\d))?)"
    rf"(?:,? (?:of )?(?:{_YEAR_NUMBER}|(?:last|this|next|vorig|dit|volgend) (?:year|jaar)))?"
    rf"|{_YEAR_NUMBER} ?(?:[-–]|to|and|tot|en) ?{_YEAR_NUMBER}"
    r"|\b\d\d?(?:[:.]\d\d)? ?[ap](?:\.m\.|m\b)"
    r"|\b(?:(?:early|late|last|this|next|vorige?|volgende?|afgelopen) )+"
    r"(?:\w+day|\w+dag|night|week|weekend|month|year|maand|jaar)\b"
    r"|\b\w+day (?:morning|afternoon|evening|night)\b",
    re.IGNORECASE,
)
_LONGEST_TIME = len("Wednesday, September 21st to 23rd of last year")

_REAL_YEARS = range(1000, 3000)
"""Databases write year 1 or 9999 for a missing date."""
_ONE_DAY = datetime.timedelta(1)
_JUST_BEFORE = datetime.timedelta(60)
"""Something planned for a day this shortly before publication was not planned for next year."""
_JUST_AFTER = datetime.timedelta(2)
"""Time zones and late edits let an article report what happened this long after its date."""
_SOON = datetime.timedelta(35)
"""For a day this near ahead, a wrong tense is as likely as that last year's is meant."""


def whole_time(text: str, start: int, end: int) -> tuple[int, int]:
    """A span, grown over the times that it cuts: "October" alone is not "October 15, 2016"."""
    for date in _WHOLE_TIME.finditer(text, max(start - _LONGEST_TIME, 0), end + _LONGEST_TIME):
        if date.start() < end and start < date.end():
            start, end = min(start, date.start()), max(end, date.end())
    return start, end


@lru_cache(maxsize=50_000)
def date_of(phrase: str, published: datetime.date | None, tense: Tense) -> str | None:
    """YYYY-MM-DD, YYYY-MM or YYYY, or None if the phrase does not say.

    Include the preposition, for "since Monday" is no date. Without `published`, only a phrase with
    a year has one.
    """
    if published and published.year not in _REAL_YEARS:
        published = None
    phrase = " ".join(phrase.lower().split())
    for pattern, replacement in _REWORDINGS:
        phrase = pattern.sub(replacement, phrase)
    phrase = _COUNT_WORD.sub(lambda word: str(_COUNTS[word[0]]), phrase)
    if _NO_DATE.search(phrase) or _SEVERAL_YEARS.search(_IN_FIGURES.sub("", phrase)):
        return None
    if figures := _IN_FIGURES.search(phrase):
        return _shared([day.isoformat() for day in possible_days(figures[0])])

    years = [
        year if year.isdecimal() else _counted_from(year, published)
        for year in _YEARS.findall(phrase)
    ]
    days = [] if _SEVERAL_DAYS.search(phrase) else _DAYS_OF_MONTH.findall(phrase)
    in_calendar = days or _MONTH_NAMES.findall(phrase)
    if years:
        year = _shared(years)
        if year and in_calendar:
            return _shared([_in_year(expression, year) for expression in in_calendar])
        return year
    if published is None:
        return None

    relative = _FROM_PUBLICATION.findall(phrase)
    if tense == "future":  # In the past, "in two days" is a duration.
        relative += _DISTANCE_AHEAD.findall(phrase)
    weekdays = _WEEKDAY_NAMES.findall(phrase)
    if relative and not in_calendar:
        return _shared([_counted_from(expression, published, weekdays) for expression in relative])
    return _shared([_nearest(name, phrase, published, tense) for name in in_calendar or weekdays])


def _in_year(expression: str, year: str) -> str | None:
    found = _parse(f"{expression} {year}", datetime.date(int(year), 1, 1))
    return _written(*found) if found else None


def _counted_from(
    expression: str, published: datetime.date | None, weekdays: Sequence[str] = ()
) -> str | None:
    """For "yesterday" or "last month". A week gives its month, or the one of `weekdays` in it."""
    found = published and _parse(expression, published)
    if not found:
        return None
    day, period = found
    if period != "week":
        return _written(day, period)
    monday = day - datetime.timedelta(day.weekday())
    offsets = [WEEKDAYS[name] for name in weekdays] or [0, 6]
    return _shared([(monday + datetime.timedelta(offset)).isoformat() for offset in offsets])


def _nearest(name: str, phrase: str, published: datetime.date, tense: Tense) -> str | None:
    """For a weekday, month or day of a month, which comes round again and again."""
    is_weekday = name in WEEKDAYS
    # dateparser's last Monday is never the day that it counts from, but its last 3 March can be.
    last = _parse(name, published + _ONE_DAY if is_weekday else published, "past")
    coming = _parse(name, published, "future")
    if not last or not coming:
        return None
    is_now = _written(*last) == _written(published, last[1])
    if re.search(rf"\b(?:{_NEXT}) {name}|{name} aanstaande", phrase):
        return _written(*coming)
    if re.search(rf"\b(?:{_LAST}) {name}|{name} jongstleden", phrase):
        before_now = published.replace(day=1) if last[1] == "month" else published
        earlier = _parse(name, before_now - _ONE_DAY, "past") if is_now else last
        return _written(*earlier) if earlier else None
    if is_now:
        is_ahead = False
    elif is_weekday:
        is_ahead = tense == "future"
    elif tense == "future":
        is_ahead = published - last[0] > _JUST_BEFORE
    elif tense == "past":
        is_ahead = last[1] == "day" and coming[0] - published <= _JUST_AFTER
        if not is_ahead and coming[0] - published <= _SOON:
            return None
    else:
        is_ahead = coming[0] - published < published - last[0]
    return _written(*(coming if is_ahead else last))


def _parse(
    expression: str, base: datetime.date, side: Literal["past", "future"] = "past"
) -> tuple[datetime.date, str] | None:
    """A day, and the period around it that is meant: `day`, `week`, `month` or `year`."""
    from dateparser.date import DateDataParser

    noon = datetime.datetime.combine(base, datetime.time(12))
    settings = {"RELATIVE_BASE": noon, "PREFER_DATES_FROM": side}
    found = DateDataParser(LANGUAGES, settings=settings).get_date_data(expression)
    return (found.date_obj.date(), found.period) if found.date_obj else None


def _written(day: datetime.date, period: str) -> str:
    return day.isoformat()[: {"year": YEAR, "month": MONTH}.get(period, DAY)]


def _shared(dates: Sequence[str | None]) -> str | None:
    """The date of a range: the month that its days share, or the year that its months share."""
    known = [date for date in dates if date]
    if not known or len(known) < len(dates):
        return None
    finest = min(map(len, known))
    for length in (finest, MONTH if finest == DAY else YEAR):
        if len({date[:length] for date in known}) == 1:
            return known[0][:length]
    return None
