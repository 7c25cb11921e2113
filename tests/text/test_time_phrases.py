import datetime

import pytest

from evcoref.text.time_phrases import date_of, whole_time

WEDNESDAY = datetime.date(2019, 1, 9)

PAST = {
    "Monday": "2019-01-07",
    "late on Thursday night": "2019-01-03",
    "Wednesday": "2019-01-09",
    "last Wednesday": "2019-01-02",
    "Tuesday last week": "2019-01-01",
    "early yesterday morning": "2019-01-08",
    "8.10am today": "2019-01-09",
    "last night": "2019-01-08",
    "two days ago": "2019-01-07",
    "two weeks ago": "2018-12",
    "this week": "2019-01",
    "last month": "2018-12",
    "a year ago": "2018",
    "Dec. 28": "2018-12-28",
    "Saturday, December 22nd": "2018-12-22",
    "January 10": "2019-01-10",
    "January": "2019-01",
    "last January": "2018-01",
    "mid-August": "2018-08",
    "March 20 last year": "2018-03-20",
    "5:03 AM, February 10, 2017": "2017-02-10",
    "July 27-28": "2018-07",
    "2018-03-04": "2018-03-04",
    "1947": "1947",
    "15:30 (1430 UTC) on Tuesday": "2019-01-08",
    "maandagavond": "2019-01-07",
    "maandagmorgen": "2019-01-07",
    "afgelopen zaterdag": "2019-01-05",
    "gisteravond": "2019-01-08",
    "eergisteren": "2019-01-07",
    "vanmorgen": "2019-01-09",
    "twee dagen geleden": "2019-01-07",
    "3 mrt 2017": "2017-03-03",
    "in oktober vorig jaar": "2018-10",
    "vorige maand": "2018-12",
}
FUTURE = {
    "Monday": "2019-01-14",
    "Wednesday": "2019-01-09",
    "next Wednesday": "2019-01-16",
    "next week": "2019-01",
    "May": "2019-05",
    "December 20": "2018-12-20",
    "in two days": "2019-01-11",
    "morgenavond": "2019-01-10",
    "over twee maanden": "2019-03",
    "volgend jaar": "2020",
}
NO_DATE = [
    *("4 a.m.", "the 3rd", "recently", "now", "the 1970s", "2005 to 2015", "the past month"),
    *("since Monday", "by Friday", "the day before Monday", "every Friday", "that September"),
    *("the next year", "two days later", "in two days", "7 or 8 years ago", "2000 years ago"),
    *("February 30", "3/4/2018", "'s morgens", "sinds maandag", "de volgende morgen"),
    "last week",  # It lies in two years.
    "January 25",  # Last year's, or the tense is wrong.
]


@pytest.mark.parametrize(("tense", "expected"), [("past", PAST), ("future", FUTURE)])
def test_a_phrase_is_counted_from_the_day_of_publication(tense, expected):
    assert {phrase: date_of(phrase, WEDNESDAY, tense) for phrase in expected} == expected


def test_a_phrase_that_does_not_say_has_no_date():
    assert [phrase for phrase in NO_DATE if date_of(phrase, WEDNESDAY, "past")] == []


@pytest.mark.parametrize("published", [None, datetime.date.min, datetime.date.max])
def test_without_a_real_day_of_publication_only_a_stated_year_gives_a_date(published):
    found = {date_of(phrase, published, "past") for phrase in PAST}
    assert found == {None, "2017-02-10", "2018-03-04", "1947", "2017-03-03"}


@pytest.mark.parametrize(
    ("text", "piece", "whole"),
    [
        ("On October 15, 2016, 30 fell.", "October", "October 15, 2016"),
        ("In August last year it fell.", "August last", "August last year"),
        ("At 10:30 p.m. it fell.", "10:30", "10:30 p.m."),
        ("Het viel op 3 maart om.", "maart", "3 maart"),
        ("In March 3,000 fell.", "March", "March"),
    ],
)
def test_a_piece_of_a_time_grows_to_the_whole(text, piece, whole):
    start, end = whole_time(text, text.index(piece), text.index(piece) + len(piece))
    assert text[start:end] == whole
