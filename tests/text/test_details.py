import datetime

import pytest

from evcoref.text.details import detail_of, evident_names

A_MONDAY = datetime.date(2019, 3, 4)


def detail(word, language="en", published=None, is_name=True):
    return detail_of(word, is_name, language, published)


@pytest.mark.parametrize(
    ("kind", "word", "language", "same", "other"),
    [
        ("names", "Japanese", "en", "Japan", "Jakarta"),
        ("numbers", "three", "en", "3", "four"),
        ("numbers", "Twenty", "en", "20", "twelve"),
        ("numbers", "ninety", "en", "90", "nineteen"),
        ("numbers", "zeventien", "nl", "17", "zeventig"),
        ("numbers", "12,000", "en", "12000", "1,200"),
        ("weekdays", "zondag", "nl", "Sunday", "Saturday"),
        ("dates", "Sept", "en", "September", "October"),
        ("dates", "mei", "nl", "May", "March"),
        ("dates", "2019", "en", "2019", "2021"),
    ],
)
def test_two_ways_to_write_a_detail_agree_and_another_conflicts(kind, word, language, same, other):
    found = detail(word, language)
    assert found == detail(same) != detail(other)
    assert found.kind == detail(other).kind == kind


@pytest.mark.parametrize(
    ("word", "weekday"), [("yesterday", "Sunday"), ("tonight", "Monday"), ("tomorrow", "Tuesday")]
)
def test_a_relative_day_is_a_weekday_only_in_a_dated_article(word, weekday):
    assert detail(word, published=A_MONDAY) == detail(weekday)
    assert detail(word) is None


@pytest.mark.parametrize("word", ["may", "march", "one", "fire", "I"])
def test_an_ordinary_word_is_no_detail(word):
    assert detail(word) is None


def test_a_capital_alone_makes_no_name():
    assert detail("Police", is_name=False) is None


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("Police said that Ann Reid left for Rome", {"ann", "reid", "rome"}),
        ("Police Say Woman Left for Rome", set()),
        ("Rome", set()),
    ],
    ids=["prose", "headline", "first word"],
)
def test_a_capital_shows_a_name_only_inside_ordinary_prose(sentence, names):
    assert evident_names(sentence.split()) == names
