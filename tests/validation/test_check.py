import html
import re
import tempfile
from pathlib import Path

import mistune
import pytest

from evcoref.config import ValidateParams
from evcoref.corpora import SAMPLE, read_corpus
from evcoref.errors import InputError
from evcoref.schema.document import Document
from evcoref.validation.check import check_corpus
from tests.builders.ldc import write_releases

SPLITS = ["train"] * 8 + ["dev"] * 2 + ["test"] * 2
TEXT = "A bomb exploded. The blast killed two. Café "
DEFAULTS = ValidateParams()


def article(name, split, clusters=None):
    """Three mentions, of which the first two corefer unless `clusters` says otherwise."""
    triggers = [("exploded", 7), ("blast", 21), ("killed", 27)]
    clusters = clusters or [f"{name}/bomb", f"{name}/bomb", None]
    mentions = [
        {"id": f"m{n}", "start": at, "end": at + len(word), "trigger": word, "cluster": cluster}
        for n, ((word, at), cluster) in enumerate(zip(triggers, clusters, strict=True), 1)
    ]
    return {"id": name, "text": TEXT + name, "split": split, "mentions": mentions}


def spans(*pairs, **fields):
    return [{"start": start, "end": end, **fields} for start, end in pairs]


@pytest.fixture
def corpus():
    return [article(f"d{n}", split) for n, split in enumerate(SPLITS)]


@pytest.fixture
def check(tmp_path):
    return lambda corpus, params=DEFAULTS: check_corpus(
        [Document.model_validate(data) for data in corpus], params, tmp_path
    )


@pytest.fixture
def report(tmp_path):
    return lambda: (tmp_path / "report.md").read_text(encoding="utf-8")


@pytest.fixture
def faults(check):
    """The error's failed checks: title, without its part in brackets -> offenders."""

    def run(*arguments):
        with pytest.raises(InputError) as raised:
            check(*arguments)
        failed = re.findall(r"Failed: (.*?)(?: \(.*)?\. .*\n((?:    .*\n)+)", str(raised.value))
        return {title: [s.strip() for s in lines.splitlines()[:-1]] for title, lines in failed}

    return run


@pytest.fixture(scope="module")
def sample():
    return list(read_corpus("markup", [SAMPLE]))


def test_a_sound_corpus_is_counted_by_split(corpus, check, report):
    corpus[0]["mentions"][0]["arguments"] = spans((0, 6), (34, 37), role="participant")
    corpus[1]["mentions"][2]["cluster"] = "d0/bomb"
    corpus[8] |= {"sentences": spans((0, 16), (17, 38), (39, 46)), "annotated": spans((0, 38))}
    corpus[9] |= {"sentences": spans((0, 16), (17, 38), (39, 46))}
    small = {"documents": 2, "mentions": 6, "chains": 4, "singletons": 2, "arguments": 0}
    assert check(corpus) == {
        "train": {"documents": 8, "mentions": 24, "chains": 15, "singletons": 7, "arguments": 2},
        "dev": small | {"annotated_sentences": 5},
        "test": small,
    }
    assert report().startswith("# Corpus validation: passed\n")
    assert "| train | 8 | - | 24 | 15 | 7 | 2 |" in report()
    assert "| No chain is in two splits | passed |" in report()
    assert "(from 100 mentions) | does not apply |" in report()


def test_the_sample_passes_also_in_the_form_of_the_ldc_releases(sample, check, tmp_path):
    write_releases(tmp_path / "ldc", sample)
    releases = read_corpus("kbp", [tmp_path / "ldc"], {"dev_ids": "dev_ids.txt"})
    for counts in check(sample), check(releases):
        assert sum(split["documents"] for split in counts.values()) == len(sample)


def test_ecbplus_passes_with_its_published_counts(reference_data, check):
    counts = check(read_corpus("ecbplus", [reference_data / "corpora/ecbplus"]))
    assert [list(split.values())[:5] for split in counts.values()] == [
        [574, 1037, 3808, 1527, 1116],
        [196, 346, 1245, 409, 280],
        [206, 457, 1780, 805, 623],
    ]


