import numpy as np
import pytest

from evcoref.config import UndersampleParams
from evcoref.judges.sampling.statistics import pair_statistics
from evcoref.judges.sampling.strategies import Pool, undersample


def pool(degrees, chains):
    angles = np.radians(degrees)
    return Pool(np.stack([np.cos(angles), np.sin(angles)], axis=1), np.array(chains))


# Mention:    0  1   2   3   4   5, on a circle, so that similarity falls with the angle.
POOL = pool([0, 10, 25, 45, 120, 170], [0, 0, 1, 1, 2, 3])
POSITIVES = {(0, 1), (2, 3)}


def kept(pools=(POOL,), **params):
    return [
        set(map(tuple, pairs.tolist())) for pairs in undersample(pools, UndersampleParams(**params))
    ]


@pytest.mark.parametrize(
    ("params", "negatives"),
    [
        # Nearest other-chain mention: 0->2, 1->2, 2->1, 3->1, 4->5, 5->4.
        ({"strategy": "corefnm", "k": 1}, {(0, 2), (1, 2), (4, 5)}),
        # The two nearest of 0 to 3 are one of their own chain and one of another. 4 and 5 drop.
        ({"strategy": "corefenn1", "k": 2}, {(0, 2), (0, 3), (1, 2), (1, 3)}),
        # One neighbour always agrees with itself, so every mention drops.
        ({"strategy": "corefenn1", "k": 1}, set()),
        # cos 35 = 0.82 and cos 45 = 0.71.
        ({"strategy": "corefenn2", "gamma": 0.8}, {(0, 2), (1, 2), (1, 3)}),
    ],
)
def test_strategy_keeps_all_positives_and_these_negatives(params, negatives):
    assert kept(**params) == [POSITIVES | negatives]


def test_corefnm_keeps_a_pair_only_if_its_earlier_mention_picked_the_later():
    # 0 and 1 pick each other. 2 picks 1, which comes before it.
    assert kept([pool([0, 10, 30], [0, 1, 2])], k=1) == [{(0, 1)}]
    assert kept([pool([30, 10, 0], [0, 1, 2])], k=1) == [{(0, 1), (1, 2)}]


def test_no_sampling_keeps_all_fifteen_pairs():
    assert len(kept(strategy="none")[0]) == 15


def test_a_k_beyond_the_document_keeps_what_there_is():
    assert kept([pool([0, 9], [0, 1]), pool([0], [0])], k=3) == [{(0, 1)}, set()]


def test_random_sampling_balances_over_the_whole_split():
    pools = [pool([0, 1, 2], [0, 0, 0]), pool([0, 1, 2, 3], [0, 1, 2, 3])]
    assert list(map(len, kept(pools, strategy="random"))) == [3, 3]
    assert kept(pools, strategy="random") == kept(pools, strategy="random")
    assert kept(pools, strategy="random") != kept(pools, strategy="random", seed=1)


def test_statistics_sort_the_negative_pairs_by_their_chains():
    chains = [0] * 11 + [1, 1, 2, 2, 3]
    pairs = np.array([[0, 1], [0, 11], [0, 15], [11, 13], [13, 15]])
    assert pair_statistics([pool(range(16), chains)], [pairs]) == {
        "coref": 1,
        "non_coref": 4,
        "all": 5,
        "singleton": 50.0,
        "long": 25.0,
        "short": 25.0,
    }
