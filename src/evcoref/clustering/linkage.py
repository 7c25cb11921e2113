"""Average-link and greedy clustering over sparse pair scores."""

import heapq
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evcoref.config import Clustering


@dataclass(frozen=True)
class Links:
    """Scores for some pairs of `count` items. No pair occurs twice."""

    count: int
    pairs: NDArray[np.int64]  # [pairs, 2]
    scores: NDArray[np.float32]  # [pairs]

    def where(self, keep: NDArray[np.bool_]) -> "Links":
        return Links(self.count, self.pairs[keep], self.scores[keep])


def cluster(links: Links, threshold: float, method: Clustering) -> NDArray[np.int64]:
    """A chain number for each item."""
    return components(merges(links, threshold, method), threshold)


def merges(links: Links, lowest: float, method: Clustering) -> Links:
    """Links whose components above any threshold from `lowest` up are the method's chains."""
    if method == "greedy":
        return links.where(links.scores > lowest)
    # An average above the threshold needs a score above it, so no chain leaves its component.
    component = components(links, lowest)[links.pairs]
    return _average_link(links.where(component[:, 0] == component[:, 1]), lowest)


def components(links: Links, threshold: float) -> NDArray[np.int64]:
    left, right = links.pairs[links.scores > threshold].T
    graph = coo_array((np.ones(len(left)), (left, right)), shape=(links.count, links.count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def _average_link(links: Links, lowest: float) -> Links:
    """Merge the two chains with the best mean over their scored pairs, again and again."""
    edges: list[dict[int, tuple[float, int]]] = [{} for _ in range(links.count)]  # Sum, count.
    queue = []
    for (a, b), score in zip(links.pairs.tolist(), links.scores.tolist(), strict=True):
        edges[a][b] = edges[b][a] = score, 1
        if score > lowest:
            queue.append((-score, a, b, 1))
    heapq.heapify(queue)
    pairs, means = [], []
    while queue:
        negated, kept, gone, count = heapq.heappop(queue)
        if edges[kept].get(gone, (0, 0))[1] != count:
            continue  # One of the two has merged since.
        pairs.append((kept, gone))
        means.append(-negated)
        if len(edges[kept]) < len(edges[gone]):
            kept, gone = gone, kept
        del edges[kept][gone], edges[gone][kept]
        for other, (total, count) in edges[gone].items():
            del edges[other][gone]
            more, more_count = edges[kept].get(other, (0, 0))
            total, count = edges[kept][other] = edges[other][kept] = (
                total + more,
                count + more_count,
            )
            if total > lowest * count:
                heapq.heappush(queue, (-total / count, kept, other, count))
        edges[gone] = {}
    return Links(links.count, np.array(pairs, np.int64).reshape(-1, 2), np.array(means, np.float32))
