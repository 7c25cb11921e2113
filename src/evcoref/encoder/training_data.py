"""Labelled documents of one or several sources, as the encoder's training batches."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evcoref.config import EncoderParams
from evcoref.encoder.examples import Example, make_example
from evcoref.linking.features.candidates import Candidates, document_index
from evcoref.linking.features.feature import feature_matrix
from evcoref.linking.features.mention_pairs import HEAD_FEATURES, PAIR_FEATURES
from evcoref.linking.gold import chain_numbers, gold_stories, held_out
from evcoref.linking.neighbours import all_pairs, nearest
from evcoref.linking.stories import Stories
from evcoref.runtime.backend import Arrays
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import Document
from evcoref.schema.label_scheme import LabelScheme, schemes_of
from evcoref.text.tokens import Floats

_SMALL_COLLECTIONS = 0.25
"""The share of batches whose documents know no others, as in a request with a few articles."""
_NEAR_ARTICLES = 32


@dataclass(frozen=True)
class Batch:
    """Indices of examples."""

    linked: list[int]
    """Of one source. Their pairs are learnt."""
    unlinked: list[int]
    """Those that teach only triggers, types and arguments."""
    alone: bool
    """Whether the articles are compared as if no others existed."""

    @property
    def documents(self) -> list[int]:
        return self.linked + self.unlinked


def training_schemes(documents: Sequence[Document], params: EncoderParams) -> list[LabelScheme]:
    """What the encoder may learn from each document.

    Held-out documents keep their links from it. And it has one set of types: that of the first
    source with any.
    """
    schemes = schemes_of(documents)
    hidden = held_out(documents, params.held_out, params.seed)
    types = next((scheme.types for scheme in schemes if scheme.types), None)
    allowed = []
    for document, scheme in zip(documents, schemes, strict=True):
        changes = {"types": types if scheme.types == types else None}
        if document.id in hidden:
            changes["links"] = "none"
        allowed.append(scheme.model_copy(update=changes))
    return allowed


class EncoderData:
    def __init__(
        self, documents: Sequence[Document], parts: EncoderParts, params: EncoderParams
    ) -> None:
        self._params = params
        examples = (
            make_example(document, scheme, parts)
            for document, scheme in zip(documents, training_schemes(documents, params), strict=True)
            # Some of the triggers, and nothing else, would only teach that every word is one.
            if scheme.triggers == "all" or scheme.links != "none"
        )
        self.examples = [example for example in examples if example.windows]
        self._unlinked = [n for n, e in enumerate(self.examples) if e.scheme.links == "none"]
        members: dict[str, list[int]] = {}
        for n, example in enumerate(self.examples):
            if example.scheme.links != "none":
                members.setdefault(example.scheme.source, []).append(n)
        self._sources = {name: _Source(self.examples, own) for name, own in members.items()}

    def batches(self, rng: random.Random, size: int | None = None) -> list[Batch]:
        """One epoch, in batches of the parameters' size or else of `size` documents."""
        linked = [
            documents
            for source in self._sources.values()
            for order in source.passes(rng)
            for documents in self._cut(order, size)
        ]
        rng.shuffle(linked)
        # Documents without links need no company, and teach most when spread over all steps.
        unlinked = []
        for n in self._unlinked:
            weight = self.examples[n].scheme.weight * self._params.trigger_repeats
            unlinked += [n] * (int(weight) + (rng.random() < weight % 1))
        rng.shuffle(unlinked)
        return [
            Batch(documents, unlinked[step :: len(linked)], rng.random() < _SMALL_COLLECTIONS)
            for step, documents in enumerate(linked)
        ]

    def pairs(self, batch: Batch, vectors: Floats) -> Arrays:
        """The labelled pairs of the batch, with features and labels.

        `vectors` starts with those of the mentions of `batch.linked`.
        """
        examples = [self.examples[n] for n in batch.linked]
        words = [example.words for example in examples]
        scheme = examples[0].scheme
        if batch.alone:
            stories = Stories.of(own.article for own in words)
        else:
            stories = self._sources[scheme.source].stories_of(batch.linked)
        document = document_index(words)
        pairs = all_pairs(len(document))
        within = np.equal(*document[pairs].T)
        if scheme.links == "document":  # Nobody has said that two documents' events differ.
            pairs, within = pairs[within], within[within]
        candidates = Candidates(words, stories, vectors[: len(document)], pairs)
        features = [feature_matrix(PAIR_FEATURES, HEAD_FEATURES, b) for b in candidates.batches()]
        chains = chain_numbers([example.document for example in examples])[pairs]
        return {
            "pairs": pairs,
            "features": np.concatenate([np.empty((0, len(HEAD_FEATURES)), np.float32), *features]),
            "coreferent": chains[:, 0] == chains[:, 1],
            "within": within,
        }

    def _cut(self, order: Sequence[int], size: int | None) -> Iterator[list[int]]:
        batch: list[int] = []
        for n in order:
            batch.append(n)
            tokens = sum(self.examples[member].size for member in batch)
            is_long = len(batch) > 1 and tokens >= self._params.batch_tokens
            if is_long or len(batch) == (size or self._params.batch_size):
                yield batch
                batch = []
        if batch:
            yield batch


class _Source:
    """The examples of one source that have links."""

    def __init__(self, examples: Sequence[Example], members: list[int]) -> None:
        own = [examples[n] for n in members]
        self._scheme, self._members = own[0].scheme, members
        self._rows = {n: row for row, n in enumerate(members)}
        self._stories = Stories.of(example.words.article for example in own)
        gold = gold_stories([example.document for example in own])
        is_across = self._scheme.links == "collection" and len(gold) > 1
        self._blocks = list(self._with_look_alikes(gold)) if is_across else gold

    def stories_of(self, examples: Sequence[int]) -> Stories:
        return self._stories[[self._rows[n] for n in examples]]

    def passes(self, rng: random.Random) -> Iterator[list[int]]:
        """An epoch's passes over the source, each a list of examples with like ones together.

        A weight of 1.5 is one whole pass, and one over half of the stories.
        """
        left = self._scheme.weight
        while left > 0:
            blocks = rng.sample(self._blocks, max(1, round(min(left, 1) * len(self._blocks))))
            yield [self._members[row] for block in blocks for row in rng.sample(block, len(block))]
            left -= 1

    def _with_look_alikes(self, stories: list[list[int]]) -> Iterator[list[int]]:
        """Each story joined with the one that is most like it: its hard negatives."""
        story_of = {row: n for n, story in enumerate(stories) for row in story}
        found, similarity = nearest(self._stories.blended, _NEAR_ARTICLES)
        likeness: dict[tuple[int, int], float] = {}
        for row, story in story_of.items():
            for other_row, value in zip(found[row], similarity[row], strict=True):
                if (other := story_of[other_row]) != story:
                    likeness[story, other] = max(likeness.get((story, other), 0), value)
        free = set(range(len(stories)))
        for story, other in sorted(likeness, key=lambda pair: -likeness[pair]):
            if story in free and other in free:
                free -= {story, other}
                yield stories[story] + stories[other]
        yield from (stories[story] for story in sorted(free))
