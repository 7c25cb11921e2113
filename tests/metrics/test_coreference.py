import tracemalloc
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref.metrics.coreference import score_chains

METRICS = ["muc", "bcub", "ceafm", "ceafe", "blanc", "lea"]
clusterings = st.dictionaries(st.integers(0, 11), st.integers(0, 4))


def chains(text):
    """`ab c` is the chains {a, b} and {c}."""
    return {mention: chain for chain in text.split() for mention in chain}


def fractions(score):
    return pytest.approx((score.recall / 100, score.precision / 100))


def test_twinless_mentions_score_as_in_the_worked_example_of_pradhan_2014():
    scores = score_chains(chains("abc defg"), chains("ab cd fghi"))
    assert fractions(scores.muc) == (2 / 5, 2 / 5)
    assert fractions(scores.bcub) == (35 / 84, 4 / 8)
    assert fractions(scores.ceafm) == (4 / 7, 4 / 8)
    assert fractions(scores.ceafe) == (1.3 / 2, 1.3 / 3)
    assert fractions(scores.blanc) == ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2)
    assert fractions(scores.lea) == ((3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8)


def test_conll_and_avg_are_means_of_f1():
    scores = score_chains(chains("abc defg"), chains("ab cd fghi"))
    muc, bcub, ceafe, blanc = 40, 500 / 11, 52, (400 / 17 + 50) / 2
    assert scores.conll == pytest.approx((muc + bcub + ceafe) / 3)
    assert scores.avg == pytest.approx((muc + bcub + ceafe + blanc) / 4)


def test_lea_credits_a_singleton_only_when_both_sides_leave_it_alone():
    assert fractions(score_chains(chains("a b c"), chains("a bc")).lea) == (1 / 3, 1 / 3)


def test_blanc_ignores_the_kind_of_link_that_the_key_lacks():
    assert fractions(score_chains(chains("abcd"), chains("ab cd")).blanc) == (2 / 6, 1)
    assert fractions(score_chains(chains("a b c"), chains("ab c")).blanc) == (2 / 3, 1)


def test_singletons_are_removed_from_each_side_on_its_own():
    scores = score_chains(chains("abc d e"), chains("ab c de"), singletons=False)
    assert fractions(scores.bcub) == (4 / 9, 2 / 4)


def test_within_documents_chains_and_blanc_pairs_end_at_the_border():
    key, response = chains("abAB c C"), chains("ab c A B C")
    scores = score_chains(key, response, document_of=str.isupper)
    assert fractions(scores.muc) == (1 / 2, 1)
    assert fractions(scores.blanc) == ((1 / 2 + 4 / 4) / 2, (1 / 1 + 4 / 5) / 2)


@pytest.mark.parametrize(("key", "response"), [("", ""), ("ab c", ""), ("", "ab c"), ("ab", "cd")])
def test_no_shared_mention_scores_zero(key, response):
    zero = {"recall": 0, "precision": 0, "f1": 0}
    expected = dict.fromkeys(METRICS, zero) | {"conll": 0, "avg": 0}
    assert score_chains(chains(key), chains(response)).as_dict() == expected


@given(clusterings, clusterings)
def test_blanc_equals_a_count_over_every_pair(key, response):
    def links(side, same):
        pairs = combinations(sorted(side), 2)
        return {(a, b) for a, b in pairs if a % 2 == b % 2 and (side[a] == side[b]) == same}

    kinds = [(links(key, same), links(response, same)) for same in (True, False)]
    f1 = [200 * len(k & r) / (len(k) + len(r)) for k, r in kinds if k]
    scores = score_chains(key, response, document_of=lambda mention: mention % 2)
    assert scores.blanc.f1 == pytest.approx(sum(f1) / max(len(f1), 1))


@given(clusterings, clusterings)
def test_swapping_key_and_response_swaps_recall_and_precision(key, response):
    there, back = score_chains(key, response).as_dict(), score_chains(response, key).as_dict()
    for metric in set(METRICS) - {"blanc"}:
        assert there[metric]["recall"] == pytest.approx(back[metric]["precision"])


def test_one_component_of_ten_thousand_chains_needs_no_dense_table():
    size = 20_000
    key, response = {n: n // 2 for n in range(size)}, {n: (n + 1) // 2 for n in range(size)}
    tracemalloc.start()
    scores = score_chains(key, response)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scores.ceafm.recall == pytest.approx(50)
    assert peak < 40e6  # A dense table takes 800 MB.
