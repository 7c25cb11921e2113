import json

import pytest

from evcoref.corpora import SAMPLE, jsonl, read_corpus
from tests.builders.documents import marked
from tests.cli.running import evcoref, records

FIRE = marked("A <fire|e>. The <blaze|e>.", "a").to_json()


def test_convert_writes_what_score_and_the_reader_take(tmp_path):
    file = tmp_path / "sample.jsonl"
    file.write_bytes(evcoref("convert", "--format", "markup", SAMPLE).stdout_bytes)
    assert list(jsonl.read([file])) == list(read_corpus("markup", [SAMPLE]))
    done = evcoref("score", file, "-", "--json", input=file.read_bytes())
    assert json.loads(done.stdout)["conll"] == 100


def test_chains_are_listed_for_people_without_control_characters():
    mentions = [{"id": n, "start": n, "end": n + 4, "cluster": "e", "type": "fire"} for n in (0, 7)]
    given = json.dumps({"id": "a", "text": "Fire\x1b\n fire", "mentions": mentions})
    done = evcoref("convert", "--format", "jsonl", "-", "--to", "chains", input=given)
    assert done.stdout == "e  fire\n    a: ...[Fire]  fire...\n    a: ...Fire  [fire]...\n"


def test_events_are_written_one_a_line_across_documents():
    given = f"{FIRE}\n{marked('<Rain> on the <fire|e>', 'b').to_json()}"
    done = evcoref("convert", "--format", "jsonl", "-", "--to", "events", input=given)
    assert [(e["cluster"], e["documents"], len(e["mentions"])) for e in records(done.stdout)] == [
        ("e", ["a", "b"], 3),
        ("b#m1", ["b"], 1),
    ]


@pytest.mark.parametrize(
    ("path", "out"), [("a.jsonl", "a.jsonl"), (".", "a.jsonl"), (".", "b.json")]
)
def test_the_corpus_is_not_written_to(tmp_path, path, out):
    (tmp_path / "a.jsonl").write_text(FIRE)
    evcoref("convert", "--format", "jsonl", tmp_path / path, "--out", tmp_path / out, code=2)
    assert [file.read_text() for file in tmp_path.iterdir()] == [FIRE]


def test_jsonl_may_lie_beside_a_corpus_of_another_format(tmp_path):
    (tmp_path / "a.conll").write_text("Fire (1)\n")
    for _ in range(2):
        evcoref("convert", "--format", "conll", tmp_path, "--out", tmp_path / "all.jsonl")
        assert [d.text for d in jsonl.read([tmp_path])] == ["Fire"]
