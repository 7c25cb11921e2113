"""The one rule by which events and stories keep their ids when their members change.

An old id follows the largest part of its members. If several ids arrive at the same new set, the
oldest lives on there, and the others are merged into it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

Member = TypeVar("Member", bound=Hashable)


@dataclass(frozen=True)
class Succession:
    """An id is a number here, and a lower one is older."""

    ids: list[int]
    """One for each new set."""
    merged_into: dict[int, int]
    split_from: dict[int, int]
    """For each new id that has members of an old one: the old id that it has most of."""


def carry_over(
    old: Mapping[Member, int],
    new: Sequence[Sequence[Member]],
    fresh_ids: Callable[[int], Iterable[int]],
) -> Succession:
    """`old` has the id that each member had. `fresh_ids(n)` gives n ids that were never used."""
    overlaps = [Counter(old[member] for member in members if member in old) for members in new]
    largest_part: dict[int, int] = {}
    for n, overlap in enumerate(overlaps):
        for old_id, size in overlap.items():
            if old_id not in largest_part or size > overlaps[largest_part[old_id]][old_id]:
                largest_part[old_id] = n
    arrivals = defaultdict(list)
    for old_id, n in sorted(largest_part.items()):
        arrivals[n].append(old_id)
    ids = {n: oldest for n, (oldest, *_) in arrivals.items()}
    merged_into = {other: oldest for oldest, *others in arrivals.values() for other in others}

    # Of the sets that are new together, the larger counts as older: a merge then renames less.
    unnamed = sorted(set(range(len(new))) - ids.keys(), key=lambda n: (-len(new[n]), n))
    ids |= zip(unnamed, fresh_ids(len(unnamed)), strict=True)
    split_from = {ids[n]: overlaps[n].most_common(1)[0][0] for n in unnamed if overlaps[n]}
    return Succession([ids[n] for n in range(len(new))], merged_into, split_from)
