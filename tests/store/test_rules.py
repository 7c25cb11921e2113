"""The store's rules that need no database and no model."""

import pytest

from evcoref.store.constraints import Constraints
from evcoref.store.ids import carry_over
from evcoref.store.matching import Correction, match_mentions
from tests.builders.documents import marked


def carried(old, *new):
    members = {member: number for number, own in old.items() for member in own}
    return carry_over(members, new, lambda count: range(100, 100 + count))


def test_after_a_merge_the_older_id_lives_on_however_small_it_was():
    result = carried({1: "a", 2: "bcd"}, "abcde")
    assert (result.ids, result.merged_into, result.split_from) == ([1], {2: 1}, {})


def test_after_a_split_the_largest_part_keeps_the_id():
    result = carried({7: "abc"}, "axyz", "bc", "n")
    assert (result.ids, result.merged_into, result.split_from) == ([100, 7, 101], {}, {100: 7})


def test_a_member_that_moves_takes_no_id_along():
    result = carried({1: "abc", 2: "de", 3: "g"}, "ab", "cde")
    assert (result.ids, result.merged_into, result.split_from) == ([1, 2], {}, {})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A <fire|a> <killed|b> 3.", "Update: a big <fire|a> <killed|b> 4."),
        (
            "He <said|a> so.\nShe <said|b> no.",
            "He <said|new> why. He <said|a>  so. She <said|b> no.",
        ),
        ("It <fell|a>. Ten men <fell|b> ill.", "Ten men <fell|b> ill. It <fell|a>."),
        ("Police <said|gone> a man was <shot|lost>.", "Prices <shot|new> up, banks <said|other>."),
        ("A man was <shot|a> in town.", "A man was <shot dead|a> in town."),
    ],
)
def test_a_mention_follows_its_words_through_a_correction(before, after):
    old, new = marked(before), marked(after)
    moved = list(filter(None, map(Correction(old.text, new.text).moved, old.mentions)))
    matches = match_mentions(moved, new.mentions).items()
    same = {m.cluster for m in old.mentions} & {m.cluster for m in new.mentions}
    assert {(moved[o].cluster, new.mentions[n].cluster) for n, o in matches} == {
        (c, c) for c in same
    }


def parts(constraints, *chains, near=()):
    found = constraints.applied(chains, lambda a, b: float(a + b in near))
    return {"".join(sorted(part)) for part in found}


def test_a_free_item_goes_to_the_side_that_it_scores_best_with():
    constraints = Constraints()
    constraints.separate("a", "bc")
    assert parts(constraints, "abcxy", "z", near=("xa", "yc")) == {"ax", "bcy", "z"}


def test_a_link_gives_way_to_a_stronger_separation_and_keeps_the_rest_together():
    constraints = Constraints()
    constraints.separate("a", "bc")
    constraints.link("abc")
    assert parts(constraints, "ab", "cx", near=["xc"]) == {"a", "bcx"}