def test_an_empty_corpus_fails_with_a_report(faults, report):
    assert faults([]) == {
        "Every split has documents": [
            f"split {split} has no documents." for split in ("train", "dev", "test")
        ]
    }
    assert "| Every split has documents | **failed** (3) |" in report()


def test_each_empty_split_is_reported_once_with_what_it_lacks(faults):
    corpus = [article("a", "train", [None] * 3), article("b", "dev") | {"mentions": []}]
    assert faults(corpus) == {
        "Every split has documents": ["split test has no documents."],
        "Every split has mentions": ["split dev has no mentions."],
        "Every split has chains": ["split train has no mention with a cluster."],
    }


def test_a_document_needs_a_split_and_mentions_which_may_be_none(corpus, faults):
    del corpus[1]["split"], corpus[2]["mentions"]
    corpus[3]["mentions"] = []
    assert faults(corpus) == {
        "Every document has a split": ["document 'd1'."],
        "Every document has `mentions`": ["document 'd2'."],
    }


def test_every_kind_of_span_must_lie_in_the_text(corpus, faults):
    corpus[0]["mentions"][0]["start"] = -1
    corpus[1]["mentions"][1]["arguments"] = spans((0, 46), (40, 47), role="place")
    corpus[2]["annotated"] = spans((0, 10**20))
    corpus[3]["mentions"][2]["end"] = 27
    corpus[4]["sentences"] = spans((16, 0))
    size = " in a text of 46 characters."
    assert faults(corpus) == {
        "No span starts before the text": [f"document 'd0', mention 'm1': -1-15{size}"],
        "No span ends after the text": [
            f"document 'd1', an argument of mention 'm2': 40-47{size}",
            f"document 'd2', a span in `annotated`: 0-{10**20}{size}",
        ],
        "No span is empty or reversed": [
            f"document 'd3', mention 'm3': 27-27{size}",
            f"document 'd4', a span in `sentences`: 16-0{size}",
        ],
    }


def test_a_trigger_is_compared_with_its_span_or_its_pieces(corpus, faults):
    split_trigger = {"start": 2, "pieces": spans((2, 6), (7, 15)), "trigger": "bomb exploded"}
    corpus[0]["mentions"][0] |= split_trigger
    corpus[1]["mentions"][0] |= split_trigger | {"start": 7}
    corpus[2]["mentions"][1]["end"] -= 1
    del corpus[3]["mentions"][1]["trigger"]
    assert faults(corpus) == {
        "Every trigger equals the text at its span": [
            "document 'd2', mention 'm2' at 21-25: the trigger is 'blast' but the text is 'blas'."
        ],
        "Every mention holds its pieces": ["document 'd1', mention 'm1' at 7-15."],
    }


def test_a_mention_must_overlap_an_annotated_region(corpus, faults):
    corpus[0]["annotated"] = spans((26, 38), (0, 21))
    corpus[1]["annotated"] = spans((0, 38), (2, 6))
    corpus[2]["annotated"] = []
    assert faults(corpus) == {
        "Every mention is in an annotated region": [
            "document 'd0', mention 'm2' at 21-26.",
            "document 'd2', mention 'm1' at 7-15.",
            "document 'd2', mention 'm2' at 21-26.",
            "document 'd2', mention 'm3' at 27-33.",
        ]
    }


def test_repeated_ids_are_named_at_each_use(corpus, faults):
    corpus[9]["id"] = "d0"
    corpus[2]["mentions"][2]["id"] = "m1"
    assert faults(corpus) == {
        "Document ids are unique": [
            "document 'd0', number 1 in the corpus.",
            "document 'd0', number 10 in the corpus.",
        ],
        "Mention ids are unique in their document": [
            "document 'd2', mention 'm1' at 7-15.",
            "document 'd2', mention 'm1' at 27-33.",
        ],
    }


