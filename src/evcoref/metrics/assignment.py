"""The best one-to-one pairing of key and response chains, for CEAF."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.sparse import coo_array


def best_total(rows: NDArray, columns: NDArray, weights: NDArray) -> float:
    """The largest sum of positive `weights` over cells that share no row and no column."""
    # A cell that outweighs its best rivals in row and column together is in every best pairing.
    # That settles most cells of a real response without the solver.
    sure = weights > _best_rival(rows, weights) + _best_rival(columns, weights)
    left = ~np.isin(rows, rows[sure]) & ~np.isin(columns, columns[sure])
    return float(weights[sure].sum()) + _solve(rows[left], columns[left], weights[left])


def _best_rival(lines: NDArray, weights: NDArray) -> NDArray:
    """For each cell, the largest other weight in its line, or 0."""
    order = np.argsort(-weights)
    best = order[np.unique(lines[order], return_index=True)[1]]
    first, second = np.zeros((2, lines.max(initial=0) + 1))
    first[lines[best]] = weights[best]
    np.maximum.at(second, np.delete(lines, best), np.delete(weights, best))
    rival = first[lines]
    rival[best] = second[lines[best]]
    return rival


def _solve(rows: NDArray, columns: NDArray, weights: NDArray) -> float:
    """Bipartite matching as a linear program, whose optimum is known to be integral.

    SciPy's assignment solvers, the sparse one too, take time in rows x columns, and a poor response
    ties nearly all chains into one connected component.
    """
    if not len(weights):
        return 0.0
    lines = np.unique(np.concatenate([2 * rows, 2 * columns + 1]), return_inverse=True)[1]
    cells = np.tile(np.arange(len(weights)), 2)
    uses = coo_array((np.ones(len(lines)), (lines, cells)))
    return -float(linprog(-weights, A_ub=uses, b_ub=np.ones(uses.shape[0])).fun)
