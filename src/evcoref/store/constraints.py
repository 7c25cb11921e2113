"""Making the model's chains obey must-link and cannot-link constraints."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import product
from typing import Generic, TypeVar

from scipy.cluster.hierarchy import DisjointSet

Item = TypeVar("Item", bound=Hashable)


class Constraints(Generic[Item]):
    """Blocks of items that stay together, and the items that each must stay apart from.

    A constraint is ignored as far as it contradicts those that were added before it.
    """

    def __init__(self) -> None:
        self._blocks = DisjointSet()
        self._apart: dict[Item, set[Item]] = defaultdict(set)

    def __contains__(self, item: Item) -> bool:
        return item in self._blocks

    def link(self, items: Sequence[Item]) -> None:
        self._add(items)
        for part in self._compatible_parts(items):
            for item in part:
                self._blocks.merge(part[0], item)

    def separate(self, first: Sequence[Item], second: Sequence[Item]) -> None:
        self._add([*first, *second])
        for a, b in product(first, second):
            if not self._blocks.connected(a, b):
                self._apart[a].add(b)
                self._apart[b].add(a)

    def applied(
        self, chains: Sequence[Sequence[Item]], score: Callable[[Item, Item], float]
    ) -> list[list[Item]]:
        """Join the chains that a block connects, then cut those that hold items to keep apart.

        In a chain that is cut, a free item goes to the part with which it has the best mean score.
        """
        joined = DisjointSet(item for chain in chains for item in chain)
        for together in (*chains, *map(list, self._blocks.subsets())):
            for item in together:
                joined.merge(together[0], item)
        members: dict[Item, list[Item]] = defaultdict(list)
        for item in joined:
            members[joined[item]].append(item)
        return [part for chain in members.values() for part in self._cut(chain, score)]

    def _add(self, items: Iterable[Item]) -> None:
        for item in items:
            self._blocks.add(item)

    def _cut(self, chain: list[Item], score: Callable[[Item, Item], float]) -> list[list[Item]]:
        seeds = self._compatible_parts([item for item in chain if item in self])
        if len(seeds) <= 1:
            return [chain]
        parts = [list(seed) for seed in seeds]
        for item in chain:
            if item not in self:
                means = [sum(score(item, other) for other in seed) / len(seed) for seed in seeds]
                parts[means.index(max(means))].append(item)
        return parts

    def _compatible_parts(self, items: Sequence[Item]) -> list[list[Item]]:
        """Each item's whole block goes into the first part that has nothing to keep it out."""
        blocks: dict[Item, list[Item]] = defaultdict(list)
        for item in items:
            blocks[self._blocks[item]].append(item)
        parts: list[list[Item]] = []
        kept_out: list[set[Item]] = []
        for root, own in blocks.items():
            block = self._blocks.subset(root)
            n = next((n for n, out in enumerate(kept_out) if out.isdisjoint(block)), len(parts))
            if n == len(parts):
                parts.append([])
                kept_out.append(set())
            parts[n] += own
            kept_out[n].update(*(self._apart[item] for item in block))
        return parts
