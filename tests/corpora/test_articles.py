"""Articles as spreadsheets, Windows and scrapers save them."""

import json
from pathlib import Path

import pytest

from evcoref.corpora import articles
from evcoref.errors import ConfigError, InputError

TEXTS = ['Zoë said, "It sank."\nThen; she left.', "It rose."]
QUOTED = '"Zoë said, ""It sank.""\nThen; she left."'


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content, encoding="utf-8", **options):
    Path(name).write_bytes(content.encode(encoding))
    return list(articles.read([Path(name)], **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        f"id,text\n1,{QUOTED}\n2,It rose.\n",
        f"sep=;\r\nID;Text \r\n1;{QUOTED}\r\n;\r\n2;It rose.",
        f"id, text\n1, {QUOTED}\n2, It rose.\n",
        f"id\ttext\r1\t{QUOTED}\r2\tIt rose.\r",
        f"Harbour news,,\n,,\n,id,text\n0,1,{QUOTED}\n,id,text\n1,2,It rose.,\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(table, encoding, caplog):
    documents = read("a.csv", table, encoding)
    assert [(d.id, d.text) for d in documents] == list(zip("12", TEXTS, strict=True))
    assert ("read as windows-1252" in caplog.text) == (encoding == "cp1252")


def test_cells_may_be_long_and_a_row_without_an_id_is_named_by_its_line():
    first, second = read("a.csv", f"text\n{'It sank, ' * 50_000}\nIt rose.")
    assert (first.id, len(first.text), second.id) == ("a.csv:2", 450_000, "a.csv:3")


def test_tsv_need_not_be_quoted():
    documents = read("a.tsv", 'id\ttext\n1\t"It sank," he said.\n2\t"It rose.\n3\tIt left.')
    assert [d.text for d in documents] == ['"It sank," he said.', '"It rose.', "It left."]


def test_bad_rows_are_named_and_the_others_read():
    faults = []
    table = 'id,text\n1,It sank, he said\n2\n3,"It rose\n4,It left'
    assert [d.id for d in read("a.csv", table, on_error=faults.append)] == ["4"]
    causes = ["a.csv:2: the row has 3 cells", "a.csv:3: the row ends", "a.csv:4: a quoted cell"]
    assert all(str(fault).startswith(cause) for fault, cause in zip(faults, causes, strict=True))


def test_a_column_that_shares_a_name_with_our_spans_stays_the_users():
    [document] = read("a.csv", "text,mentions,entities\nIt sank.,12,Oslo")
    assert (document.mentions, document.original_mentions, document.entities) == (
        None,
        "12",
        "Oslo",
    )


def test_a_missing_column_is_named_with_those_that_there_are():
    with pytest.raises(InputError, match=r"no `text`, only: key, body\. .*--field text=NAME"):
        read("a.csv", "key;body\n1;It sank.")
    with pytest.raises(InputError, match="no column `day`"):
        read("a.csv", "text,when\nIt sank.,2031", fields={"date": "day"})
    with pytest.raises(ConfigError, match="unknown field 'body'"):
        read("a.csv", "body\nIt sank.", fields={"body": "text"})


def test_a_folders_table_without_articles_is_skipped(caplog):
    read("a.txt", "It sank.")
    Path("index.csv").write_text("file,desk\na.txt,ports")
    assert [d.id for d in articles.read([Path()])] == ["a.txt"]
    assert "index.csv: skipped" in caplog.text


def test_fields_name_the_users_keys_and_lose_none(caplog):
    record = {"id": None, "text": "teaser", "page": {"body": "It sank."}, "day": "2031-03-04"}
    fields = {"text": "page.body", "date": "day", "title": "hedline"}
    [document] = read("a.jsonl", json.dumps(record), fields=fields)
    changed = {"id": "a.jsonl:1", "text": "It sank.", "original_text": "teaser"}
    assert json.loads(document.to_json()) == record | changed | {"date": "2031-03-04"}
    assert "No article has `hedline`" in caplog.text


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_object_that_wraps_the_articles_is_read(indent, encoding):
    answer = {"ok": True, "response": {"results": [{"text": text} for text in TEXTS]}}
    assert [d.text for d in read("a.json", json.dumps(answer, indent=indent), encoding)] == TEXTS


def test_an_article_without_text_is_no_wrapper_of_its_comments():
    with pytest.raises(InputError, match="there is no `text`"):
        read("a.json", json.dumps({"id": "a", "comments": [{"text": "First!"}]}))


@pytest.mark.parametrize(
    "entities", [["Oslo"], [], {"places": 1}, [{"start": 0, "end": 99, "label": "GPE"}], "Oslo"]
)
def test_a_users_own_entities_come_back(entities):
    [document] = read("a.jsonl", json.dumps({"text": "It sank.", "entities": entities}))
    assert json.loads(document.to_json())["entities"] == entities
    assert document.marked_entities == ()
