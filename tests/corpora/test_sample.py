import re
from collections import Counter, defaultdict

import pytest

from evcoref.corpora import SAMPLE, read_corpus
from evcoref.text.structure import find_blocks

SPLITS = ("train", "dev", "test")
README = (SAMPLE / "README.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def documents():
    return list(read_corpus("markup", [SAMPLE]))


@pytest.fixture(scope="module")
def chains(documents):
    found = defaultdict(list)
    for document in documents:
        for mention in document.mentions:
            found[mention.cluster].append(document)
    return found


def test_every_split_has_both_languages_as_the_readme_counts_them(documents):
    stated = {}
    for split, english, dutch in re.findall(r"\| (\w+) \| (\d+) \| (\d+) \|", README):
        stated |= {(split, "en"): int(english), (split, "nl"): int(dutch)}
    assert len(stated) == 6
    assert Counter((document.split, document.language) for document in documents) == stated


def test_every_article_says_that_a_model_made_it(documents):
    assert {document.provenance for document in documents} == {
        "Model-written and model-labelled. The events are invented."
    }


def test_articles_are_short_and_have_a_headline_an_introduction_and_a_subsection(documents):
    for document in documents:
        assert 90 <= len(document.text.split()) <= 170, document.id
        assert not set(document.text) & set("[]{}|#@\\"), document.id
        locations = {block.location for block in document.blocks}
        assert locations >= {"header", "introduction", "subsection_title"}, document.id


def test_the_same_structure_is_found_in_the_plain_text(documents):
    for document in documents:
        assert find_blocks(document.text) == document.blocks, document.id


def test_each_trigger_is_the_whole_words_at_its_span(documents):
    for document in documents:
        text = f" {document.text} "
        assert len(document.mentions) >= 6, document.id
        for mention in document.mentions:
            assert mention.trigger == " ".join(text[s.start + 1 : s.end + 1] for s in mention.spans)
            assert not (text[mention.start].isalnum() or text[mention.end + 1].isalnum())


def test_an_argument_lies_in_the_sentence_of_its_trigger(documents):
    for document in documents:
        for mention in document.mentions:
            for argument in mention.arguments:
                start, end = min(mention.start, argument.start), max(mention.end, argument.end)
                assert ". " not in document.text[start:end], (document.id, mention.trigger)


def test_training_shows_every_type_and_role(documents):
    types = set(re.findall(r"^\| `(\w+)` \|", README, re.MULTILINE))
    train = [m for document in documents if document.split == "train" for m in document.mentions]
    assert {mention.type for mention in train} == types
    assert {m.type for document in documents for m in document.mentions} == types
    assert {a.role for m in train for a in m.arguments} == {"participant", "place", "time"}


def test_no_chain_crosses_splits(chains):
    assert None not in chains
    assert [name for name, found in chains.items() if len({d.split for d in found}) > 1] == []


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize("split", SPLITS)
def test_each_part_has_every_kind_of_chain_and_look_alikes(documents, chains, split, language):
    part = [d for d in documents if (d.split, d.language) == (split, language)]
    mentions = [mention for document in part for mention in document.mentions]
    sizes = [(len(chains[m.cluster]), len({d.id for d in chains[m.cluster]})) for m in mentions]
    assert (1, 1) in sizes
    assert any(size > articles for size, articles in sizes)
    assert any(articles > 1 for _, articles in sizes)

    events = {(m.trigger.lower(), m.cluster) for m in mentions}
    assert sum(count > 1 for count in Counter(word for word, _ in events).values()) >= 3
    assert language == "en" or any(mention.pieces for mention in mentions)
