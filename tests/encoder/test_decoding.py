import numpy as np

from evcoref.encoder.mentions import Site, mention_batches
from evcoref.encoder.tags import BEGIN, ROLE_TAGS, role_tags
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


def test_an_argument_is_kept_whole_if_any_of_its_tokens_is_sure_enough():
    outside, begin_place, inside_place, begin_time = 0, 3, 4, 5
    tags = [begin_place, inside_place, outside, begin_place, begin_time]
    probabilities = np.full((1, len(tags), ROLE_TAGS), 1e-6, np.float32)
    for token, (tag, sure) in enumerate(zip(tags, [0.55, 0.9, 0.9, 0.6, 0.8], strict=True)):
        probabilities[0, token, [outside, tag]] = 1 - sure, sure
    logits = np.log(probabilities)
    assert role_tags(logits, 0).tolist() == [tags]
    assert role_tags(logits, 0.7).tolist() == [[*tags[:3], outside, begin_time]]
