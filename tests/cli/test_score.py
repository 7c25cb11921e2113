import csv
import json

import pytest
from click.testing import CliRunner

from evcoref.cli.score import score
from evcoref.errors import InputError


def invoke(*arguments):
    result = CliRunner().invoke(score, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def run(tmp_path):
    def run(key, response, *options):
        for name, text in (("gold.key", key), ("out.response", response)):
            (tmp_path / name).write_bytes(text.encode())
        output = invoke(tmp_path / "gold.key", tmp_path / "out.response", *options)
        return json.loads(output) if "--json" in options else output

    return run


def jsonl(*documents, width=1):
    """Each document is a string with one mention a letter, which names its chain."""
    return "".join(
        json.dumps(
            {
                "id": f"d{d}",
                "text": "w w w w",
                "mentions": [
                    {"id": f"m{n}", "start": 2 * n, "end": 2 * n + width, "cluster": chain}
                    for n, chain in enumerate(chains)
                ],
            }
        )
        + "\n"
        for d, chains in enumerate(documents)
    )


def conll(*documents, word="w"):
    return "".join(
        f"#begin document (d{d}); part 000\n"
        + "".join(f"d{d} 0 {n} {word} {label}\n" for n, label in enumerate(labels.split()))
        + "#end document\n"
        for d, labels in enumerate(documents)
    )


def test_json_has_exactly_the_documented_keys(run):
    perfect = {"recall": 100, "precision": 100, "f1": 100}
    metrics = dict.fromkeys(["muc", "bcub", "ceafm", "ceafe", "blanc", "lea"], perfect)
    assert run(jsonl("aab"), jsonl("xxy"), "--json") == metrics | {"conll": 100, "avg": 100}


def test_the_table_states_its_settings_and_scores(run):
    lines = run(jsonl("aaa"), jsonl("xx")).splitlines()
    assert lines[0] == "Scope: collection. Singletons counted. Mentions matched by span."
    rows = [line.split() for line in lines]
    assert ["Triggers", "66.67", "100.00", "80.00"] in rows
    assert ["MUC", "50.00", "100.00", "66.67"] in rows
    assert ["CoNLL", f"{(200 / 3 + 800 / 13 + 80) / 3:.2f}"] in rows


def test_jsonl_chains_span_documents_unless_the_scope_says_not(run):
    files = jsonl("aa", "aa"), jsonl("xx", "yy")
    assert run(*files, "--json")["muc"]["recall"] == pytest.approx(200 / 3)
    assert run(*files, "--json", "--scope", "document")["muc"]["recall"] == 100


def test_conll_chains_stay_in_their_document_unless_the_scope_says_not(run):
    files = conll("(1) (1)", "(1) (1)"), conll("(1) (1)", "(2) (2)")
    assert run(*files, "--json")["avg"] == 100
    assert run(*files, "--json", "--scope", "collection")["muc"]["recall"] == pytest.approx(200 / 3)


def test_singletons_can_be_left_out(run):
    files = jsonl("aabc"), jsonl("xx")
    assert run(*files, "--json")["bcub"]["recall"] == 50
    assert run(*files, "--json", "--no-singletons")["bcub"]["recall"] == 100


def test_matching_by_start_forgives_another_end(run):
    files = jsonl("aab"), jsonl("xxy", width=2)
    assert run(*files, "--json")["conll"] == 0
    assert run(*files, "--json", "--match", "start")["conll"] == 100


def test_conll_files_align_by_token_position_alone(run):
    key, response = conll("(1 _ 1 1) (1)"), conll("(5 - - 5) (5)", word="other")
    assert run(key, response, "--json")["conll"] == 100


def test_conll_files_without_headers_are_the_same_document(run):
    assert run("a (1)\nb (1)", "a (2)\nb (2)", "--json")["conll"] == 100


def test_a_repeated_response_mention_stays_in_its_earliest_chain(run, caplog):
    assert run(conll("(1) (1)"), conll("(1) (2)|(1)"), "--json")["conll"] == 100
    assert "out.response:1: left out 1 repeated mention" in caplog.text


def test_a_conll_span_that_the_key_has_twice_can_be_found_twice(run):
    key, response = conll("(9) (1)|(2) (1) (2)"), conll("- (1)|(2) (1) (2)")
    assert run(key, response, "--json")["muc"]["f1"] == 100


def test_a_conll_key_scores_jsonl_resolved_from_it(run):
    response = "\ufeff\r\n" + jsonl("xxy").replace("\n", "\r\n")
    assert run(conll("(1) (1) (2) -"), response, "--json")["conll"] == 100


def test_an_empty_response_misses_everything_with_a_warning(run, caplog):
    assert run(jsonl("aa"), "", "--json")["conll"] == 0
    assert "lacks 1 of the key's 1 documents" in caplog.text


@pytest.mark.parametrize(
    ("key", "response", "message"),
    [
        (jsonl(""), jsonl("aa"), "gold.key: the key has no mentions"),
        (jsonl("a"), jsonl("a", "a"), "out.response: document 'd1' is in the response but not"),
        (conll("(1)"), conll("(1)", "(1)"), "out.response: document 'd1' is in the response but"),
        (conll("(1) -"), conll("(1)"), "out.response:1: document 'd0' has 1 tokens, and 2 in"),
        (jsonl("a"), jsonl("a") + "{oops", "out.response:2: not valid JSON"),
        ("Just some prose.", jsonl("a"), "gold.key:1: 'prose.' is not a CoNLL coreference label"),
    ],
)
def test_files_that_cannot_be_compared_are_named_with_the_cause(run, key, response, message):
    with pytest.raises(InputError, match=message):
        run(key, response)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.key: No such file"):
        invoke(tmp_path / "absent.key", tmp_path / "absent.response")


def test_every_case_of_the_reference_scorer_agrees(reference_data):
    folder = reference_data / "formats/conll-scorer"
    rows = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert {row["response"] for row in rows} == {file.name for file in folder.glob("*.response")}
    assert rows
    for row in rows:
        scores = json.loads(invoke(folder / row["key"], folder / row["response"], "--json"))
        expected = {name: float(row[name]) for name in ("recall", "precision", "f1")}
        assert scores[row["metric"]] == pytest.approx(expected, abs=0.02), row
