import json
import os
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner

from evcoref import Resolver
from evcoref.cli import main
from evcoref.corpora import SAMPLE, jsonl
from tests.builders.documents import chains_of
from tests.builders.models import sample_documents
from tests.builders.params import shrunk

TEXT = "🔥 Zoë's café: the fire spread.\r\nThe fire killed two."


def evcoref(*arguments, code=0, input=None):
    done = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


def documents(done):
    return [json.loads(line) for line in done.stdout_bytes.splitlines()]


def test_resolve_reads_a_folder_of_text_and_jsonl(bundle, tmp_path):
    (tmp_path / "in depth").mkdir()
    (tmp_path / "in depth/a.txt").write_bytes(TEXT.encode("utf-8-sig"))
    (tmp_path / "z.jsonl").write_text(json.dumps({"id": "b", "text": TEXT}))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    first, second = documents(evcoref("resolve", tmp_path, "--model", bundle))
    assert (first["id"], second["id"]) == (f"{tmp_path}/in depth/a.txt", "b")
    assert first["text"] == TEXT
    assert second == json.loads(
        Resolver.load(bundle).resolve({"id": "b", "text": TEXT})[0].to_json()
    )


@pytest.mark.parametrize(
    ("given", "id"), [(TEXT, "stdin"), (json.dumps({"id": "a", "text": TEXT}), "a")]
)
def test_standard_input_is_text_or_jsonl(bundle, given, id):
    [found] = documents(evcoref("resolve", "-", "--model", bundle, input=given.encode()))
    assert (found["id"], found["text"]) == (id, TEXT)


def test_non_ascii_text_and_paths_work_in_the_c_locale(bundle, tmp_path):
    (tmp_path / "café.txt").write_bytes(TEXT.encode())
    command = [sys.executable, "-m", "evcoref", "resolve", "café.txt", "--model", bundle]
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    found = json.loads(subprocess.check_output(command, cwd=tmp_path, env=plain))
    assert (found["id"], found["text"]) == ("café.txt", TEXT)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"id": "a", "text": "Fire"}\n{"id": "b"', "a.jsonl:2: not valid JSON"),
        ("a.txt", "Fire".encode("utf-16"), "a.txt:1: not UTF-8"),
        ("a.txt", "Fire".encode("utf-16-le"), "a.txt:1: holds NUL bytes"),
    ],
)
def test_a_bad_file_gets_one_message_and_leaves_the_output(
    bundle, tmp_path, name, content, message
):
    (tmp_path / name).write_bytes(content)
    out = tmp_path / "out"
    out.write_text("earlier")
    done = evcoref("resolve", tmp_path / name, "--model", bundle, "--out", out, code=1)
    assert message in done.stderr and len(done.stderr.splitlines()) == 1
    assert out.read_text() == "earlier"


def test_resolve_needs_a_model_or_a_server():
    assert "either --model" in evcoref("resolve", "-", code=2).stderr


def test_convert_writes_what_score_and_the_reader_take(tmp_path):
    file = tmp_path / "sample.jsonl"
    file.write_bytes(evcoref("convert", "--format", "markup", SAMPLE).stdout_bytes)
    assert tuple(jsonl.read([file])) == sample_documents()
    assert json.loads(evcoref("score", file, file, "--json").stdout)["conll"] == 100


def test_chains_are_listed_for_people_without_control_characters(tmp_path):
    mentions = [{"id": n, "start": n, "end": n + 4, "cluster": "e", "type": "fire"} for n in (0, 7)]
    given = {"id": "a", "text": "Fire\x1b\n fire", "mentions": mentions}
    (tmp_path / "a.jsonl").write_text(json.dumps(given))
    done = evcoref("convert", "--format", "jsonl", tmp_path, "--to", "chains")
    assert done.stdout == "e  fire\n    a: ...[Fire]  fire...\n    a: ...Fire  [fire]...\n"


def test_train_makes_a_bundle_from_a_users_jsonl_without_splits(tiny_model, tmp_path):
    corpus, params, out = tmp_path / "mine.jsonl", tmp_path / "params.yaml", tmp_path / "model"
    jsonl.write(corpus, (document.replace(split=None) for document in sample_documents()))
    params.write_text(
        yaml.safe_dump(shrunk({"encoder": {}, "judge": None}, tiny_model("bert"), None))
    )
    evcoref("train", "--out", out, "--corpus", corpus, "--params", params)
    assert len(chains_of(Resolver.load(out).resolve(sample_documents()[:3], "collection"))) > 1
    assert set(tmp_path.iterdir()) == {corpus, params, out}


def test_train_does_not_replace_a_folder_of_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "not just a bundle" in evcoref("train", "--out", tmp_path, code=1).stderr


def test_help_loads_no_model_library():
    code = "import sys, evcoref.cli; assert not {'numpy', 'pydantic', 'torch'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
