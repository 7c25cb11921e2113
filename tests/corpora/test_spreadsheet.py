import csv
import io

import pytest

from evcoref.corpora import write_corpus
from tests.builders.documents import marked
from tests.events.test_listing import ONE, TWO

CITED = TWO.replace(title="Fire in Gent", date="2026-03-03", url="https://example.org/b")


def rows(name, documents, separator=",", read_with=None):
    data = "".join(write_corpus(name, documents, separator=separator)).encode()
    assert data.startswith(b"\xef\xbb\xbf") and data.endswith(b"\r\n")
    text = io.StringIO(data.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=read_with or separator))


@pytest.mark.parametrize("separator", ",;")
def test_a_mention_is_a_row_with_its_context_and_arguments(separator):
    header, *found = rows("csv", [ONE, CITED], separator)
    assert len(found) == 5
    assert dict(zip(header, found[3], strict=True)) == {
        "document": "b",
        "mention": "m1",
        "event": "e",
        "before": "Ann Lee fled the",
        "trigger": "fire",
        "after": "in Flanders, at GENT on Monday. Rain came.",
        "type": "fire",
        "confidence_percent": "40",
        "participants": "Ann Lee",
        "places": "Flanders | GENT",
        "times": "Monday",
        "start": "17",
        "end": "21",
        "status": "",
        "source_titles": "Fire in Gent",
        "source_dates": "2026-03-03",
        "source_urls": "https://example.org/b",
    }


def test_an_event_is_a_row_with_its_counts():
    header, fire, rain, _ = rows("events-csv", [ONE.replace(title="Rain"), CITED])
    assert dict(zip(header, fire, strict=True)) == {
        "event": "e",
        "trigger": "fire",
        "mention_count": "3",
        "document_count": "2",
        "type": "fire",
        "confidence_percent": "70",
        "participants": "Ann Lee",
        "places": "Gent | Flanders",
        "times": "Monday",
        "documents": "a | b",
        "label": "Ann Lee fled the fire in Flanders, at GENT on Monday",
        "date": "2026-03-02",
        "status": "",
        "main": "1",
        "story": "b",
        "source_titles": "Rain | Fire in Gent",
        "source_dates": "| 2026-03-03",
        "source_urls": "| https://example.org/b",
    }
    assert rain[:10] == ["a#m1", "Rain", "1", "1", "", "", "", "", "", "a"]


def test_context_is_whole_words_on_one_line():
    [_, row] = rows("csv", [marked("Zoë's🔥\r\n" * 20 + "<fire>" + "\tspreading" * 20)])
    assert (set(row[3].split(" ")), set(row[5].split(" "))) == ({"Zoë's🔥"}, {"spreading"})


@pytest.mark.parametrize("name", ["csv", "events-csv", "stories-csv"])
@pytest.mark.parametrize("separators", [",,", ",;", ";,", ";;"])
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(name, separators):
    formulas = ["=1+1", " +1", "\t-1", "\r@SUM(A1)", "＝1", "a;=1", 'a,"=1', "a\n=1"]
    documents = [marked(f"{text} <{text}|{text}> {text}", text) for text in formulas]
    cells = [cell for row in rows(name, documents, *separators) for cell in row]
    assert any("'=1+1" in cell for cell in cells)
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))] == []


def test_a_list_too_long_for_excel_is_cut_and_says_so():
    [_, row] = rows("events-csv", [marked("<fire|e>", f"{n:0100}") for n in range(400)])
    assert row[3] == "400"
    assert len(row[9]) < 32_767 and row[9].endswith("[cut short]")
