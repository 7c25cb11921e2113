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
    unsettled = ~np.isin(rows, rows[sure]) & ~np.isin(columns, columns[sure])
    total = float(weights[sure].sum())
    rows, columns, weights = rows[unsettled], columns[unsettled], weights[unsettled]
    for cells in _batches(rows, columns):
        total += _solve(rows[cells], columns[cells], weights[cells])
    return total


def _best_rival(lines: NDArray, weights: NDArray) -> NDArray:
    """For each cell, the largest other weight in its line, or 0. A line is a row or a column."""
    heaviest_first = np.argsort(-weights)
    _, first_in_line = np.unique(lines[heaviest_first], return_index=True)
    best = heaviest_first[first_in_line]  # The heaviest cell of each line.
    largest, second_largest = np.zeros((2, lines.max(initial=0) + 1))
    largest[lines[best]] = weights[best]
    np.maximum.at(second_largest, np.delete(lines, best), np.delete(weights, best))
    rival = largest[lines]
    rival[best] = second_largest[lines[best]]
    return rival


def _batches(rows: NDArray, columns: NDArray) -> list[NDArray]:
    """The indices of the cells, in groups of whole connected components."""
    if not len(rows):
        return []
    # A graph with the rows as its even nodes, the columns as its odd ones, and the cells as edges.
    row_nodes, column_nodes = 2 * rows, 2 * columns + 1
    nodes = max(row_nodes.max(), column_nodes.max()) + 1
    graph = coo_array((np.ones(len(rows)), (row_nodes, column_nodes)), shape=(nodes, nodes))
    _, component_of_node = connected_components(graph, directed=False)
    component_of_cell = component_of_node[row_nodes]
    batch_of_component = np.bincount(component_of_cell).cumsum() // BATCH_CELLS
    batch_of_cell = batch_of_component[component_of_cell]
    order = np.argsort(batch_of_cell)
    batch_starts = np.flatnonzero(np.diff(batch_of_cell[order])) + 1
    return np.split(order, batch_starts)


def _solve(rows: NDArray, columns: NDArray, weights: NDArray) -> float:
    # The solver wants 32-bit indices, every row paired and no weight of 0. So each row gets a
    # spare column that stands for "unpaired", and every weight is raised by 1.
    _, rows = np.unique(rows, return_inverse=True)
    _, columns = np.unique(columns, return_inverse=True)
    cells = coo_array((weights + 1, (rows.astype(np.int32), columns.astype(np.int32))))
    row_count = cells.shape[0]
    graph = hstack([cells, eye_array(row_count)], format="csr")
    pairing = min_weight_full_bipartite_matching(graph, maximize=True)
    return float(graph[pairing].sum() - row_count)
