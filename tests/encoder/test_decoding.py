import numpy as np

from evcoref.encoder.mentions import Site, mention_batches
from evcoref.encoder.tags import BEGIN
from evcoref.encoder.triggers import find_triggers
from evcoref.schema.document import Document
from tests.builders.documents import word_vocabulary


def tokenize(text, language="en"):
    return word_vocabulary(text).tokenize(Document(id="d", text=text), language)


def test_a_wide_mention_is_not_batched_with_many_others():
    narrow, wide = Site([0], range(10)), Site([0], range(3000))
    batches = list(mention_batches([narrow] * 100 + [wide] + [narrow] * 100))
    assert batches == [range(100), range(100, 102), range(102, 201)]


def test_a_dutch_particle_joins_its_verb_only_within_a_clause_length():
    def triggers(words_between):
        tokens = tokenize(f"Hij kondigt {'dat ' * words_between}aan.", "nl")
        tags = np.zeros_like(tokens.ids)
        tags[1] = BEGIN
        return [mention.trigger for mention in find_triggers(tags, tokens, "nl")]

    assert triggers(20) == ["kondigt aan"]
    assert triggers(200) == ["kondigt"]
