"""`evcoref resolve` on a folder of articles."""

import json
import re
import shutil
import subprocess
import weakref
from pathlib import Path

import pytest

from evcoref import Resolver
from evcoref.corpora import WRITERS, write_corpus
from tests.builders.documents import marked
from tests.builders.mixed_articles import CAUSES, GOOD, MIXED
from tests.cli.running import command, evcoref, records

TEXT = "🔥 Zoë's café: the fire spread.\r\nThe fire killed two."
LINE = json.dumps({"id": "b", "text": TEXT})


@pytest.fixture
def resolve(bundle, tmp_path, monkeypatch):
    """In a folder that holds `news/`, with one text file and one JSONL file."""
    monkeypatch.chdir(tmp_path)
    Path("news/in depth").mkdir(parents=True)
    Path("news/in depth/a.txt").write_bytes(TEXT.encode("utf-8-sig"))
    Path("news/z.jsonl").write_text(LINE)
    return lambda *arguments, **how: evcoref("resolve", "--model", bundle, *arguments, **how)


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize(("threshold", "chains"), [(0, 1), (1, 3)])
def test_the_threshold_runs_from_linking_everything_to_linking_nothing(resolve, threshold, chains):
    given = marked("The <fire> spread. Police <arrested> a man. The <fire> is out.").to_json()
    [found] = records(resolve("-", "--threshold", threshold, input=given).stdout_bytes)
    assert len({mention["cluster"] for mention in found["mentions"]}) == chains


@pytest.mark.parametrize(("threshold", "message"), [(80, "0<=x<=1"), ("nan", "from 0 to 1")])
def test_a_threshold_out_of_range_is_refused_and_nothing_is_written(resolve, threshold, message):
    done = resolve("news", "--threshold", threshold, "--out", "out.jsonl", code=None)
    assert done.exit_code and message in done.stderr
    assert not Path("out.jsonl").exists()


def test_a_folder_gives_its_text_and_jsonl_once_and_in_silence(resolve, bundle):
    for litter in (".DS_Store", "Thumbs.db", "~$a.txt"):
        Path("news", litter).write_bytes(b"\0")
    done = resolve("news", "news/z.jsonl")
    first, second = records(done.stdout_bytes)
    assert (first["id"], first["text"]) == ("news/in depth/a.txt", TEXT)
    assert second == json.loads(Resolver.load(bundle).resolve(json.loads(LINE))[0].to_json())
    assert done.stderr == ""


def test_skipped_files_and_linked_folders_are_named(resolve):
    for name in "abc":
        Path(f"news/{name}.pdf").write_text("%PDF")
    Path("news/Older").symlink_to(".")
    done = resolve("news")
    assert "news: skipped 'Older', 'a.pdf', 'b.pdf' and 1 more" in done.stderr
    assert len(records(done.stdout_bytes)) == 2


def test_a_table_is_read_by_the_users_own_columns(resolve):
    Path("all.csv").write_text("key,body\n7,Fire\n8,Flood\n")
    done = resolve("all.csv", "--field", "text=body", "--field", "id=key")
    found = [(d["id"], d["text"], d["body"], d["language"]) for d in records(done.stdout_bytes)]
    assert found == [("7", "Fire", "Fire", "en"), ("8", "Flood", "Flood", "en")]


@pytest.mark.parametrize("scope", ["document", "collection"])
@pytest.mark.parametrize("source", ["in.jsonl", "-"])
def test_a_run_finishes_and_names_each_article_that_it_sets_aside(resolve, scope, source):
    Path("in.jsonl").write_text(MIXED)
    done = resolve(source, "--scope", scope, "--out", "out.jsonl", input=MIXED, code=1)
    assert Path("out.jsonl").read_bytes() == resolve("-", "--scope", scope, input=GOOD).stdout_bytes
    *named, summary = done.stderr.splitlines()
    assert len(named) == len(CAUSES) and all(cause in done.stderr for cause in CAUSES)
    assert "5 article(s) or file(s) were set aside" in summary and "other 2 " in summary


def test_an_unreadable_file_does_not_stop_its_folder(resolve):
    Path("news/y.txt").write_bytes("Fire".encode("utf-16-le"))
    done = resolve("news", code=1)
    assert "Set aside: news/y.txt:1: holds NUL" in done.stderr
    assert len(records(done.stdout_bytes)) == 2


def test_a_result_is_accepted_as_input(resolve):
    scraped = "<p>A bomb ex&shy;ploded. The <b>ﬁre</b> KILLED TWO OF THE MEN.</p>"
    once = resolve("-", input=scraped).stdout_bytes
    assert records(once)[0]["mentions"]
    again = resolve("-", input=once)
    assert (again.stdout_bytes, again.stderr) == (once, "")


