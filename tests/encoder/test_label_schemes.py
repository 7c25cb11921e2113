"""Training takes from each source only what that source says it labels."""

import random
from collections import Counter

import numpy as np
import pytest

from evcoref.encoder.tags import BEGIN, IGNORED, OUTSIDE
from evcoref.linking.gold import held_out
from evcoref.schema.label_scheme import LabelScheme
from tests.builders.documents import marked
from tests.builders.encodings import encoder_data


def source(name, texts, **labels):
    scheme = LabelScheme(source=name, **labels)
    return [
        marked(text.replace("|", f"|{name}/"), f"{name}/{n}", label_scheme=scheme)
        for n, text in enumerate(texts)
    ]


def stories(name, count, **labels):
    """Two reports of each of `count` events."""
    texts = [f"{name} {n} {day} <fire|{n}>" for n in range(count) for day in ("now", "then")]
    return source(name, texts, **labels)


def learnt_pairs(data, size=None):
    """The two document ids of each pair of mentions in one epoch."""
    found = []
    for batch in data.batches(random.Random(0), size):
        documents = [data.examples[n].document for n in batch.linked]
        ids = [document.id for document in documents for _ in document.mentions]
        pairs = data.pairs(batch, np.ones((len(ids), 3, 4), np.float32))["pairs"]
        found += [(ids[a], ids[b]) for a, b in pairs.tolist()]
    return found


@pytest.mark.parametrize(("triggers", "unmarked"), [("all", OUTSIDE), ("some", IGNORED)])
def test_an_unmarked_word_is_a_negative_only_where_all_triggers_are_labelled(triggers, unmarked):
    [example] = encoder_data(*source("a", ["He <fired|1> and fled"], triggers=triggers)).examples
    assert example.tags.tolist() == [unmarked, BEGIN, unmarked, unmarked]


@pytest.mark.parametrize(("links", "across"), [("document", 0), ("collection", 4)])
def test_pairs_cross_documents_only_where_such_links_are_labelled(links, across):
    documents = source("a", ["<fire|1> <blaze|1>", "<fire|2> <vote|3>"], links=links)
    same_document = Counter(a == b for a, b in learnt_pairs(encoder_data(*documents)))
    assert (same_document[True], same_document[False]) == (2, across)


def test_no_pair_joins_two_sources():
    pairs = learnt_pairs(encoder_data(*stories("a", 3), *stories("b", 3)), size=12)
    # Every pair of each source's six mentions.
    assert Counter(first[0] + second[0] for first, second in pairs) == {"aa": 15, "bb": 15}


@pytest.mark.parametrize("links", ["collection", "document", "none"])
@pytest.mark.parametrize("weight", [0.5, 1, 2.5])
def test_a_weight_is_how_often_an_epoch_shows_a_sources_documents(links, weight):
    data = encoder_data(*stories("a", 8), *stories("b", 8, weight=weight, links=links))
    rng, epochs = random.Random(0), 50
    shown = Counter(
        data.examples[n].scheme.source
        for _ in range(epochs)
        for batch in data.batches(rng)
        for n in batch.documents
    )
    assert shown["a"] == 16 * epochs
    assert shown["b"] == pytest.approx(16 * epochs * weight, rel=0.1)


def test_held_out_stories_teach_their_triggers_and_none_of_their_links():
    documents = [*stories("a", 8), *stories("b", 4)]
    hidden = held_out(documents, 0.25, seed=7)
    assert Counter(name[0] for name in hidden) == {"a": 4, "b": 2}
    data = encoder_data(*documents, held_out=0.25, seed=7)
    ids = {document.id for document in documents}
    assert {name for pair in learnt_pairs(data) for name in pair} == ids - hidden
    shown = [data.examples[n] for batch in data.batches(random.Random(0)) for n in batch.documents]
    assert {example.document.id for example in shown if BEGIN in example.tags} == ids


@pytest.mark.parametrize("seed", range(4))
def test_a_story_is_held_out_whole_and_in_every_source_that_labels_its_text(seed):
    texts = [f"{n} {day} <fire|{n}>" for n in range(8) for day in ("now", "then")]
    hidden = held_out([*source("a", texts), *source("b", texts)], 0.25, seed)
    reports_by_story = Counter(int(name[2:]) // 2 for name in hidden)
    assert list(reports_by_story.values()) == [4, 4]


def test_only_the_first_type_scheme_is_learnt():
    def typed(name, kind, scheme):
        [document] = source(name, ["A <fire|1>"], types=scheme)
        return document.replace(mentions=(document.mentions[0].replace(type=kind),))

    documents = [
        typed("untyped", "attack", None),
        typed("first", "attack", "ours"),
        typed("other scheme", "attack", "theirs"),
        typed("same scheme", "die", "ours"),
    ]
    examples = encoder_data(*documents, types=("attack", "die")).examples
    assert [example.types for example in examples] == [[IGNORED], [0], [IGNORED], [1]]
