"""The best one-to-one pairing of key and response chains, for CEAF."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, eye_array, hstack
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

# The solver's memory is linear but its time goes with rows x columns. Connected components are
# independent, so it gets them a few at a time.
BATCH_CELLS = 2_000


def best_total(rows: NDArray, columns: NDArray, weights: NDArray) -> float:
    """The largest sum of positive `weights` over cells that share no row and no column."""
    # A cell that outweighs its best rivals in row and column together is in every best pairing.
    # That settles most cells of a real response without the solver.
    sure = weights > _best_rival(rows, weights) + _best_rival(columns, weights)
    left = ~np.isin(rows, rows[sure]) & ~np.isin(columns, columns[sure])
    total = float(weights[sure].sum())
    rows, columns, weights = rows[left], columns[left], weights[left]
    return total + sum(_solve(rows[at], columns[at], weights[at]) for at in _batches(rows, columns))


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


def _batches(rows: NDArray, columns: NDArray) -> list[NDArray]:
    """The positions of the cells, in groups of whole connected components."""
    if not len(rows):
        return []
    nodes = 2 * max(rows.max(), columns.max()) + 2
    graph = coo_array((np.ones(len(rows)), (2 * rows, 2 * columns + 1)), shape=(nodes, nodes))
    component = connected_components(graph, directed=False)[1][2 * rows]
    batch = (np.bincount(component).cumsum() // BATCH_CELLS)[component]
    order = np.argsort(batch)
    return np.split(order, np.flatnonzero(np.diff(batch[order])) + 1)


def _solve(rows: NDArray, columns: NDArray, weights: NDArray) -> float:
    # The solver wants 32-bit indices, every row paired and no weight of 0. So each row gets a
    # spare column that stands for "unpaired", and every weight is raised by 1.
    at = tuple(np.unique(x, return_inverse=True)[1].astype(np.int32) for x in (rows, columns))
    cells = coo_array((weights + 1, at))
    height = cells.shape[0]
    graph = hstack([cells, eye_array(height)], format="csr")
    return float(graph[min_weight_full_bipartite_matching(graph, maximize=True)].sum() - height)
