import re

import numpy as np
import pytest

from evcoref.linking.features.spec import HEAD, current_spec
from evcoref.linking.groups import ArticleGroup
from evcoref.linking.linker import Linker
from evcoref.linking.stories import Stories
from evcoref.runtime.backend import Backend
from evcoref.schema.document import Argument
from tests.builders.documents import marked
from tests.builders.encodings import NO_IDF, encoded


class LinksAll(Backend):
    def run(self, graph, arrays):
        return {"logits": np.full(len(arrays["features"]), 9, np.float32)}


def is_linked(texts, statuses=(None, None)):
    """Whether the two mentions of `texts` keep the pair head's high score."""
    left, encodings = list(statuses), []
    for document in map(marked, texts):
        times = tuple(
            Argument(start=time.start(1), end=time.end(1), role="time")
            for time in re.finditer(r" on (.*\d.*)\.", document.text)
        )
        mentions = tuple(
            mention.with_status(left.pop(0)).replace(arguments=times)
            for mention in document.mentions
        )
        encodings.append(encoded(document.replace(mentions=mentions)))
    group = ArticleGroup(encodings, Stories.of(own.words.article for own in encodings))
    [score] = Linker(LinksAll(), current_spec([HEAD]), NO_IDF).score_group(group).links.scores
    return score > 0.5


@pytest.mark.parametrize(
    ("statuses", "within", "across"),
    [
        (("happened", "happened"), True, True),
        (("planned", "happened"), True, True),
        (("planned", "negated"), True, True),
        (("hypothetical", "happened"), True, True),
        (("hypothetical", "hypothetical"), True, False),
        (("negated", "happened"), False, False),
        (("happened", "negated"), False, False),
        ((None, None), True, True),
    ],
)
def test_status_rules_out_contradictions_and_repeated_possibilities(statuses, within, across):
    texts = ["A <vote> in May.", "The <vote> on tax."]
    assert is_linked([" ".join(texts)], statuses) == within
    assert is_linked(texts, statuses) == across


def test_two_pronouns_link_only_as_neighbours():
    assert is_linked(["<It> was loud. <It> was late."])
    assert not is_linked(["<It> was loud. Dogs ran off. <It> was late."])
    assert not is_linked(["<It> was loud.", "<It> was late."])


@pytest.mark.parametrize(
    ("time", "linked"),
    [
        ("3 March 2021", True),
        ("March 4", True),
        ("March 9", False),
        ("the 3rd of April", False),
        ("March 1 to 10", True),
        ("a day in March 2021", True),
    ],
)
def test_mentions_that_spell_out_different_days_stay_apart(time, linked):
    texts = ["A <vote> on March 3.", f"A <vote> on {time}."]
    assert is_linked(texts, ("happened", "planned")) == linked