def test_a_text_may_repeat_in_one_split_but_not_in_two_however_it_was_saved(corpus, faults):
    corpus[1]["text"] = corpus[2]["text"]
    resaved = "\ufeff" + corpus[0]["text"].replace(". ", ".\r\n").replace("é", "e\u0301") + " \n"
    corpus.append({"id": "copy", "text": resaved, "split": "test", "mentions": []})
    corpus += [{"id": s, "text": " ", "split": s, "mentions": []} for s in ("train", "dev")]
    assert faults(corpus) == {
        "No text is in two splits": [
            f"text '{TEXT}d0'. In train: document 'd0'. In test: document 'copy'."
        ]
    }


def test_a_chain_may_not_cross_splits(corpus, faults):
    corpus[10]["mentions"][2]["cluster"] = "d9/bomb"
    assert faults(corpus) == {
        "No chain is in two splits": [
            "chain 'd9/bomb'. In dev: document 'd9', mention 'm1'. "
            "In test: document 'd10', mention 'm3'."
        ]
    }


def test_chain_names_that_restart_in_each_document_are_caught_in_one_split(corpus, faults):
    corpus += [article(f"x{n}", "train", ["1", "1", None]) for n in range(12)]
    assert faults(corpus) == {
        "No chain is in over 50% of a split's documents": [
            "chain '1' is in 12 of the 20 documents in train, from document 'x0', mention 'm1' "
            "to document 'x11', mention 'm2'."
        ]
    }


def test_numbering_the_samples_dev_chains_in_each_document_links_too_many(sample, faults):
    def renumber(document):
        names = list(dict.fromkeys(m.cluster for m in document.mentions))
        mentions = [m.replace(cluster=str(names.index(m.cluster))) for m in document.mentions]
        return document.replace(mentions=tuple(mentions))

    found = faults([renumber(d) if d.split == "dev" else d for d in sample])
    assert list(found) == ["At most 98% of a split's mentions corefer"]


def test_one_chain_for_all_fails_unless_the_split_is_too_small_to_tell(faults):
    corpus = [article(f"d{n}", split, [split] * 3) for n, split in enumerate(SPLITS)]
    assert faults(corpus) == {
        "No chain has over 50% of a split's mentions": [
            "chain 'train' has 24 of the 24 mentions in train, from document 'd0', mention 'm1' "
            "to document 'd7', mention 'm3'."
        ]
    }


def test_a_split_of_singletons_fails_unless_the_parameters_allow_it(corpus, faults, check):
    corpus[10:] = [article("lone", "test", ["a", "b", "c"])]
    assert faults(corpus) == {
        "At least 5% of a split's mentions corefer": ["split test: 0 of 3 mentions (0.0%) corefer."]
    }
    assert check(corpus, ValidateParams(linked_share=(0, 1)))["test"]["singletons"] == 3


def test_the_upper_bounds_are_the_parameters(sample, faults):
    assert list(faults(sample, ValidateParams(linked_share=(0, 0.3), largest_chain_share=0))) == [
        "At most 30% of a split's mentions corefer",
        "No chain has over 0% of a split's mentions",
        "No chain is in over 0% of a split's documents",
    ]


def test_trigger_only_documents_are_left_out_of_the_balance(corpus, check, report):
    corpus += [article(f"t{n}", "dev", [None] * 3) for n in range(100)]
    dev = check(corpus)["dev"]
    assert (dev["mentions"], dev["chains"], dev["singletons"]) == (306, 4, 2)
    assert "label balance: 100 in dev." in report()


def test_unknown_roles_are_counted_but_do_not_fail(corpus, check, report, caplog):
    for document, role in zip(corpus, ["dader", "dader", "Attacker", "plek"], strict=False):
        document["mentions"][0]["arguments"] = spans((0, 6), role=role)
    assert check(corpus)["train"]["arguments"] == 4
    for output in caplog.text, report():
        assert "3 in all: 'dader' (2), 'plek' (1)." in output


