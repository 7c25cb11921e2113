"""What a corpus's own chains say about its documents."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from evcoref.linking.clustering import Links, components
from evcoref.schema.document import Document
from evcoref.schema.label_scheme import schemes_of


def has_chains(document: Document) -> bool:
    """A document in which no mention has a `cluster` was labelled for triggers alone."""
    return any(mention.cluster is not None for mention in document.mentions or ())


def chain_numbers(documents: Sequence[Document]) -> np.ndarray:
    """A number for the chain of each mention, through all the documents in order."""
    numbers: dict[object, int] = {}
    return np.array(
        [
            numbers.setdefault(object() if m.cluster is None else m.cluster, len(numbers))
            for document in documents
            for m in document.mentions or ()
        ],
        dtype=np.int64,
    )


def gold_stories(documents: Sequence[Document]) -> list[list[int]]:
    """The documents that chains connect, as lists of indices."""
    return _connected([_chain_names(document) for document in documents])


def story_numbers(documents: Sequence[Document]) -> np.ndarray:
    """For each document, the number of its gold story."""
    numbers = np.empty(len(documents), np.int64)
    for number, story in enumerate(gold_stories(documents)):
        numbers[story] = number
    return numbers


def story_families(documents: Sequence[Document]) -> list[list[int]]:
    """`gold_stories`, joined where two sources label the same text. No split may cut a family."""
    return _connected([[*_chain_names(d), ("text", d.text)] for d in documents])


def held_out(documents: Sequence[Document], share: float, seed: int) -> set[str]:
    """The ids of whole story families that make up at most `share` of each source."""
    sources = [scheme.source for scheme in schemes_of(documents)]
    room = Counter({source: int(share * size) for source, size in Counter(sources).items()})
    families = story_families(documents)
    random.Random(seed).shuffle(families)
    chosen: set[str] = set()
    for family in families:
        needed = Counter(sources[n] for n in family)
        if needed <= room:
            room -= needed
            chosen |= {documents[n].id for n in family}
    return chosen


def by_source(documents: Sequence[Document]) -> dict[str, list[Document]]:
    """Nobody has said how the events of two sources relate, so each is linked and scored alone."""
    sources: dict[str, list[Document]] = {}
    for document, scheme in zip(documents, schemes_of(documents), strict=True):
        sources.setdefault(scheme.source, []).append(document.replace(label_scheme=scheme))
    return sources


def _chain_names(document: Document) -> list[str]:
    return [m.cluster for m in document.mentions or () if m.cluster is not None]


def _connected(keys: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """The items that shared keys connect."""
    first_with: dict[Hashable, int] = {}
    pairs = [(n, first_with.setdefault(key, n)) for n, own in enumerate(keys) for key in own]
    table = np.array(pairs, dtype=np.int64).reshape(-1, 2)
    return members(components(Links(len(keys), table, np.ones(len(table), np.float32)), 0))


def crosses_documents(documents: Sequence[Document]) -> bool:
    return len(gold_stories(documents)) < len(documents)


def members(labels: np.ndarray) -> list[list[int]]:
    """The indices that have each label."""
    groups: dict[int, list[int]] = {}
    for n, label in enumerate(labels.tolist()):
        groups.setdefault(label, []).append(n)
    return list(groups.values())
