"""Which mentions a response has wrong, given a key."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from evcoref.metrics.documents import Aligned, chain_labels
from evcoref.schema.document import Scope

Mistake = Literal["wrong link", "missed link", "missed trigger", "extra trigger"]


def mistakes(aligned: Sequence[Aligned], scope: Scope) -> list[list[Mistake]]:
    """Each mention's mistakes.

    A mention has a wrong link if the key parts it from the largest part of its predicted chain,
    and a missed link if the response parts it from the largest part of its true chain.
    """
    true, said = chain_labels(aligned, "key", scope), chain_labels(aligned, "response", scope)
    both = [n for n, pair in enumerate(aligned) if pair.key and pair.response]
    found: list[list[Mistake]] = [
        [] if pair.key and pair.response else ["missed trigger" if pair.key else "extra trigger"]
        for pair in aligned
    ]
    for n in _strays({n: (said[n], true[n]) for n in both}):
        found[n].append("wrong link")
    for n in _strays({n: (true[n], said[n]) for n in both}):
        found[n].append("missed link")
    return found


def _strays(places: Mapping[int, tuple[int, int]]) -> Iterator[int]:
    """From mention -> (chain, part): those outside their chain's largest part, or its first."""
    largest: dict[int, int] = {}
    for (chain, part), _ in Counter(places.values()).most_common():
        largest.setdefault(chain, part)
    return (n for n, (chain, part) in places.items() if part != largest[chain])
