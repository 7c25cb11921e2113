"""The input that trips coreference tools up, through the library, the command and gRPC."""

import json
import os
import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest

from benchmarks.written_forms import WRITTEN_FORMS
from evcoref import Resolver
from evcoref.corpora import SAMPLE, read_corpus
from evcoref.errors import BundleError, InputError
from tests.builders.documents import span_of
from tests.cli.running import command, evcoref, records

SCOPES = ["document", "collection"]
# The tiny model knows only the articles that it was trained on.
KNOWN = [d for d in read_corpus("markup", [SAMPLE]) if (d.split, d.language) == ("train", "en")][:4]
ODD = {
    "emoji": "🔥 Zoë's café burned. The fire spread.",
    "accents": unicodedata.normalize("NFD", "Zoë's café attacké burned. The fire spread."),
    "chinese": "仓库发生火灾。火势蔓延。",
    "special tokens": "He quit. <mask> </s> [SEP] He left.",
    "script": "<script>alert(1)</script> =SUM(A1) exploded.",
}
FIRE = {"id": "1", "text": "A 🔥 fire spread.", "mentions": [{"id": "2", "start": 4, "end": 8}]}


def plain(*texts):
    return [{"id": str(n), "text": text, "language": "en"} for n, text in enumerate(texts)]


def chains(document):
    """The triggers as `text` has them, each with the number of its chain."""
    text, numbers = document["text"], {}
    return [
        (text[m["start"] : m["end"]].split(), numbers.setdefault(m["cluster"], len(numbers)))
        for m in document["mentions"]
    ]


@pytest.mark.parametrize("scope", SCOPES)
def test_empty_and_eventless_texts_come_back(resolve, scope):
    texts = ["", " ", "\r\n\ufeff", "Fire", "The sky is blue."]
    found = resolve([*plain(*texts), {"id": "none", "text": "Fire", "mentions": []}], scope)
    assert [document["text"] for document in found] == [*texts, "Fire"]
    assert [found[n]["mentions"] for n in (0, 1, 2, -1)] == [[]] * 4
    assert [words for words, _ in chains(found[3])] in ([], [["Fire"]])
    assert resolve([], scope) == []


@pytest.mark.parametrize("odd", ODD.values(), ids=ODD)
def test_spans_are_the_triggers_in_the_text_as_given(resolve, odd):
    texts = [f"{odd}\n\n{document.text}" for document in KNOWN]
    found = resolve(plain(*texts))
    assert [document["text"] for document in found] == texts
    spans = set()
    for n, (text, document) in enumerate(zip(texts, found, strict=True)):
        for m in document["mentions"]:
            assert m["trigger"] == " ".join(
                text[p["start"] : p["end"]] for p in m.get("pieces", [m])
            )
            assert not any(map(unicodedata.combining, text[m["start"]] + text[m["end"] :][:1]))
            spans.add((n, m["start"] - len(odd) - 2, m["end"] - len(odd) - 2))
    gold = {(n, m.start, m.end) for n, document in enumerate(KNOWN) for m in document.mentions}
    assert len(gold & spans) > len(gold) / 2


@pytest.mark.parametrize(
    ("usual", "other"), [("\n", "\r\n"), (" the ", "\u00a0the\u00a0")], ids=["CRLF", "no-break"]
)
def test_other_blanks_move_the_spans_and_change_nothing_else(resolve, usual, other):
    text = KNOWN[0].text
    clean, saved = resolve(plain(text, text.replace(usual, other)))
    assert saved["text"] == text.replace(usual, other) != text
    assert chains(saved) == chains(clean) != []


