import json

import pytest

from evcoref.corpora import read_corpus
from evcoref.errors import InputError

BASE = {
    "id": "a",
    "title": "Siege of Vell",
    "tokens": [
        ["The", "siege", "(", "1702", ")", "took", "place", "in", "Vell", "."],
        [],
        ["😊", "The", "town", "'s", "blockade", "ended", "."],
    ],
}
SIEGE = {"id": "x1", "trigger_word": "siege", "sent_id": 0, "offset": [1, 2]}
TOOK_PLACE = {"id": "x2", "trigger_word": "took place", "sent_id": 0, "offset": [5, 7]}
BLOCKADE = {"id": "x3", "trigger_word": "blockade", "sent_id": 2, "offset": [4, 5]}
LABELLED = BASE | {
    "events": [
        {"id": "EVENT_1", "type": "Besieging", "type_id": 7, "mention": [BLOCKADE, SIEGE]},
        {"id": "EVENT_2", "type": "Process_start", "mention": [TOOK_PLACE]},
    ],
    "temporal_relations": {"BEFORE": [["EVENT_2", "EVENT_1"]]},
}


def read(folder, *records, name="data.jsonl", **options):
    (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return list(read_corpus("maven-ere", [folder / name], options))


def with_mention(**changes):
    return BASE | {"events": [{"id": "E", "mention": [SIEGE | changes]}]}


def test_tokens_become_prose_and_events_become_chains(tmp_path):
    [document] = read(tmp_path, LABELLED)
    assert document.text == "The siege (1702) took place in Vell. 😊 The town's blockade ended."
    assert (document.language, document.title) == ("en", "Siege of Vell")
    assert [(s.start, s.end) for s in document.sentences] == [(0, 36), (37, 65)]
    assert [(m.id, m.start, m.trigger, m.type, m.cluster) for m in document.mentions] == [
        ("x1", 4, "siege", "Besieging", "a/EVENT_1"),
        ("x2", 17, "took place", "Process_start", "a/EVENT_2"),
        ("x3", 50, "blockade", "Besieging", "a/EVENT_1"),
    ]


def test_chains_stay_within_their_article(tmp_path):
    first, second = read(tmp_path, LABELLED, LABELLED | {"id": "b"})
    assert not {m.cluster for m in first.mentions} & {m.cluster for m in second.mentions}


def test_the_unlabelled_file_has_mentions_without_clusters(tmp_path):
    [document] = read(
        tmp_path, BASE | {"event_mentions": [SIEGE | {"type": "Besieging"}, BLOCKADE]}
    )
    assert [(m.trigger, m.type, m.cluster) for m in document.mentions] == [
        ("siege", "Besieging", None),
        ("blockade", None, None),
    ]


@pytest.mark.parametrize(
    ("name", "options", "split"),
    [
        ("train.jsonl", {}, "train"),
        ("valid.jsonl", {}, "dev"),
        ("MAVEN_test.jsonl", {}, "test"),
        ("latest.jsonl", {}, None),
        ("valid.jsonl", {"split": "test"}, "test"),
    ],
)
def test_the_split_comes_from_the_option_or_the_file_name(tmp_path, name, options, split):
    assert read(tmp_path, LABELLED, name=name, **options)[0].split == split


def test_a_name_with_two_splits_asks_for_the_option(tmp_path):
    with pytest.raises(InputError, match=r"dev and train.*`split`"):
        read(tmp_path, LABELLED, name="train_valid.jsonl")


def test_a_trigger_word_that_differs_from_its_tokens_is_reported(tmp_path, caplog):
    [document] = read(tmp_path, with_mention(trigger_word="battle"))
    assert document.mentions[0].trigger == "siege"
    assert "data.jsonl:1: mention 'x1' is 'battle'" in caplog.text


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (with_mention(offset=[1, 1]), "'x1' spans tokens 1-1.*half-open"),
        (with_mention(offset=[9, 11]), "sentence 0, which has 10"),
        (with_mention(sent_id=3), "sentence 3, which has 0"),
        (with_mention(sent_id=-1), "sent_id"),
        (BASE, "no `events`"),
        ({"id": "b", "text": "Not tokenised."}, "tokens: Field required"),
        (LABELLED | {"id": "first"}, "already used"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, record, message):
    with pytest.raises(InputError, match=f"data.jsonl:2: .*{message}"):
        read(tmp_path, LABELLED | {"id": "first"}, record)
