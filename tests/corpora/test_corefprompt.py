import json

import pytest

from evcoref.corpora import read_corpus
from evcoref.errors import InputError

BASE = {"doc_id": "d", "document": "   Rebels shot him. The killing shocked Kabul."}
SHOT = {"start": 10, "trigger": "shot"}
CORPUS = BASE | {
    "sentences": [
        {"start": 3, "text": "Rebels shot him."},
        {"start": 20, "text": "The killing shocked Kabul."},
    ],
    "events": [
        SHOT | {"event_id": "em-1", "type": "conflict", "subtype": "attack", "realis": "actual"},
        SHOT | {"event_id": "em-2", "type": "life", "subtype": "die", "realis": "actual"},
        {"event_id": "em-3", "start": 24, "trigger": "killing", "subtype": "die", "sent_idx": 1},
    ],
    "clusters": [
        {"hopper_id": "h-1", "events": ["em-1"]},
        {"hopper_id": "h-2", "events": ["em-2", "em-3"]},
    ],
}
PREDICTED = BASE | {
    "pred_label": [SHOT | {"subtype": "attack", "score": 0.9}],
    "true_label": [[24, 30, "killing", "die"]],
}
REBELS = {"start": 3, "end": 8, "mention": "Rebels", "role": "Attacker"}
OMNIEVENT = BASE | {"event_args": [SHOT | {"end": 13, "subtype": "NA", "arguments": [REBELS]}]}


def read(folder, *records, name="data.json", **options):
    (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return list(read_corpus("corefprompt", [folder], options))


def test_the_corpus_keeps_sentences_chains_and_mentions_that_share_a_trigger(tmp_path):
    [document] = read(tmp_path, CORPUS)
    assert document.text == BASE["document"]
    assert [(s.start, s.end) for s in document.sentences] == [(3, 19), (20, 46)]
    assert [(m.id, m.start, m.end, m.type, m.cluster) for m in document.mentions] == [
        ("em-1", 10, 14, "attack", "d:h-1"),
        ("em-2", 10, 14, "die", "d:h-2"),
        ("em-3", 24, 31, "die", "d:h-2"),
    ]
    assert document.mentions[0].realis == "actual"


def test_predicted_triggers_have_a_score_and_no_chain_or_gold_label(tmp_path):
    [document] = read(tmp_path, PREDICTED)
    assert json.loads(document.to_json())["mentions"] == [
        {"id": "m1", "start": 10, "end": 14, "trigger": "shot", "type": "attack", "score": 0.9}
    ]


def test_omnievent_ends_become_half_open_and_roles_lower_case(tmp_path):
    [mention] = read(tmp_path, OMNIEVENT)[0].mentions
    assert (mention.start, mention.end, mention.type) == (10, 14, None)
    assert [(a.start, a.end, a.role) for a in mention.arguments] == [(3, 9, "attacker")]


def test_each_record_is_told_apart_by_its_keys(tmp_path):
    records = [CORPUS, PREDICTED, OMNIEVENT, BASE | {"pred_label": []}]
    documents = read(tmp_path, *(record | {"doc_id": n} for n, record in enumerate(records)))
    assert [len(document.mentions) for document in documents] == [3, 1, 1, 0]


@pytest.mark.parametrize(
    ("name", "options", "split"),
    [
        ("train_filtered.json", {}, "train"),
        ("omni_Dev_pred_args.json", {}, "dev"),
        ("epoch_3_test_pred_events.json", {}, "test"),
        ("latest.json", {}, None),
        ("train_and_dev.json", {"split": "train"}, "train"),
    ],
)
def test_the_split_comes_from_the_option_or_the_file_name(tmp_path, name, options, split):
    assert read(tmp_path, CORPUS, name=name, **options)[0].split == split


def test_a_file_name_with_two_splits_asks_for_the_option(tmp_path):
    with pytest.raises(InputError, match=r"says dev and train\. Set the option `split`"):
        read(tmp_path, CORPUS, name="train_and_dev.json")


def test_a_file_saved_on_windows_gives_the_same_documents(tmp_path):
    expected = read(tmp_path, CORPUS)
    (tmp_path / "data.json").write_bytes(f"\ufeff{json.dumps(CORPUS)} \r\n\r\n".encode())
    assert list(read_corpus("corefprompt", [tmp_path])) == expected


def test_full_and_filtered_files_together_are_refused(tmp_path):
    read(tmp_path, CORPUS, name="dev.json")
    with pytest.raises(InputError, match=r"dev_filtered\.json:1: .* also at .*dev\.json:1"):
        read(tmp_path, CORPUS, name="dev_filtered.json")


def hoppers(*members):
    return CORPUS | {"clusters": [{"hopper_id": n, "events": m} for n, m in enumerate(members)]}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (BASE | {"pred_label": [SHOT | {"start": 9}]}, "expected 'shot' at 9-13, but .* ' sho'"),
        (BASE | {"pred_label": [{"start": 9, "trigger": ""}]}, "empty or outside"),
        (BASE | {"pred_label": [{"start": 10}]}, "pred_label.0.trigger: Field required"),
        (BASE | {"event_args": [SHOT | {"end": 14, "arguments": []}]}, "`end` is inclusive"),
        (
            BASE | {"event_args": [SHOT | {"end": 13, "arguments": [REBELS | {"start": 4}]}]},
            "an argument of mention m1: expected 'Rebels'",
        ),
        (CORPUS | {"sentences": [{"start": 0, "text": "Rebels"}]}, "a sentence: expected"),
        (hoppers(["em-9"]), "'em-9' of '0' is not in `events`"),
        (hoppers(["em-1"], ["em-1"]), "'em-1' of '1' is in another cluster too"),
        (BASE | {"events": []}, "no `clusters`"),
        (BASE, "expected `events`, `pred_label` or `event_args`"),
        ({"id": "d", "text": "Ours."}, "doc_id: Field required"),
        (7, "valid dictionary"),
    ],
)
def test_a_faulty_record_is_named_with_its_line(tmp_path, record, message):
    with pytest.raises(InputError, match=rf"data\.json:2: .*{message}"):
        read(tmp_path, CORPUS | {"doc_id": "sound"}, record)