def test_a_scraped_page_gives_the_events_of_its_plain_text(resolve):
    text = page = KNOWN[0].text
    for form in ("byline and footer", "soft hyphens", "HTML tags"):
        page = WRITTEN_FORMS[form](page)

    def events(document):
        return [
            (re.sub("\xad|<.*?>", "", mention["trigger"]), mention["cluster"].split("#")[1])
            for mention in document["mentions"]
        ]

    clean, scraped = resolve(plain(text, page))
    assert events(scraped) == events(clean) != []
    assert (scraped["text"], scraped["language"]) == (page, "en")


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (ODD["special tokens"], ["quit", "<mask>", "</s>", "[SEP]", "left"]),
        (ODD["emoji"], ["🔥", "Zoë", "burned", "fire"]),
        (ODD["chinese"], ["火灾", "蔓延"]),
        ("Dr. J. Smith resigned from the U.S. Senate", ["Dr. J. Smith resigned", "U.S. Senate"]),
        ("He resigned. She quit.", ["resigned. She quit", "sign", " "]),
        ("They shot and killed him.", ["killed", "shot and killed", "shot", "shot"]),
    ],
    ids=["special", "emoji", "chinese", "abbreviations", "across borders", "unordered and nested"],
)
def test_given_mentions_come_back_under_their_ids(resolve, scope, text, phrases):
    mentions = [{"id": f"x{n}", **span_of(text, phrase)} for n, phrase in enumerate(phrases)]
    [found] = resolve([plain(text)[0] | {"mentions": mentions}], scope)
    assert [{k: m[k] for k in ("id", "start", "end")} for m in found["mentions"]] == mentions
    assert [mention["trigger"] for mention in found["mentions"]] == phrases
    assert all(mention["cluster"] for mention in found["mentions"])


def test_numeric_ids_and_nulls_change_nothing_and_extra_fields_come_back(resolve):
    [clean] = resolve([FIRE])
    extra = {"source": {"<script>": None, "pages": [1, 2.5]}, "note": None}
    mention = {"id": 2, "start": 4, "end": 8, "cluster": None, "arguments": None, **extra}
    odd = FIRE | {"id": 1, "language": None, "sentences": None, "mentions": [mention], **extra}
    assert resolve([odd]) == [clean | extra | {"mentions": [clean["mentions"][0] | extra]}]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (FIRE, "id '1' was already used"),
        (FIRE | {"id": "b", "text": "Fire"}, "mention '2' spans 4-8, which is empty or outside"),
    ],
)
def test_a_bad_document_is_named_with_its_place_and_cause(resolve, second, cause):
    with pytest.raises(InputError, match=rf"(in\.jsonl:2|documents\[1\]): .*{cause}"):
        resolve([FIRE, second])


def test_a_missing_text_is_named_and_the_command_says_how_to_name_another_field(resolve):
    by_command = r"in\.jsonl:2: there is no `text`, only: id, body\. .*`--field text=NAME`"
    by_others = r"documents\[1\]: .*text: Field required"
    with pytest.raises(InputError, match=f"{by_command}|{by_others}"):
        resolve([FIRE, {"id": "b", "body": "Fire"}])


@pytest.fixture(params=["--model", "--server"])
def backend(request, bundle):
    local = request.param == "--model"
    return request.param, bundle if local else request.getfixturevalue("address")


def test_jsonl_as_people_save_it_gives_what_the_clean_file_does(backend, tmp_path):
    documents = [FIRE, FIRE | {"id": "b"}]
    lines = [json.dumps(document, ensure_ascii=False) for document in documents]
    found = []
    for text in (
        "\n".join(lines),
        "\ufeff" + "\r\n\r\n".join(lines),
        json.dumps(documents, indent=1),
    ):
        (tmp_path / "a.jsonl").write_bytes(text.encode())
        found.append(records(evcoref("resolve", tmp_path, *backend).stdout_bytes))
    assert found[0] == found[1] == found[2]
    assert [document["mentions"][0]["trigger"] for document in found[0]] == ["fire", "fire"]