@pytest.mark.parametrize(
    ("given", "found"),
    [
        (TEXT, {"stdin": TEXT}),
        ("\n[Update]\nFire", {"stdin": "\n[Update]\nFire"}),
        (f"\ufeff\r\n{LINE}", {"b": TEXT}),
        (json.dumps([json.loads(LINE)], indent=2), {"b": TEXT}),
        ("[]\n", {}),
    ],
)
def test_standard_input_is_text_or_json(resolve, given, found):
    documents = records(resolve("-", input=given.encode()).stdout_bytes)
    assert {document["id"]: document["text"] for document in documents} == found


def test_a_pipe_is_answered_line_by_line(bundle):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command("resolve", "-", "--model", bundle), **pipes) as process:
        for name in "ab":
            process.stdin.write(json.dumps({"id": name, "text": TEXT}).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["id"] == name
    assert process.returncode == 0


@pytest.mark.parametrize("name", WRITERS)
def test_in_document_scope_no_writer_gathers_the_documents_or_their_events(name):
    alive, read, first_output = weakref.WeakValueDictionary(), [], None

    def documents():
        for n in range(9):
            alive[n] = document = marked(f"A <fire|{n}>. The <fire|{n}>.", f"d{n}")
            assert len(alive) <= 3
            read.append(n)
            yield document

    for text in write_corpus(name, documents(), scope="document"):
        first_output = first_output or ("d0" in text and len(read))
    # CoNLL's documents wait on disk. A story can gain an article until the last has been read.
    assert first_output == (9 if name in ("conll", "stories", "stories-csv") else 1)


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["--out", "x.CSV"], '\ufeff"document","mention"'),
        (["--out", "x.csv", "--to", "events-csv", "--separator", ";"], '\ufeff"event";"trigger"'),
        (["--out", "x.conll"], "#begin document"),
        (["--out", "new/x"], '{"id":'),
    ],
)
def test_the_name_of_the_output_chooses_its_format(resolve, arguments, start):
    assert resolve("news", *arguments).output == ""
    assert Path(arguments[1]).read_bytes().decode().startswith(start)


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("x.html", "evcoref show resolved.jsonl --out x.html"),
        ("x.xlsx", "writes no .xlsx files"),
        ("other.txt", "other.txt is both input and output"),
        ("link", "other.txt is both input and output"),
        ("news/z.jsonl", "lies in an input folder"),
        ("news/gold.jsonl", "lies in an input folder"),
        ("news/in depth/a.txt", "lies in an input folder"),
        ("news/chains.txt", "lies in an input folder"),
    ],
)
def test_an_output_that_would_mislead_or_destroy_an_input_is_refused(resolve, out, message):
    Path("other.txt").write_text("Fire")
    Path("link").symlink_to("other.txt")
    if "gold" in out:
        Path(out).write_text(marked("<Fire|mine>", "other.txt", representative="x").to_json())
    before = contents()
    assert message in resolve("news", "other.txt", "--out", out, code=2).stderr
    assert contents() == before


def test_the_model_is_not_written_to(bundle, tmp_path):
    model = shutil.copytree(bundle, tmp_path / "model")
    done = evcoref("resolve", "-", "--model", model, "--out", model / "manifest.json", code=2)
    assert "lies in the model folder" in done.stderr


@pytest.mark.parametrize("to", ["jsonl", "events", "stories"])
def test_an_output_in_the_input_folder_is_not_read_on_the_second_run(resolve, to):
    expected = resolve("news", "--to", to).stdout_bytes
    for _ in range(2):
        resolve("news", "--to", to, "--out", "news/out.jsonl")
        assert Path("news/out.jsonl").read_bytes() == expected != b""


def test_stories_are_linked_across_articles_by_default(resolve):
    linked = resolve("news", "--to", "stories", "--scope", "collection").stdout
    assert resolve("news", "--to", "stories").stdout == linked
    refused = resolve("news", "--to", "stories", "--scope", "document", code=2)
    assert "Leave out --scope" in refused.stderr


def test_output_that_the_shell_sends_into_the_input_folder_is_not_read(resolve, bundle):
    expected = resolve("news").stdout_bytes
    with Path("news/zz.jsonl").open("wb") as out:
        subprocess.run(command("resolve", "news", "--model", bundle), stdout=out, check=True)
    assert Path("news/zz.jsonl").read_bytes() == expected


def test_a_run_with_no_good_article_leaves_the_earlier_output_whole(resolve):
    Path("out.jsonl").write_text("earlier")
    before = contents()
    done = resolve("-", "--out", "out.jsonl", input='{"id": 1', code=1)
    assert re.fullmatch(r"Error: stdin:1: not valid JSON.*\n", done.stderr)
    assert contents() == before


def test_a_private_output_stays_private(resolve):
    Path("out.jsonl").touch(0o600)
    resolve("news", "--out", "out.jsonl")
    assert Path("out.jsonl").stat().st_mode & 0o777 == 0o600
