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
    gold, predicted = chain_labels(aligned, "key", scope), chain_labels(aligned, "response", scope)
    found: list[list[Mistake]] = [[] for _ in aligned]
    in_both = []
    for n, pair in enumerate(aligned):
        if pair.key and pair.response:
            in_both.append(n)
        else:
            found[n].append("missed trigger" if pair.key else "extra trigger")
    for n in _outside_largest_part({n: (predicted[n], gold[n]) for n in in_both}):
        found[n].append("wrong link")
    for n in _outside_largest_part({n: (gold[n], predicted[n]) for n in in_both}):
        found[n].append("missed link")
    return found


def _outside_largest_part(mentions: Mapping[int, tuple[int, int]]) -> Iterator[int]:
    """The mentions that are not in their chain's largest part. Of equal parts, the first counts.

    `mentions` gives each one's chain on one side, and its part: its chain on the other side.
    """
    largest: dict[int, int] = {}
    for (chain, part), _ in Counter(mentions.values()).most_common():
        largest.setdefault(chain, part)
    return (n for n, (chain, part) in mentions.items() if part != largest[chain])
