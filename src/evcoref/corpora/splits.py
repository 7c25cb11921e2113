"""Splits for a corpus that comes without them."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from evcoref.errors import InputError
from evcoref.linking.gold import gold_stories
from evcoref.schema.document import Document, Split

log = logging.getLogger(__name__)

_HELD_OUT = 0.1

Story = list[int]
"""The documents that chains connect, by their indices."""


def with_splits(documents: Sequence[Document]) -> list[Document]:
    """Fill in the splits that no document has, with about a tenth of the stories each for dev and
    test. Documents that share a chain stay together. Any other document without a split trains."""
    present = {document.split for document in documents}
    missing: list[Split] = [split for split in ("dev", "test") if split not in present]
    held = _held_out(documents, missing) if missing else {}
    filled = [d.replace(split=held.get(n, d.split or "train")) for n, d in enumerate(documents)]
    if missing or None in present:
        sizes = Counter(document.split for document in filled)
        counts = ", ".join(f"{sizes[split]} {split}" for split in get_args(Split))
        log.info("filled in the splits by story: %s documents", counts)
    return filled


def _held_out(documents: Sequence[Document], missing: Sequence[Split]) -> dict[int, Split]:
    # Thresholds are tuned and scored on links, so a story without one is of no use there.
    linked = [story for story in gold_stories(documents) if _has_link(story, documents)]
    needed = len(missing) + 1
    for sources in ({None}, {None, "train"}):
        stories = [story for story in linked if {documents[n].split for n in story} <= sources]
        if len(stories) >= needed:
            break
    else:
        raise _too_few(stories, needed)
    largest = max(stories, key=len)
    # One story can be most of a corpus, and then it trains.
    if 2 * len(largest) > sum(map(len, stories)):
        stories.remove(largest)
    # A story's lot depends on no other, so a corpus that grows keeps its old splits.
    lots = sorted((_lot([documents[n] for n in story]), story) for story in stories)
    dealt = {
        split: [story for lot, story in lots if int(lot / _HELD_OUT) == turn]
        for turn, split in enumerate(missing)
    }
    # In a small corpus chance may leave a split with no story, or with none of several documents,
    # which dev needs to tune `collection` scope.
    spare = [story for lot, story in lots if int(lot / _HELD_OUT) >= len(missing)]
    if len(spare) <= len(missing):
        dealt, spare = {split: [] for split in missing}, [story for _, story in lots]
    for size in (2, 1):
        for own in dealt.values():
            found = next((story for story in spare if len(story) >= size), None)
            if found and all(len(story) < size for story in own) and (spare[1:] or not own):
                own.append(found)
                spare.remove(found)
    return {n: split for split, own in dealt.items() for story in own for n in story}


def _has_link(story: Story, documents: Sequence[Document]) -> bool:
    names = [m.cluster for n in story for m in documents[n].mentions or () if m.cluster is not None]
    return len(set(names)) < len(names)


def _too_few(stories: Sequence[Story], needed: int) -> InputError:
    if not stories:
        return InputError(
            "no document to train on has coreferent mentions. Label the events in `mentions`, and "
            "give those of one event the same `cluster`."
        )
    largest = max(map(len, stories))
    restart = (
        f"Equal `cluster` strings join {largest} documents into one story: if the names restart "
        "in each document, set the option global_chains=false. Otherwise label"
    )
    return InputError(
        f"splitting the corpus takes {needed} separate stories with coreferent mentions, and it "
        f"has {len(stories)}. {restart if largest > 1 else 'Label'} more documents."
    )


def _lot(story: Sequence[Document]) -> float:
    """Even between 0 and 1. Hashed twice, for the least of many hashes is small."""
    least = min(hashlib.sha256(document.text.encode()).digest() for document in story)
    return int.from_bytes(hashlib.sha256(least).digest()) / 2**256
