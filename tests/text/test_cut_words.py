import pytest

from evcoref.schema.document import Document, Mention
from evcoref.text.cut_words import warning_of_cut_words


def warnings(caplog, text, *spans):
    mentions = [Mention(id=str(start), start=start, end=end) for start, end in spans]
    documents = [Document(id=name, text=text, mentions=mentions) for name in "ab"]
    assert list(warning_of_cut_words(documents)) == documents
    return caplog.messages


@pytest.mark.parametrize(
    ("text", "span", "cause"),
    [
        ("🚢🚢 It sank today", (8, 12), "UTF-16"),
        ("Zoë's café burned today", (13, 19), "UTF-8 bytes"),
        ("A\r\n\r\nIt sank today", (6, 10), "each CRLF as one"),
        ("A\n\nIt sank today", (8, 12), "each line end as CRLF"),
        ("It sank today", (3, 6), "include the last character"),
        ("It capsized today", (5, 8), "another version of the text"),
    ],
)
def test_a_run_gets_one_warning_with_the_likely_cause(caplog, text, span, cause):
    [warning] = warnings(caplog, text, span)
    assert "document 'a'" in warning and cause in warning


def test_a_part_of_a_compound_among_whole_words_is_no_fault(caplog):
    assert warnings(caplog, "De mesaanval doodde twee", (6, 12), (13, 19)) == []
