"""What a corpus's own chains say about its documents."""

from collections.abc import Sequence

import numpy as np

from evcoref.linking.clustering import Links, components
from evcoref.schema.document import Document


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
    home: dict[str, int] = {}
    pairs = [
        (n, home.setdefault(mention.cluster, n))
        for n, document in enumerate(documents)
        for mention in document.mentions or ()
        if mention.cluster is not None
    ]
    table = np.array(pairs, dtype=np.int64).reshape(-1, 2)
    return members(components(Links(len(documents), table, np.ones(len(table), np.float32)), 0))


def crosses_documents(documents: Sequence[Document]) -> bool:
    return len(gold_stories(documents)) < len(documents)


def members(labels: np.ndarray) -> list[list[int]]:
    """The indices that have each label."""
    groups: dict[int, list[int]] = {}
    for n, label in enumerate(labels.tolist()):
        groups.setdefault(label, []).append(n)
    return list(groups.values())