@pytest.mark.parametrize(
    ("line", "cause"), [(b'{"id": "b", "te', "not valid JSON"), (b"\x89PNG\x1a", "not UTF-8 text")]
)
def test_a_broken_line_is_named_and_only_the_good_ones_are_written(backend, tmp_path, line, cause):
    file, good = tmp_path / "a.jsonl", json.dumps(FIRE).encode()
    file.write_bytes(good)
    clean = evcoref("resolve", tmp_path, *backend)
    file.write_bytes(good + b"\n\n" + line)
    done = evcoref("resolve", tmp_path, *backend, code=1)
    assert done.stdout_bytes == clean.stdout_bytes != b""
    named, summary = done.stderr.splitlines()
    assert re.search(rf"Set aside: .*a\.jsonl:3: {cause}", named)
    assert re.fullmatch(r"Error: 1 article.* set aside.* other 1 article.* written\.", summary)

    file.write_bytes(b"\n\n" + line)
    alone = evcoref("resolve", tmp_path, *backend, code=1)
    assert re.fullmatch(rf"Error: .*a\.jsonl:3: {cause}.*\n", alone.output)


def test_non_ascii_text_and_paths_with_spaces_work_in_the_c_locale(backend, tmp_path):
    option, value = backend
    if option == "--model":
        value = shutil.copytree(value, tmp_path / "mijn modèl")
    (tmp_path / "Zoë's news").mkdir()
    (tmp_path / "Zoë's news/café 1.txt").write_bytes(ODD["emoji"].encode())
    arguments = command("resolve", "Zoë's news", option, value, "--out", "één 2.jsonl")
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run(arguments, cwd=tmp_path, env=bare, check=True)
    [found] = records((tmp_path / "één 2.jsonl").read_bytes())
    assert (found["id"], found["text"]) == ("Zoë's news/café 1.txt", ODD["emoji"])


@pytest.mark.parametrize("way", ["--model", "--server"])
def test_offsets_in_utf_16_get_one_warning(way, bundle, address, tmp_path):
    article = {"text": "🚢🚢 It sank today", "mentions": [{"id": "m", "start": 8, "end": 12}]}
    lines = (json.dumps(article | {"id": name}) for name in "ab")
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    done = evcoref("resolve", tmp_path / "in.jsonl", way, bundle if way == "--model" else address)
    assert done.stderr.count("cut a word") == 1 and "UTF-16" in done.stderr


def test_a_script_or_a_formula_stays_text_in_a_spreadsheet(backend):
    text = ODD["script"]
    given = {"id": "<script>", "text": text, "mentions": [{"id": 1, **span_of(text, "=SUM(A1)")}]}
    done = evcoref("resolve", "-", *backend, "--to", "csv", input=json.dumps(given))
    row = done.stdout_bytes.decode().splitlines()[1]
    assert row.startswith('"<script>","1","<script>#e1","<script>alert(1)</script>","\'=SUM(A1)"')


def remove_graphs(folder):
    for file in folder.rglob("*.onnx"):
        file.unlink()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no such model folder. Name the folder that"),
        (remove_graphs, r"partial: .*\.onnx is missing. Copy it again"),
        (lambda folder: (folder / "manifest.json").write_text('{"format": 999}'), "999.*Upgrade"),
    ],
    ids=["missing", "partial", "newer"],
)
def test_a_bad_model_folder_says_which_and_what_to_do(bundle, tmp_path, damage, message):
    damage(model := shutil.copytree(bundle, tmp_path / "model"))
    with pytest.raises(BundleError, match=message):
        Resolver.load(model)
    for arguments in (["resolve", "-"], ["serve", "--grpc-port", "0"]):
        assert re.search(message, evcoref(*arguments, "--model", model, code=3).stderr)


class Table:
    columns = ["id", "text"]

    def __iter__(self):
        return iter(self.columns)


@pytest.mark.parametrize("given", [Path("a.txt"), b"Fire", None, Table()])
def test_the_library_takes_no_path_or_table_for_texts(bundle, given):
    with pytest.raises(InputError, match="expected texts or documents"):
        Resolver.load(bundle).resolve(given)
