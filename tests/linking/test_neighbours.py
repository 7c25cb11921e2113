import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evcoref.linking import neighbours
from evcoref.linking.bags import bag_rows, unit_length


@pytest.fixture(params=[10, 1000], ids=["index", "table"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(neighbours, "FEW", request.param)


def unit_rows(bags):
    return unit_length(bag_rows(bags))


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def test_candidates_hold_the_nearest_and_products_are_those_of_the_full_matrix(either_way):
    rows = unit(np.random.default_rng(0).normal(size=(60, 4)))
    full = rows @ rows.T
    best = np.argsort(-full + 99 * np.eye(60), axis=1)[:, :8]
    pairs = neighbours.candidate_pairs(rows, 8)
    assert set(map(tuple, pairs)) >= {tuple(sorted((i, j))) for i in range(60) for j in best[i]}
    assert len(pairs) <= 60 * (8 + 3 + 3)
    assert (pairs[:, 0] < pairs[:, 1]).all()
    assert neighbours.products(rows, pairs) == pytest.approx(full[*pairs.T], abs=1e-5)


def test_two_crowds_of_look_alikes_are_still_compared_with_each_other(either_way):
    noise = np.random.default_rng(0).normal(size=(600, 8))
    pairs = neighbours.candidate_pairs(unit(0.01 * noise + np.eye(8)[np.arange(600) // 300]), 8)
    graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(600, 600))
    assert connected_components(graph, directed=False)[0] == 1


def test_a_report_finds_the_one_other_that_shares_its_rare_word(either_way):
    rows = unit_rows({"the": 0.2, f"name{n // 2}": 1, f"own{n}": 1} for n in range(400))
    found, values = neighbours.nearest(rows, 2)
    assert found[:, 0].tolist() == [n ^ 1 for n in range(400)]
    assert values == pytest.approx(np.tile([1.04 / 2.04, 0.04 / 2.04], (400, 1)), abs=1e-5)


def test_a_report_that_shares_no_word_has_no_neighbour_of_any_weight(either_way):
    _, values = neighbours.nearest(unit_rows({f"own{n}": 1} for n in range(30)), 3)
    assert not values.any()
