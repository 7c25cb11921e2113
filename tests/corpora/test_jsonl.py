import json

import pytest

from evcoref.corpora import jsonl, read_corpus
from evcoref.errors import ConfigError, InputError
from tests.builders.documents import marked

ONE = {"id": "1", "text": "A 🔥\u2028fire.", "mentions": [{"id": "2", "start": 4, "end": 8}]}
TWO = {"id": "b", "text": "", "source": {"page": None}}
LINES = [json.dumps(record, ensure_ascii=False) for record in (ONE, TWO)]


def read(tmp_path, content):
    file = tmp_path / "in.jsonl"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(jsonl.read([file]))


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\ufeff" + "\r\n\r\n".join(LINES) + "\r\n \r\n",
        "\r".join(LINES),
        json.dumps([ONE, TWO], indent=2),
        "\n".join(LINES)
        .replace('"1"', "1")
        .replace('"2"', '2, "cluster": null, "arguments": null'),
    ],
    ids=["clean", "windows", "old mac", "array", "numbers and nulls"],
)
def test_files_as_people_save_them_read_as_the_clean_one(tmp_path, content):
    assert [json.loads(d.to_json()) for d in read(tmp_path, content)] == [ONE, TWO]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"id": "c", "text": ', "not valid JSON"),
        (b'{"id": "c", "text": "caf\xe9"}', "not UTF-8"),
        (b'{"id": "c", "text": "\\ud83d"}', "half of a surrogate pair"),
        (b'{"id": "c", "body": "x"}', "text: Field required"),
        (b'{"id": "b", "text": "x"}', r"document id 'b' was already used at .*in.jsonl:2"),
        (b'{"id": "c", "text": "x", "mentions": [{"id": 1, "start": 0, "end": 5}]}', "outside"),
        (
            b'{"id": "c", "text": "xy", "mentions": [{"id": 1, "start": 0, "end": 1, '
            b'"trigger": "xy"}]}',
            "differs from the text",
        ),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, message):
    with pytest.raises(InputError, match=rf"in.jsonl:3: .*{message}"):
        read(tmp_path, "\n".join([*LINES, ""]).encode() + line)


def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path):
    def failing():
        yield marked("new")
        raise InputError("broken")

    (tmp_path / "out").write_text("old")
    with pytest.raises(InputError):
        jsonl.write(tmp_path / "out", failing())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "old")]


def test_a_misspelt_option_lists_the_real_ones(tmp_path):
    with pytest.raises(ConfigError, match=r"options are: .*language"):
        read_corpus("conll", [tmp_path], {"langauge": "nl"})


@pytest.mark.parametrize("empty", ["null", "NaN", '""'])
def test_an_empty_cell_of_a_table_names_no_chain_or_language(tmp_path, empty):
    line = LINES[0].replace('"2"', f'"2", "cluster": {empty}').replace("{", '{"language": @, ', 1)
    assert json.loads(read(tmp_path, line.replace("@", empty))[0].to_json()) == ONE


def test_chain_names_that_restart_in_each_document_can_be_kept_apart(tmp_path):
    jsonl.write(tmp_path / "a.jsonl", [marked("<fire|1> <fire|1> <rain>", name) for name in "ab"])
    documents = read_corpus("jsonl", [tmp_path], {"global_chains": "false"})
    assert [[m.cluster for m in document.mentions] for document in documents] == [
        ["a#1", "a#1", None],
        ["b#1", "b#1", None],
    ]
