import numpy as np
import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from evcoref.config import PromptParams
from evcoref.encoder.batching import batch_by_length
from evcoref.encoder.tags import (
    IGNORED,
    find_arguments,
    tag_arguments,
    tag_triggers,
)
from evcoref.encoder.triggers import find_triggers
from evcoref.encoder.windows import cut_windows
from evcoref.judges.registry import row_builder
from evcoref.judges.sides import Article, PairSide
from evcoref.schema.document import Argument, Document, Mention, Span
from evcoref.text.tokens import SpecialIds, Vocabulary
from evcoref.training.pretrained import load_vocabulary
from tests.builders.documents import marked, span_of, word_vocabulary


@pytest.fixture(scope="module", params=["bert", "roberta"])
def vocabulary(request, tiny_model):
    name = tiny_model(request.param)
    return load_vocabulary(name, transformers.AutoModel.from_pretrained(name), 128)


def tokenize(vocabulary, text):
    return vocabulary.tokenize(Document(id="d", text=text), "en")


def test_blanks_and_line_ends_do_not_change_the_tokens(vocabulary):
    clean = tokenize(vocabulary, "The fire spread. Two died.")
    messy = tokenize(vocabulary, "\ufeff  The\tfire\u00a0spread.\r\n\r\nTwo\r\ndied. \n")
    assert messy.ids.tolist() == clean.ids.tolist()
    assert messy.sentences.tolist() == clean.sentences.tolist()


@given(st.text("ab é\u0301🔥火.\r\n\u200b\x00", max_size=30))
def test_tokens_are_in_order_and_inside_the_text(vocabulary, text):
    tokens = tokenize(vocabulary, text)
    assert len(tokens.ids) > 0
    assert tokens.starts.tolist() == sorted(tokens.starts)
    assert tokens.starts[0] >= 0 and tokens.ends[-1] <= len(text)
    for start in range(len(text)):
        assert 0 < len(tokens.covering(Span(start=start, end=start + 1))) <= len(tokens.ids)


def test_a_users_text_cannot_add_a_mask_marker_or_separator(vocabulary):
    text = "He quit <mask> [MASK] </s> [SEP] <s> [CLS] <pad> [E1S] {second} and left."
    article = Article(Document(id="d", text=text), "en", vocabulary)
    odd = (Argument(role="place", **span_of(text, "<mask> [MASK]")),)
    events = [
        PairSide(article, Mention(id=t, arguments=odd, **span_of(text, t)))
        for t in ("quit", "left")
    ]
    ids = list(row_builder(PromptParams(max_length=512), vocabulary)(*events)["input_ids"])
    special = vocabulary.special
    reserved = special.mask, special.first, special.separator, special.padding, special.size
    assert list(map(ids.count, reserved)) == [5, 1, 1, 0, 4]


def test_a_sentencepiece_vocabulary_does_not_yield_its_special_pieces():
    pieces = ["<s>", "</s>", "<pad>", "<unk>", "<mask>", "▁", "▁a"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    special = SpecialIds(first=0, separator=1, padding=2, unknown=3, mask=4, size=7)
    assert set(tokenize(Vocabulary(tokenizer, special), "a </s> <mask>").ids) == {3, 5, 6}


def test_triggers_come_back_from_their_tags(vocabulary):
    text = "🔥 Zoë's cafe\u0301 burned down.\r\nZe kondigt de overname vandaag aan."
    pieces = Span(**span_of(text, "kondigt")), Span(**span_of(text, "aan"))
    mentions = (
        Mention(id="a", **span_of(text, "burned down")),
        Mention(id="b", start=pieces[0].start, end=pieces[1].end, pieces=pieces),
        Mention(id="c", **span_of(text, "overname")),
    )
    tokens = tokenize(vocabulary, text)
    found = find_triggers(
        tag_triggers(Document(id="d", text=text, mentions=mentions), tokens), tokens, "en"
    )
    assert [m.trigger for m in found] == ["burned down", "kondigt aan", "overname"]
    assert [(m.start, m.end, m.pieces) for m in found] == [
        (m.start, m.end, m.pieces) for m in mentions
    ]


@pytest.mark.parametrize(
    ("tags", "language", "triggers"),
    [
        ([0, 1, 0, 1, 1, 0], "nl", ["kondigt aan", "overname"]),
        ([0, 1, 0, 1, 0, 0], "nl", ["kondigt aan", "overname"]),
        ([0, 1, 0, 1, 2, 2], "en", ["kondigt", "overname aan"]),
        ([0, 0, 0, 0, 4, 1], "nl", []),
    ],
    ids=["tagged apart", "particle missed", "no stop at the end", "a piece of nothing"],
)
def test_imperfect_tags_still_give_whole_triggers(tags, language, triggers):
    text = "Ze kondigt de overname aan."
    found = find_triggers(np.array(tags), tokenize(word_vocabulary(text), text), language)
    assert [mention.trigger for mention in found] == triggers


def test_arguments_come_back_from_their_tags(vocabulary):
    text = "Then Zoë Quill Oslo police met in New Harbour."
    phrases = {"Zoë Quill": "participant", "Oslo police": "participant", "New Harbour": "place"}
    arguments = tuple(Argument(role=role, **span_of(text, p)) for p, role in phrases.items())
    tokens = tokenize(vocabulary, text)
    context = range(1, len(tokens.ids))
    assert find_arguments(tag_arguments(arguments, context, tokens), context, tokens) == arguments


def test_text_outside_the_annotated_regions_has_no_label():
    document = marked("It <fell>. It rose.", annotated=(Span(start=0, end=8),))
    tokens = word_vocabulary(document.text).tokenize(document, "en")
    assert tag_triggers(document, tokens).tolist() == [0, 1, 0, IGNORED, IGNORED, IGNORED]


@pytest.mark.parametrize(("packed", "sizes"), [(True, [6, 5, 5, 7]), (False, [3, 3, 5, 5, 5, 2])])
def test_windows_keep_sentences_whole_where_they_fit(packed, sizes):
    text = "It fell. It rose. It " + "fell " * 12 + "down. Up."
    tokens = tokenize(word_vocabulary(text), text)
    windows = cut_windows(tokens, 7, packed)
    assert list(map(len, windows)) == sizes
    assert [token for window in windows for token in window] == list(range(len(tokens.ids)))


@given(st.lists(st.integers(1, 600), max_size=40))
def test_batches_hold_every_row_once_and_keep_to_the_budget(lengths):
    batches = list(batch_by_length(lengths, 512))
    assert sorted(n for batch in batches for n in batch) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[n] for n in b) <= 512 for b in batches)
