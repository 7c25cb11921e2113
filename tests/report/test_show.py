"""`evcoref show`, and its comparison with a gold file."""

import json
import re
import subprocess
import sys

import pytest

from evcoref import show
from evcoref.corpora import jsonl
from evcoref.errors import InputError
from evcoref.report.gold import Comparison
from tests.builders.documents import marked
from tests.cli.running import evcoref

GOLD = [marked("A <fire|f> and a <blaze|f>.", "a"), marked("Zoë saw the <fire|f>.", "b")]
APART = [marked("A <fire|1> and a <blaze|1>.", "a"), marked("Zoë saw the <fire|2>.", "b")]


def data_of(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page, re.S)[1])


def mistakes(*arguments):
    verdicts = Comparison(*arguments).verdicts
    return {place: verdict.mistakes for place, verdict in verdicts.items() if verdict.mistakes}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jsonl.write(tmp_path / "gold.jsonl", GOLD)
    jsonl.write(tmp_path / "my events.jsonl", APART)
    return tmp_path


def test_the_command_writes_the_page_and_says_what_it_holds(folder):
    done = evcoref("show", "my events.jsonl", "--out", "page.html")
    assert (done.stdout, done.stderr) == (
        "",
        "page.html: 2 articles, 2 stories, 2 events, 3 mentions\n",
    )
    page = (folder / "page.html").read_text("utf-8")
    assert "<h1>my events.jsonl</h1>" in page
    assert [article["text"] for article in data_of(page)["articles"]] == [d.text for d in APART]


def test_standard_input_as_windows_saves_it_gives_the_library_s_page(folder):
    saved = "\ufeff" + "\r\n\r\n".join(document.to_json() for document in APART)
    done = evcoref("show", "-", "--gold", "gold.jsonl", "--scope", "collection", input=saved)
    show("my events.jsonl", GOLD, scope="collection").save("page.html")
    assert done.stdout_bytes == (folder / "page.html").read_bytes()
    assert "1 missed link<" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["plain.txt"], 1, "'plain.txt' has no `mentions`"),
        (["gold.jsonl", "--gold", "plain.txt"], 1, "the same ids"),
        (["gold.jsonl", "--gold", "edited.jsonl"], 1, "'a': the response's text differs"),
        (["gold.jsonl", "--gold", "none.jsonl"], 1, "none.jsonl: no such file"),
        (["gold.jsonl", "--scope", "document"], 2, "--gold"),
        (["gold.jsonl", "--gold", "page.html"], 2, "both input and output"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_the_old_page(folder, arguments, code, message):
    for name in ("plain.txt", "page.html"):
        (folder / name).write_text("A fire.")
    jsonl.write(folder / "edited.jsonl", [marked("Another <text>.", "a")])
    assert message in evcoref("show", *arguments, "--out", "page.html", code=code).stderr
    assert (folder / "page.html").read_text() == "A fire."


def test_showing_needs_no_library_beyond_the_base_install(folder):
    script = (
        "import sys, evcoref; evcoref.show('gold.jsonl', 'gold.jsonl');"
        "assert not {'torch', 'matplotlib', 'pandas', 'yaml', 'IPython'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_links_between_documents_count_only_if_both_sides_have_some():
    assert mistakes(APART, GOLD, None) == mistakes(GOLD, APART, None) == {}
    assert mistakes(APART, GOLD, "collection") == {("b", "m1"): ["missed link"]}
    crossed = [marked("A <fire|1> and a <blaze|2>.", "a"), marked("Zoë saw the <fire|2>.", "b")]
    assert mistakes(crossed, GOLD, None) == {("a", "m1"): ["missed link"]}
    assert mistakes(crossed, GOLD, "document") == {("a", "m2"): ["missed link"]}
    with pytest.raises(InputError, match="unknown scope"):
        show(APART, GOLD, scope="corpus")


def test_the_smaller_part_of_a_chain_is_the_wrong_one():
    gold, response = marked("<a|x> <b|y> <c|y> <d|x>"), marked("<a|1> <b|1> <c|1> <d|2>")
    assert mistakes([response], [gold], None) == {
        ("d", "m1"): ["wrong link"],
        ("d", "m4"): ["missed link"],
    }


def test_only_documents_on_both_sides_are_compared(caplog):
    comparison = Comparison([APART[0], marked("A <raid|1>.", "new")], GOLD, None)
    assert comparison.conll == pytest.approx(100)
    assert not any(comparison.counts.values())
    assert "lacks 1 of the 2 documents" in caplog.text


def test_chains_of_one_article_differ_in_colour_however_many_others_there_are():
    many = [marked(f"<b|{n}> <c|{n}>", str(n)) for n in range(1, 10)]
    data = data_of(
        show([marked("<a|x> <b|x> <c|x>", "0"), *many, marked("<a|x> <b|y> <c|y>")]).html
    )
    colours = {event["cluster"]: event["colour"] for event in data["events"]}
    assert colours["x"] != colours["y"]


def test_a_notebook_s_plain_text_for_a_page_is_one_short_line():
    assert repr(show(GOLD)) == "Page(summary='2 articles, 1 story, 1 event, 3 mentions')"
