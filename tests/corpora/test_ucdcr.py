"""The uCDCR format, and GVC and MEANTIME, which come in it."""

import json

import pytest

from evcoref.corpora import jsonl, read_corpus
from evcoref.errors import InputError
from tests.builders.documents import marked
from tests.builders.ucdcr import write_folder

FIRE = [
    "A mill burned|fire down|x+ .",
    "`` It 's shut|closure+ for good , down|closure+ , '' said|quote Zoë , of the blaze|fire .",
]
SHOOTING = [
    "2016-05-03",
    "Hunter hurt|injury in Vermont",
    "A man was shot|hit on Sunday .",
    'He said , " I did n\'t see him . " //n //n',
    "His injuries|injury are minor . //n",
]
MERGER = [
    "Carmaker buys|deal rival",
    "May 07 , 2009",
    *[f"Sentence {n} ." for n in range(3)],
    "The takeover|deal cost $ 5 .",
    "Later the sale|deal closed .",
]


def read(name, path, **options):
    return list(read_corpus(name, [path], options))


def labels(document):
    return [(mention.text_in(document.text), mention.cluster) for mention in document.mentions]


def triggers(document):
    return [mention.text_in(document.text) for mention in document.mentions]


def change_mentions(folder, change):
    file = folder / "event_mentions.json"
    mentions = json.loads(file.read_text())
    change(mentions)
    file.write_text(json.dumps(mentions))


def test_tokens_become_prose_with_the_mentions_on_their_words(tmp_path):
    (document,) = read("ucdcr", write_folder(tmp_path, {"1/2/mill": FIRE}), language="en")
    assert (document.id, document.language, document.split) == ("1/2/mill", "en", None)
    assert (
        document.text == 'A mill burned down.\n"It\'s shut for good, down," said Zoë, of the blaze.'
    )
    assert labels(document) == [
        ("burned", "fire"),
        ("down", "x"),
        ("shut down", "closure"),
        ("said", "quote"),
        ("blaze", "fire"),
    ]
    assert [len(mention.pieces) for mention in document.mentions] == [0, 0, 2, 0, 0]


def test_adjacent_tokens_are_one_span(tmp_path):
    folder = write_folder(tmp_path, {"1/2/a": ["Police opened|e+ fire|e+ ."]})
    (mention,) = read("ucdcr", folder)[0].mentions
    assert (mention.start, mention.end, mention.pieces) == (7, 18, ())


def test_folder_names_give_the_splits_unless_the_option_does(tmp_path):
    for name in ("train", "val", "test"):
        write_folder(tmp_path / name, {f"1/{name}/1": FIRE})
    splits = {document.id: document.split for document in read("ucdcr", tmp_path)}
    assert splits == {"1/train/1": "train", "1/val/1": "dev", "1/test/1": "test"}
    assert {document.split for document in read("ucdcr", tmp_path, split="test")} == {"test"}


def test_a_trigger_that_runs_into_another_sentence_keeps_its_first_part(tmp_path, caplog):
    folder = write_folder(tmp_path, {"1/2/mill": FIRE})
    run_on = {"tokens_number": [2, 0], "tokens_text": ["burned", "It"]}
    change_mentions(folder, lambda mentions: mentions[0].update(run_on))
    assert labels(read("ucdcr", folder)[0])[0] == ("burned", "fire")
    assert "item 1, in 1/2/mill" in caplog.text


def test_one_misplaced_mention_among_hundreds_is_named_and_left_out(tmp_path, caplog):
    folder = write_folder(tmp_path, {f"1/2/{n}": FIRE for n in range(40)})
    change_mentions(folder, lambda mentions: mentions[0].update(sent_id=9))
    assert sum(len(document.mentions) for document in read("ucdcr", folder)) == 199
    assert "left out 'item 1, in 1/2/0'" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tokens_number": [1]}, "does not have the tokens of 'item 1, in 1/2/mill'"),
        ({"conll_doc_key": "1/2/other"}, "same version"),
        ({"sent_id": "first"}, r"event_mentions.json: item 1: sent_id"),
    ],
)
def test_mentions_that_do_not_fit_the_tokens_are_refused(tmp_path, change, message):
    folder = write_folder(tmp_path, {"1/2/mill": FIRE})
    change_mentions(folder, lambda mentions: mentions[0].update(change))
    with pytest.raises(InputError, match=message):
        read("ucdcr", folder)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sent_id", "sentence", "conll.csv:1: has no column sent_id"),
        (",0,1,mill,-", ",0,1,mill", "conll.csv:3: has 5 cells for 6 columns"),
        (",0,1,mill", ",0,x,mill", "conll.csv:3: expected a key"),
        (",0,1,mill", ",0,0,mill", "conll.csv:3: 1/2/mill already has token 0"),
        (",0,1,mill", ',0,1,"mill', "conll.csv:3: broken CSV"),
    ],
)
def test_a_damaged_table_is_named_with_its_line(tmp_path, old, new, message):
    file = write_folder(tmp_path, {"1/2/mill": FIRE}) / "conll.csv"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        read("ucdcr", tmp_path)


