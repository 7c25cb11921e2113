import datetime
import json

import pandas as pd
import pytest

from evcoref.schema.document import as_documents
from evcoref.text.dates import publication_date


def dated(value):
    return as_documents({"id": "flood", "text": "A dike broke.", "date": value})[0]


@pytest.mark.parametrize(
    "value",
    [
        "2019-03-04",
        " 2019-03-04 ",
        "2019/03/04",
        "20190304",
        20190304,
        "2019-03-04T10:15:00Z",
        "2019-03-04 10:15:00.123456+00:00",
        "2019-03-04T23:30:00-05:00",
        "Mon, 04 Mar 2019 00:10:00 +0900",
        "4 March 2019",
        "March 4th, 2019",
        "maandag 4 maart 2019 om 10:15",
        "4 mrt. 2019",
        datetime.date(2019, 3, 4),
        pd.Timestamp("2019-03-04 23:30", tz="America/Chicago"),
    ],
)
def test_a_date_is_read_as_the_day_in_its_own_time_zone(value, caplog):
    assert publication_date(dated(value)) == datetime.date(2019, 3, 4)
    assert not caplog.messages


@pytest.mark.parametrize("value", ["25/03/2019", "03/25/2019", "25.03.2019"])
def test_a_day_past_the_twelfth_settles_the_order(value):
    assert publication_date(dated(value)) == datetime.date(2019, 3, 25)


@pytest.mark.parametrize(
    "value",
    [
        *("03/04/2019", "19-03-04", "March 2019", "2019-03", "201912", "4 March", 2019),
        *("yesterday", "2019-02-30", "soon", "4 March 2019 " * 50, 3.5, True, {"year": 2019}),
    ],
)
def test_a_doubtful_date_gives_one_warning_that_names_the_document(value, caplog):
    assert publication_date(dated(value)) is None
    (warning,) = caplog.messages
    assert "'flood' counts as undated" in warning


def test_the_warning_gives_both_readings_of_an_ambiguous_date(caplog):
    publication_date(dated("03/04/2019"))
    assert "may be 2019-03-04 or 2019-04-03" in caplog.text


@pytest.mark.parametrize("value", [None, "", "  ", float("nan"), pd.NaT])
def test_an_empty_date_is_undated_without_a_warning(value, caplog):
    assert publication_date(dated(value)) is None
    assert not caplog.messages


@pytest.mark.parametrize("field", ["date", "title", "url"])
@pytest.mark.parametrize("value", [None, "", 7, 1.5, False, {"a": None}, ["b"], "4 March 2019"])
def test_date_title_and_url_come_back_unchanged(field, value):
    given = {"id": "flood", "text": "A dike broke.", field: value}
    (document,) = as_documents(given)
    assert getattr(document, field) == value
    assert document.to_json() == json.dumps(given, separators=(",", ":"))
