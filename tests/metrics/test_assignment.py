import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from evcoref.metrics import assignment


@pytest.mark.parametrize("batch", [1, 7, 2_000])
@pytest.mark.parametrize("levels", [1, 3, 1_000])
def test_the_total_is_that_of_the_dense_hungarian_method(monkeypatch, batch, levels):
    monkeypatch.setattr(assignment, "BATCH_CELLS", batch)
    random = np.random.default_rng(0)
    for _ in range(20):
        shape = random.integers(1, 40, size=2)
        dense = random.integers(1, levels + 1, shape) / levels * (random.random(shape) < 0.06)
        rows, columns = dense.nonzero()
        expected = dense[linear_sum_assignment(dense, maximize=True)].sum()
        assert assignment.best_total(rows, columns, dense[rows, columns]) == pytest.approx(expected)


def test_the_heaviest_cell_gives_way_to_two_lighter_ones():
    assert assignment.best_total(*map(np.array, ([0, 0, 1], [0, 1, 0], [3.0, 2.0, 2.0]))) == 4
