from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from evcoref.report.kinds import pairs_by_kind
from tests.builders.documents import marked

FIRST = "The <blast|{}> and the <attack|{}> hit. It <blasted|{}> all. So. So. So. An <arrest|{}>."


def article(*chains):
    return marked(FIRST.format(*chains), "a")


def counts(tables):
    return {
        kind.name: (kind.right, kind.missed.count, kind.wrong.count)
        for table in tables.values()
        for kind in table
    }


def test_pairs_are_counted_by_lemma_and_distance_and_the_commonest_mistake_is_named():
    key = [article("x", "x", "x", "y"), marked("Another <attack|x>.", "b")]
    response = [article(1, 2, 1, 1), marked("Another <attack|2>.", "b")]
    pairs = pairs_by_kind(key, response, "collection")
    assert pairs.commonest == ("missed", "different lemmas, two documents", 2)
    assert counts(pairs.tables) == {
        "Same lemma": (2, 0, 0),
        "Different lemmas": (0, 4, 2),
        "Same sentence": (0, 1, 0),
        "1 to 3 sentences apart": (1, 1, 0),
        "Further apart": (0, 0, 2),
        "Two documents": (1, 2, 0),
    }


def test_examples_quote_both_mentions_and_come_from_different_chains():
    key = [marked("<Fire|a> is <fire|a> is <fire|a>.\nThe <raid|b>, a <raid|b>.")]
    response = [marked("<Fire> is <fire> is <fire>.\nThe <raid>, a <raid>.")]
    [kind] = pairs_by_kind(key, response, "document").tables["Lemma"]
    assert sorted(kind.missed.examples.values()) == [
        (("d", "", "Fire", " is fire is fire."), ("d", "Fire is ", "fire", " is fire.")),
        (("d", "The ", "raid", ", a raid."), ("d", "The raid, a ", "raid", ".")),
    ]


def test_documents_labelled_for_triggers_alone_or_not_resolved_are_left_out():
    key = [marked("<Fire> <fire>", "a"), marked("<raid|x> <raid|x>", "b")]
    pairs = pairs_by_kind(key, [marked("<Fire|1> <fire|1>", "a")], "document")
    assert (counts(pairs.tables), pairs.total.pairs, pairs.commonest) == ({}, 0, None)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.sampled_from("xyz"), st.sampled_from("pqr"))),
    st.sampled_from(["document", "collection"]),
)
def test_each_table_adds_up_to_all_pairs(mentions, scope):
    key, response = (
        [
            marked(" ".join(f"<a|{m[side]}>" for m in mentions if m[0] == n), str(n))
            for n in range(3)
        ]
        for side in (1, 2)
    )
    pairs = [
        (a[1] == b[1], a[2] == b[2])
        for a, b in combinations(mentions, 2)
        if scope == "collection" or a[0] == b[0]
    ]
    expected = [pairs.count(both) for both in ((True, True), (True, False), (False, True))]
    found = pairs_by_kind(key, response, scope)
    for facet, table in (found.tables | {"Total": [found.total]}).items():
        rows = counts({facet: table}).values()
        assert [sum(row[n] for row in rows) for n in range(3)] == expected
