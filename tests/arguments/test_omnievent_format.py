import re
import string
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from evcoref.arguments.omnievent import Format
from evcoref.config import Seq2SeqParams
from evcoref.errors import ConfigError
from tests.builders.seq2seq import marked

OWN = ["<event>", "</event>", "<extra_id_0>", "<extra_id_1>", "<ace>"]


def letters(added=OWN):
    """A token for each character and one before each word, so lengths can be counted by hand."""
    pieces = ["<pad>", "</s>", "<unk>", "▁<extra_id_0>", "▁", "é", *string.printable.strip()]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.add_special_tokens(["<pad>", "</s>", "<unk>", *added])
    return tokenizer


LETTERS = letters()


def ask(source, tokenizer=LETTERS, **params):
    form, document = Format(tokenizer, Seq2SeqParams(**params)), marked(source)
    starts = [stop.end() for stop in re.finditer(r"\. ", document.text)]
    return form, form.queries(document, starts)[0]


def spelt(ids):
    return "".join(map(LETTERS.id_to_token, ids)).replace("▁", " ")


def shown(source, **params):
    return spelt(ask(source, **params)[1].ids)


def read(source, answer, tokenizer=LETTERS):
    """`answer` has { and } for the brackets. Returns (role, start, words) and the faults."""
    form, query = ask(source, tokenizer)
    answer = answer.replace("{", "<extra_id_0>").replace("}", "<extra_id_1>")
    faults = Counter()
    found = form.arguments(query, tokenizer.encode(answer).ids, faults)
    return [(a.role, a.start, query.text[a.start : a.end]) for a in found], faults


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("One. Men [* died] here. Two.", "<ace> Men<event> died</event> here.</s>"),
        ("Men [* died], sadly", "<ace> Men<event> died</event> , sadly</s>"),
        ("a counter-[* attack]s", "<ace> a counter-<event> attack</event> s</s>"),
        ("\ufeffMen\r\n\t[* blew\nup] ", "<ace> Men<event> blew up</event></s>"),
    ],
)
def test_the_input_is_the_tag_and_the_sentence_with_its_trigger_marked(source, expected):
    assert shown(source) == expected


def test_a_trigger_across_a_sentence_border_gets_both_sentences():
    (query,) = Format(LETTERS, Seq2SeqParams()).queries(marked("a b [* c d] e f"), [2, 6, 10])
    assert spelt(query.ids) == "<ace> b<event> c d</event> e</s>"


def test_an_empty_tag_is_left_out():
    assert shown("[* war]", schema_tag="") == "<event> war</event></s>"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a b c d [* x] e f g h", "<ace> c d<event> x</event> e f</s>"),
        ("a b c d e f g [* x]", "<ace> d e f g<event> x</event></s>"),
        ("a [* x] b c d e f g", "<ace> a<event> x</event> b c d</s>"),
        ("a enormously [* x] b c d e f", "<ace><event> x</event> b c d e</s>"),
    ],
)
def test_a_long_sentence_loses_the_words_farthest_from_the_trigger(source, expected):
    assert shown(source, max_length=14) == expected


def test_a_trigger_that_is_too_long_keeps_both_markers_and_is_reported(caplog):
    assert shown("a [* abcdefgh] b", max_length=8) == "<ace><event> abc</event></s>"
    assert "'m2' is cut" in caplog.text


@pytest.mark.parametrize("spelling", [*OWN, "</s>", "<pad>", "<unk>", "\uff1c/s\uff1e"])
def test_a_special_token_in_the_text_is_plain_text(spelling):
    _, query = ask(f"{spelling} a{spelling} [* {spelling}]")
    long = [token for token in map(LETTERS.id_to_token, query.ids) if len(token) > 1]
    assert long == ["<ace>", "<event>", "</event>", "</s>"]
    assert spelt(query.ids).count("< ") == 3


@given(
    st.lists(st.sampled_from(["a", "word", " ", "\n", ",", "</event>", "😀"]), max_size=60),
    st.integers(0, 60),
    st.integers(5, 40),
)
def test_both_markers_survive_any_length(parts, place, length):
    _, query = ask("".join([*parts[:place], "[* hit]", *parts[place:]]), max_length=length)
    assert len(query.ids) <= length
    assert [t for t in map(LETTERS.id_to_token, query.ids) if t in OWN[:2]] == OWN[:2]


def test_the_answer_lists_role_and_words_between_brackets():
    form, query = ask("[Attacker Red men] [* hit] [Place Ede]")
    ids, left_out = form.answer(query, query.mention.arguments[::-1])
    assert left_out == 0
    assert spelt(ids) == (
        "<extra_id_0> attacker: Red men<extra_id_1><extra_id_0> place: Ede<extra_id_1></s>"
    )


@pytest.mark.parametrize("limit", [{"max_length": 10}, {"max_new_tokens": 8}])
def test_an_argument_out_of_sight_or_room_is_counted_and_not_taught(limit):
    form, query = ask("[a b] [* x] c d [e f]", **limit)
    ids, left_out = form.answer(query, query.mention.arguments)
    assert (spelt(ids), left_out) == ("<extra_id_0> a: b<extra_id_1></s>", 1)


def test_arguments_of_several_words_or_with_a_colon_are_kept():
    found = read("Two old men [* died] at 10:30", "{Time: 10:30}{victim: Two old men}</s><pad>")
    assert found == ([("victim", 0, "Two old men"), ("time", 20, "10:30")], {})


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("men saw men [* die] with some men", 8),
        ("men saw them [* kill] men", 18),
        ("men and women [* hit] mental wards", 0),
    ],
)
def test_offsets_go_to_the_whole_words_nearest_the_trigger(source, start):
    assert read(source, "{victim: men}") == ([("victim", start, "men")], {})


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("New\r\n York", "New York"),
        ("U.S.-led men", "U. S. - led men"),
        ("Rene\u0301", "Ren\u00e9"),
        ("\ufb01remen", "firemen"),
        ("Łukasz", "<unk>ukasz"),
        ("</s>", "< /s>"),
    ],
)
def test_an_argument_is_found_as_the_tokenizer_spells_it(words, written):
    assert read(f"({words}) [* left]", f"{{agent: {written}}}") == ([("agent", 1, words)], {})


def test_a_repeated_argument_counts_once_for_each_role():
    found, _ = read("He [* died]", "{victim: He}{victim: He}{agent: He}")
    assert found == [("agent", 0, "He"), ("victim", 0, "He")]


def test_words_from_elsewhere_and_broken_entries_are_counted():
    answer = "{agent: Ann}{agent: Bob}{no role}{: He} stray {victim: He}{place: Port"
    assert read("Ann left. He [* died] in Port Ede", answer) == (
        [("victim", 10, "He")],
        {"not in the sentence": 2, "malformed or cut off": 4},
    )


def test_a_model_with_bare_angle_brackets_is_read_too():
    tokenizer = letters(["<event>", "</event>", "<ace>", "<", ">"])
    assert read("He [* died]", "< victim: He >", tokenizer) == ([("victim", 0, "He")], {})


@pytest.mark.parametrize(
    ("params", "message"),
    [({"schema_tag": "<kbp>"}, "lacks <kbp>.*schema_tag"), ({"max_length": 4}, "max_length")],
)
def test_parameters_that_the_format_cannot_meet_are_named(params, message):
    with pytest.raises(ConfigError, match=message):
        ask("[* war]", **params)
