import random

import numpy as np
import pytest

from evcoref.arguments.roles import labelled_arguments, unknown_roles, with_plain_roles
from evcoref.encoder.training_data import Batch
from evcoref.schema.document import Argument, Span
from tests.builders.documents import marked, span_of
from tests.builders.encodings import encoder_data


@pytest.mark.parametrize(
    ("second", "pairs", "coreferent"),
    [
        ("<c|1>", [[0, 1], [0, 2], [1, 2]], [False, True, False]),
        ("<c|3>", [[0, 1]], [False]),
        ("<c> <d>", [[0, 1]], [False]),
    ],
    ids=["chains cross documents", "no chain crosses documents", "triggers only"],
)
def test_only_pairs_that_were_labelled_are_learnt_from(second, pairs, coreferent):
    documents = marked("<a|1> <b|2>"), marked(second)
    vectors = np.ones((2 + len(documents[1].mentions), 3, 4), np.float32)
    examples = encoder_data(*documents)
    [batch] = examples.batches(random.Random(0))
    batch = Batch(sorted(batch.linked), batch.unlinked, batch.alone)
    assert batch.documents == [0, 1]
    found = examples.pairs(batch, vectors)
    assert (found["pairs"].tolist(), found["coreferent"].tolist()) == (pairs, coreferent)


def test_only_windows_with_a_label_are_read():
    document = marked("It rose. It <fell|1>. It rose.", annotated=(Span(start=9, end=17),))
    assert encoder_data(document).examples[0].windows == [range(3, 6)]


def test_a_story_shares_its_batch_with_its_look_alike():
    topics = ["mill <fire|a>", "town <vote|b>", "shop <fire|c>", "club <vote|d>"]
    batches = encoder_data(*(marked(text) for text in topics for _ in "12")).batches(
        random.Random(0), 4
    )
    assert sorted(sorted(batch.documents) for batch in batches) == [[0, 1, 4, 5], [2, 3, 6, 7]]


def test_unlinked_entities_go_to_the_nearest_trigger_sides():
    plain = "Ann saw Bob hit Cy and Di in Rome. Ed left."
    roles = dict.fromkeys(["Ann", "Bob", "Cy", "Di", "Ed"], "participant") | {"Rome": "place"}
    document = marked(
        plain.replace("hit", "<hit>"),
        entities=tuple(Argument(role=role, **span_of(plain, name)) for name, role in roles.items()),
        sentences=(Span(start=0, end=34), Span(start=35, end=43)),
    )
    [found] = labelled_arguments(document, "entities")
    assert [plain[a.start : a.end] for a in found] == ["Bob", "Cy", "Rome"]
    assert labelled_arguments(document, "linked") == [()]


def test_roles_map_as_in_the_paper_and_unknown_ones_are_counted():
    roles = ["Attacker", "destination", "Time-Within", "instrument", "sidekick"]
    arguments = tuple(Argument(start=0, end=1, role=role) for role in roles)
    assert [a.role for a in with_plain_roles(arguments)] == ["participant", "place", "time"]
    document = marked("<a>")
    document = document.replace(mentions=(document.mentions[0].replace(arguments=arguments),))
    assert unknown_roles([document]) == {"sidekick": 1}


def test_documents_with_triggers_alone_are_spread_over_the_batches():
    documents = [marked(f"<fire|{n}>") for n in range(6)] + [marked("<brand>")] * 3
    batches = encoder_data(*documents).batches(random.Random(0), 2)
    assert sorted(n for batch in batches for n in batch.documents) == list(range(9))
    assert [sum(n >= 6 for n in batch.documents) for batch in batches] == [1, 1, 1]
    repeated = encoder_data(*documents, trigger_repeats=2).batches(random.Random(0), 2)
    assert [sum(n >= 6 for n in batch.documents) for batch in repeated] == [2, 2, 2]