def test_a_failure_gives_its_count_the_first_offenders_and_a_remedy(corpus, check, report):
    check(corpus)
    for document in corpus:
        document["mentions"][0]["trigger"] = "long" * 10_000
    with pytest.raises(InputError) as raised:
        check(corpus)
    assert Path(str(raised.value).split("The report is ")[1]).read_text("utf-8") == report()
    assert report().startswith("# Corpus validation: failed 1 of")
    for output in str(raised.value), report():
        assert "12 found, the first 5" in output
        assert re.findall(r"document '(\w+)', mention 'm1'", output) == [f"d{n}" for n in range(5)]
        assert "Correct the offsets" in output
        assert len(output) < 4000


def test_the_corpus_own_strings_stay_text_in_the_report(corpus, faults, report):
    names = [
        "<b>x</b> &amp; <!-- {0}",
        "![a](b) [c](d) https://example.org/",
        "*a* _b_ 1_2 `c` ~~d~~ $e$ \\*",
        "a |\n\n# b\r\n- c\u2028\ud800",
    ]
    for document, name in zip(corpus, names, strict=False):
        document["id"] = name
        document["mentions"][0] |= {"id": name, "trigger": name}
        document["mentions"][0]["arguments"] = spans((0, 6), role=name)
    faults(corpus)
    plugins = ["table", "url", "strikethrough", "math"]
    page = mistune.create_markdown(escape=False, plugins=plugins)(report())
    *items, roles = re.findall(r"<(?:li|p)>((?:document|Training) .*)</(?:li|p)>", page)
    for name, item in zip(names, items, strict=True):
        assert "<" not in item + roles
        assert html.unescape(item).count(repr(name)) == 3
        assert repr(name) in html.unescape(roles)


def test_only_the_report_is_written_and_nothing_is_printed(corpus, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    check_corpus([Document.model_validate(data) for data in corpus], DEFAULTS, Path("out"))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["out", "report.md"]
    assert capfd.readouterr() == ("", "")


def from_source(source, articles, **declared):
    return [
        data | {"label_scheme": {"source": source, "links": "document", **declared}}
        for data in articles
    ]


def test_a_large_sound_source_does_not_hide_one_that_lost_its_links(corpus, faults):
    lost = [article("lost", "train", clusters=["x", "y", "z"])]
    failed = faults(from_source("good", corpus) + from_source("bad", lost))
    assert failed == {
        "At least 5% of a split's mentions corefer": [
            "split train of source 'bad': 0 of 3 mentions (0.0%) corefer."
        ]
    }


def test_a_source_without_links_is_not_held_to_the_balance(corpus, check, report):
    unlinked = [article("triggers", "train", clusters=["x", "y", "z"])]
    counts = check(from_source("good", corpus) + from_source("triggers", unlinked, links="none"))
    assert (counts["train"]["mentions"], counts["train"]["chains"]) == (27, 16)
    assert "| train of source 'triggers' | 1 | - | 3 | 0 | 0 | 0 |" in report()


@pytest.mark.parametrize(
    ("field", "value"),
    [("links", "collection"), ("arguments", "linked"), ("arguments", "entities")],
)
def test_a_source_must_have_the_labels_that_it_declares(corpus, faults, field, value):
    assert faults(from_source("mine", corpus, **{field: value})) == {
        "Every source has the labels that it declares": [
            f"source 'mine' declares `{field}: {value}`, but has no such label."
        ]
    }


def test_two_sources_may_share_a_text_only_within_a_split(corpus, check, faults):
    twin = article("twin", "train") | {"text": corpus[0]["text"]}
    check(from_source("gold", corpus) + from_source("whole", [twin]))
    leaked = from_source("gold", corpus) + from_source("whole", [twin | {"split": "dev"}])
    assert list(faults(leaked)) == ["No text is in two splits"]
