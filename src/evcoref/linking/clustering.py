"""Average-link and greedy clustering over sparse pair scores."""

import heapq
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evcoref.config import Clustering

_LARGE = 16
"""A chain's pull stops growing at this size, or a large enough chain would take in everything."""
_EXPECTED_MENTIONS = 8
"""Up to this many mentions of each chain must speak for a merge. If their pairs were not all
scored, the missing scores count as zero. Otherwise one good pair would join two whole chains."""
_AT_ONCE = 100_000


@dataclass(frozen=True)
class Links:
    """Scores for some pairs of `count` items. No pair occurs twice."""

    count: int
    pairs: NDArray[np.int64]  # [pairs, 2]
    scores: NDArray[np.float32]  # [pairs]

    def where(self, keep: NDArray[np.bool_]) -> "Links":
        return Links(self.count, self.pairs[keep], self.scores[keep])

    def best(self) -> NDArray[np.float32]:
        """Each item's highest score."""
        best = np.zeros(self.count, np.float32)
        np.maximum.at(best, self.pairs.ravel(), self.scores.repeat(2))
        return best

    def totals(self) -> NDArray[np.float32]:
        """Each item's sum of scores."""
        return np.bincount(self.pairs.ravel(), self.scores.repeat(2), self.count).astype(np.float32)


def cluster(
    links: Links, threshold: float, method: Clustering, pull: float = 0
) -> NDArray[np.int64]:
    """A chain number for each item."""
    return components(merges(links, threshold, method, pull), threshold)


def merges(links: Links, lowest: float, method: Clustering, pull: float = 0) -> Links:
    """The merges that the method makes down to the threshold `lowest`, each with its score.

    `components` of these gives the chains at any higher threshold, without clustering again.

    Average link adds `pull` times the log of the larger chain's size to a mean score: a mention is
    more likely to belong to an event that is mentioned often.
    """
    if method == "greedy":
        return links.where(links.scores > lowest)
    bonus = [pull * math.log(max(size, 1)) for size in range(_LARGE + 1)]
    # A mean above some value needs a score above it, so no chain leaves its component.
    component = components(links, lowest - bonus[-1])[links.pairs]
    return _average_link(links.where(component[:, 0] == component[:, 1]), lowest, bonus)


def components(links: Links, threshold: float) -> NDArray[np.int64]:
    left, right = links.pairs[links.scores > threshold].T
    graph = coo_array((np.ones(len(left)), (left, right)), shape=(links.count, links.count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def _average_link(links: Links, lowest: float, bonus: list[float]) -> Links:
    """Merge the two chains with the best mean score between them, again and again."""
    edges, sizes = _edges(links), [1] * links.count

    def worth(a: int, b: int) -> float:
        edge = edges[a][b]
        total, scored = edge.real, edge.imag
        expected = min(sizes[a], _EXPECTED_MENTIONS) * min(sizes[b], _EXPECTED_MENTIONS)
        return total / max(scored, expected) + bonus[max(sizes[a], sizes[b])]

    queue = [
        (-edge.real, a, b)
        for a, own in enumerate(edges)
        for b, edge in own.items()
        if a < b and edge.real > lowest
    ]
    heapq.heapify(queue)
    pairs, heights = [], [math.inf]
    while queue:
        negated, kept, gone = heapq.heappop(queue)
        if gone not in edges[kept] or worth(kept, gone) != -negated:
            continue  # One of the two has merged since.
        pairs.append((kept, gone))
        heights.append(min(heights[-1], -negated))  # A higher threshold would have stopped before.
        if len(edges[kept]) < len(edges[gone]):
            kept, gone = gone, kept
        del edges[kept][gone], edges[gone][kept]
        moved, edges[gone] = edges[gone], {}
        for other, edge in moved.items():
            del edges[other][gone]
            edges[kept][other] = edges[other][kept] = edge + edges[kept].get(other, 0)
        before, sizes[kept] = sizes[kept], min(sizes[kept] + sizes[gone], _LARGE)
        for other in moved if before == sizes[kept] else edges[kept]:
            if (value := worth(kept, other)) > lowest:
                heapq.heappush(queue, (-value, kept, other))
    table = np.array(pairs, np.int64).reshape(-1, 2)
    return Links(links.count, table, np.array(heights[1:], np.float32))


def _edges(links: Links) -> list[dict[int, complex]]:
    """An adjacency list. An edge holds a sum of scores and their count as the real and imaginary
    parts of one number, which takes a third of a tuple's memory."""
    edges: list[dict[int, complex]] = [{} for _ in range(links.count)]
    numbers = np.arange(links.count).astype(object)  # So that equal keys are one object.
    for first in range(0, len(links.scores), _AT_ONCE):
        batch = slice(first, first + _AT_ONCE)
        left, right = numbers[links.pairs[batch].T].tolist()
        for a, b, edge in zip(left, right, (links.scores[batch] + 1j).tolist(), strict=True):
            edges[a][b] = edges[b][a] = edge
    return edges
