from evcoref import list_events
from evcoref.schema.document import Argument
from tests.builders.documents import marked, span_of


def described(document, *changes):
    """`changes` are for each mention. Its `arguments` map a phrase to its role."""
    mentions = []
    for mention, change in zip(document.mentions, changes, strict=True):
        roles = change.get("arguments", {}).items()
        arguments = tuple(Argument(role=role, **span_of(document.text, p)) for p, role in roles)
        mentions.append(mention.replace(**change | {"arguments": arguments}))
    return document.replace(mentions=tuple(mentions))


ONE = described(
    marked("<Rain> fell on the <blaze|e> in Gent. The <Fire|e> hurt Ann\nLee.", "a"),
    {},
    {"type": "disaster", "confidence": 0.9, "arguments": {"Gent": "place", "Ann": "instrument"}},
    {"type": "fire", "confidence": 0.8},
)
TWO = described(
    marked("Ann Lee fled the <fire|e> in Flanders, at GENT on Monday. <Rain> came.", "b"),
    {
        "type": "fire",
        "confidence": 0.4,
        "arguments": {"Ann Lee": "victim", "Flanders": "place", "GENT": "origin", "Monday": "time"},
    },
    {},
)


def test_a_chain_is_one_event_across_documents_and_the_most_important_comes_first():
    events = list_events([ONE, TWO])
    assert [(event.cluster, event.documents) for event in events] == [
        ("e", ("a", "b")),
        ("a#m1", ("a",)),
        ("b#m2", ("b",)),
    ]
    assert [(m.document, m.id, m.start, m.end, m.trigger) for m in events[0].mentions] == [
        ("a", "m2", 17, 22, "blaze"),
        ("a", "m3", 36, 40, "Fire"),
        ("b", "m1", 17, 21, "fire"),
    ]


def test_an_event_has_the_commonest_type_and_the_mean_confidence():
    fire, rain, _ = list_events([ONE, TWO])
    assert (fire.type, fire.confidence) == ("fire", 0.7)
    assert (rain.type, rain.confidence) == (None, None)


def test_the_representative_is_the_usual_word_where_it_has_most_arguments():
    mention = list_events([ONE, TWO])[0].representative
    assert (mention.document, mention.trigger) == ("b", "fire")


def test_arguments_are_gathered_by_plain_role_with_the_most_frequent_first():
    fire = list_events([TWO, ONE])[0]
    assert (fire.participants, fire.times) == (("Ann Lee",), ("Monday",))
    assert fire.places == ("Gent", "Flanders")


def test_documents_without_mentions_have_no_events():
    assert list_events([marked("Calm."), marked("Calm.").replace(mentions=None)]) == []
