from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from evcoref.linking.clustering import Links, cluster, components, merges
from evcoref.linking.gold import gold_stories, members
from tests.builders.documents import marked


def chains(count, scores, threshold, method):
    links = Links(count, np.array(list(scores)).reshape(-1, 2), np.float32(list(scores.values())))
    return sorted(members(cluster(links, threshold, method)))


def test_greedy_joins_chains_on_one_link_where_average_link_does_not():
    scores = {(0, 1): 0.9, (1, 2): 0.6, (0, 2): 0.1}
    assert chains(4, scores, 0.5, "greedy") == [[0, 1, 2], [3]]
    assert chains(4, scores, 0.5, "average") == [[0, 1], [2], [3]]


def two_long_chains(size, between):
    """Every pair within each of two chains scores 0.95. `between` has the pairs across them."""
    own = combinations(range(size), 2)
    scores = {(a + first, b + first): 0.95 for a, b in own for first in (0, size)}
    return chains(2 * size, scores | {(a, size + b): 0.9 for a, b in between}, 0.3, "average")


@pytest.mark.parametrize("size", [10, 40, 150])
def test_a_few_high_pairs_between_two_long_chains_do_not_merge_them(size):
    found = two_long_chains(size, between=[(0, 0), (1, 4), (5, 2)])
    assert found == [list(range(size)), list(range(size, 2 * size))]


def test_two_long_chains_merge_on_many_high_pairs_though_most_pairs_are_unscored():
    between = [(a, (a + step) % 150) for a in range(150) for step in range(3)]
    assert two_long_chains(150, between) == [list(range(300))]


@given(st.integers(2, 25), st.integers(0, 1000), st.sampled_from([0.3, 0.5, 0.7]))
def test_with_every_pair_scored_it_is_scipys_average_link(count, seed, threshold):
    pairs = np.stack(np.triu_indices(count, 1), axis=1)
    scores = np.random.default_rng(seed).random(len(pairs), np.float32)
    tree = hierarchy.linkage(1 - scores.astype(float), "average")
    expected = sorted(members(hierarchy.fcluster(tree, 1 - threshold, "distance")))
    links = Links(count, pairs, scores)
    assert sorted(members(cluster(links, threshold, "average"))) == expected
    assert sorted(members(components(merges(links, 0.1, "average"), threshold))) == expected


def slow_average_link(table, threshold, pull):
    groups = [[n] for n in range(len(table))]

    def worth(pair):
        one, other = pair
        size = min(max(len(one), len(other)), 16)
        return table[np.ix_(one, other)].mean() + pull * np.log(size)

    while len(groups) > 1 and worth(best := max(combinations(groups, 2), key=worth)) > threshold:
        groups = [group for group in groups if group not in best] + [sorted(best[0] + best[1])]
    return sorted(groups)


@given(st.integers(2, 24), st.integers(0, 1000), st.sampled_from([0.55, 0.65, 0.75]))
def test_a_long_chain_pulls_by_the_log_of_its_size(count, seed, threshold):
    table = np.triu(np.random.default_rng(seed).random((count, count), np.float32), 1)
    pairs = np.stack(np.triu_indices(count, 1), axis=1)
    links = Links(count, pairs, table[*pairs.T])
    expected = slow_average_link((table + table.T).astype(float), threshold, 0.08)
    assert sorted(members(cluster(links, threshold, "average", 0.08))) == expected
    assert sorted(members(components(merges(links, 0.1, "average", 0.08), threshold))) == expected


def test_a_very_long_chain_does_not_take_in_what_plainly_differs():
    # Uncapped, the pull of 400 mentions would be 0.06 * log(400) = 0.36.
    pairs = np.stack(np.triu_indices(401, 1), axis=1)
    scores = np.where(pairs[:, 1] == 400, 0.2, 0.9).astype(np.float32)
    found = members(cluster(Links(401, pairs, scores), 0.5, "average", 0.06))
    assert sorted(map(len, found)) == [1, 400]


def test_documents_that_chains_connect_are_one_story():
    texts = ["<a|1>", "<b|2>", "<c|1> <d|3>", "<e|3>", "<f> <g>", "<h>"]
    assert gold_stories(list(map(marked, texts))) == [[0, 2, 3], [1], [4], [5]]