@pytest.mark.parametrize("name", ["conll.csv", "event_mentions.json"])
def test_a_missing_file_is_named(tmp_path, name):
    (write_folder(tmp_path, {"1/2/mill": FIRE}) / name).unlink()
    with pytest.raises(InputError, match=f"{name} is missing"):
        read("ucdcr", tmp_path)


def test_gvc_has_a_headline_paragraphs_a_date_and_a_story(tmp_path):
    write_folder(tmp_path / "val", {"0/551/abc": SHOOTING})
    (document,) = read("gvc", tmp_path)
    assert document.text.split("\n\n") == [
        "Hunter hurt in Vermont",
        'A man was shot on Sunday. He said, "I didn\'t see him."',
        "His injuries are minor.",
    ]
    assert labels(document) == [("hurt", "injury"), ("shot", "hit"), ("injuries", "injury")]
    assert (document.id, document.split) == ("abc", "dev")
    assert (document.date, document.story) == ("2016-05-03", "551")


def test_gvc_reads_its_own_conversion_to_jsonl(tmp_path):
    documents = read("gvc", write_folder(tmp_path / "val", {"0/551/abc": SHOOTING}))
    jsonl.write(tmp_path / "converted/dev.jsonl", documents)
    assert read("gvc", tmp_path / "converted") == documents


def test_meantime_is_split_by_topic_whatever_folder_has_it(tmp_path):
    for n, topic in enumerate(["airbus", "apple", "gm", "stock"]):
        articles = {f"{n}/{n}/english{n}": MERGER, f"{n}/{n}/dutch{n}": MERGER}
        write_folder(tmp_path / topic / "train", articles, topic=f"{n}_corpus_{topic}")
    splits = {document.id: document.split for document in read("meantime", tmp_path)}
    assert splits == {"en0": "train", "en1": "test", "en2": "dev"}


def test_meantime_is_labelled_in_its_first_six_lines(tmp_path):
    write_folder(tmp_path, {"2/7/english7": MERGER}, topic="2_corpus_gm")
    (document,) = read("meantime", tmp_path)
    (region,) = document.annotated
    assert (region.start, document.text[region.end :]) == (0, "\nLater the sale closed.")
    assert labels(document) == [("buys", "deal"), ("takeover", "deal")]
    assert document.date == "2009-05-07"


def test_meantime_as_tokenised_jsonl_becomes_prose_without_its_translations(tmp_path):
    text = "GM 's <sale|e>\nMay 07 , 2009\n`` It <closed|e> , '' he said ."
    english, dutch = (marked(text, f"{code}7", language=code, topic="gm") for code in ("en", "nl"))
    jsonl.write(tmp_path / "gm.jsonl", [english, dutch])
    (document,) = read("meantime", tmp_path)
    assert document.text == 'GM\'s sale\nMay 07, 2009\n"It closed," he said.'
    assert labels(document) == [("sale", "e"), ("closed", "e")]


def test_meantime_without_any_of_its_topics_is_refused(tmp_path):
    with pytest.raises(InputError, match="no English article of the topics airbus, gm, apple"):
        read("meantime", write_folder(tmp_path, {"1/2/english3": MERGER}))


def test_published_gvc_agrees_with_the_copy_that_has_natural_text(reference_data):
    published = read("gvc", reference_data / "formats/ucdcr/gvc-dev")
    natural = {d.id: d for d in read("gvc", reference_data / "corpora/gvc") if d.split == "dev"}
    assert {d.id: (d.date, d.story) for d in published} == {
        d.id: (d.date, d.story) for d in natural.values()
    }
    assert sum(len(document.mentions) for document in published) == 977
    # The natural copy lacks one of the 977.
    assert sum(triggers(d) != triggers(natural[d.id]) for d in published) == 1


def test_published_meantime_agrees_with_its_jsonl_copy(reference_data):
    published = read("meantime", reference_data / "formats/ucdcr/meantime-dev")
    copies = {d.id: d for d in read("meantime", reference_data / "corpora/meantime")}
    assert (len(published), len(copies)) == (30, 90)
    for document in published:
        copy = copies[document.id]
        assert document.replace(mentions=()) == copy.replace(mentions=())
        assert set(labels(copy)) <= set(labels(document))
