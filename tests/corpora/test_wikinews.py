import pytest

from evcoref.corpora import read_corpus
from evcoref.errors import InputError

HEADER = b"url,date,title,text\n"
ROW = b'https://example.org/dike,2019-03-04,"Dike breaks, town floods",'
ROW += b'"Monday \r\n\nA ""dike"" broke.\n"\n'


def read(folder, content):
    (folder / "wikinews_2019.csv").write_bytes(content)
    return list(read_corpus("wikinews", [folder]))


def test_an_article_is_named_by_its_url_and_keeps_every_character(tmp_path):
    (document,) = read(tmp_path, HEADER + ROW)
    assert document.id == document.url == "https://example.org/dike"
    assert (document.date, document.title) == ("2019-03-04", "Dike breaks, town floods")
    assert document.text == 'Monday \r\n\nA "dike" broke.\n'
    assert document.mentions is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<html>Sign in</html>", "csv:1: has no column url, date, title, text"),
        (HEADER + ROW + ROW, "csv:6: document id .* was already used at .*csv:2"),
        (HEADER + ROW[:-9], "csv:2: broken CSV"),
    ],
)
def test_a_damaged_table_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
