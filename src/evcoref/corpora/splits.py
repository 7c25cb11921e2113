"""Splits for a corpus that comes without them."""

import hashlib
from collections.abc import Sequence

from evcoref.clustering.gold import gold_stories
from evcoref.document import Document, Split

_HELD_OUT = 0.1


def with_splits(documents: Sequence[Document]) -> list[Document]:
    """Fill in the splits that no document has, with about a tenth of the stories each for dev and
    test. Documents that share a chain stay together. Any other document without a split trains."""
    present = {document.split for document in documents}
    missing: list[Split] = [split for split in ("test", "dev") if split not in present]
    stories = [
        story for story in gold_stories(documents) if all(not documents[n].split for n in story)
    ]
    stories.sort(key=lambda story: min(_fingerprint(documents[n]) for n in story))
    size = max(1, round(_HELD_OUT * len(stories)))
    held = {
        n: split
        for turn, split in enumerate(missing)
        for story in stories[turn * size : (turn + 1) * size]
        for n in story
    }
    return [d.replace(split=d.split or held.get(n, "train")) for n, d in enumerate(documents)]


def _fingerprint(document: Document) -> bytes:
    return hashlib.sha256(document.text.encode()).digest()
