"""Labelled documents as the encoder's training batches."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evcoref.arguments.roles import labelled_arguments, links_arguments
from evcoref.encoder.encoding import in_text_order
from evcoref.encoder.mentions import Site, locate
from evcoref.encoder.tags import IGNORED, tag_arguments, tag_triggers
from evcoref.encoder.windows import cut_windows, token_columns, windows_over
from evcoref.linking.gold import chain_numbers, gold_stories, has_chains
from evcoref.linking.lexical import Profile, profile
from evcoref.linking.neighbours import all_pairs, nearest
from evcoref.linking.pair_features import FEATURES, document_index, pair_features
from evcoref.linking.stories import story_vectors
from evcoref.runtime.backend import Arrays
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import Document
from evcoref.text.cleaning import clean
from evcoref.text.language import language_of
from evcoref.text.tokens import Floats, Ints

_SMALL_COLLECTIONS = 0.25
"""The share of batches whose documents know no others, as in a request with a few articles."""


@dataclass(frozen=True)
class Example:
    document: Document
    """As it was given. All the rest counts the tokens of the cleaned text."""
    columns: dict[str, Ints]
    windows: list[range]
    """Those with a label in them."""
    tags: Ints
    sites: list[Site]
    types: list[int]
    roles: list[Ints]
    profile: Profile


@dataclass(frozen=True)
class Batch:
    documents: list[int]
    alone: bool


class EncoderData:
    def __init__(self, documents: Sequence[Document], parts: EncoderParts) -> None:
        linked = links_arguments(documents)
        examples = (_example(document, parts, linked) for document in documents)
        self.examples = [example for example in examples if example.windows]
        self._triggers_only = [bool(e.sites) and not has_chains(e.document) for e in self.examples]
        self._stories = gold_stories([example.document for example in self.examples])
        self._across = len(self._stories) < len(self.examples)
        self._vectors = story_vectors([example.profile.bag for example in self.examples])

    def batches(self, size: int, rng: random.Random, repeats: int = 1) -> list[Batch]:
        """One epoch. A batch mixes a story with its look-alike: the hard negatives."""
        groups = list(self._with_look_alikes(rng))
        for group in groups:
            rng.shuffle(group)
        order = [document for group in groups for document in group]
        # Documents with triggers alone need no company, and teach most when spread over all steps.
        loose = [n for n in order if self._triggers_only[n]] * repeats
        order = [n for n in order if not self._triggers_only[n]]
        firsts = range(0, len(order), size)
        batches = [
            Batch(
                order[first : first + size] + loose[turn :: len(firsts)],
                alone=rng.random() < _SMALL_COLLECTIONS,
            )
            for turn, first in enumerate(firsts)
        ]
        rng.shuffle(batches)
        return batches

    def pairs(self, batch: Batch, vectors: Floats) -> Arrays:
        """The labelled pairs of the batch's mentions, with features and labels."""
        examples = [self.examples[n] for n in batch.documents]
        profiles = [example.profile for example in examples]
        stories = (
            story_vectors([profile.bag for profile in profiles])
            if batch.alone
            else self._vectors[batch.documents]
        )
        pairs = all_pairs(len(vectors))
        documents = document_index(profiles)[pairs]
        within = documents[:, 0] == documents[:, 1]
        labelled = np.array([has_chains(example.document) for example in examples])[documents]
        # Where no chain crosses documents, nobody has said that two documents' events differ.
        keep = labelled.all(axis=1) & (within | self._across)
        chains = chain_numbers([example.document for example in examples])[pairs[keep]]
        features = pair_features(profiles, stories, vectors, pairs[keep])
        return {
            "pairs": pairs[keep],
            "features": np.concatenate([np.empty((0, FEATURES), np.float32), *features]),
            "coreferent": chains[:, 0] == chains[:, 1],
            "within": within[keep],
        }

    def _with_look_alikes(self, rng: random.Random) -> Iterator[list[int]]:
        stories = rng.sample(self._stories, len(self._stories))
        if not self._across:
            yield from stories
            return
        home = {document: n for n, story in enumerate(stories) for document in story}
        found, similarity = nearest(self._vectors.shared, 32)
        best: dict[tuple[int, int], float] = {}
        for document, story in home.items():
            for other, value in zip(found[document], similarity[document], strict=True):
                if home[other] != story:
                    best[story, home[other]] = max(best.get((story, home[other]), 0), value)
        free = set(range(len(stories)))
        for story, other in sorted(best, key=lambda pair: -best[pair]):
            if story in free and other in free:
                free -= {story, other}
                yield stories[story] + stories[other]
        yield from (stories[story] for story in sorted(free))


def _example(document: Document, parts: EncoderParts, linked: bool) -> Example:
    spec = parts.spec
    given = document.replace(mentions=in_text_order(document.mentions or ()))
    language = language_of(given, spec.languages)
    document = clean(given, language).document
    mentions = document.mentions or ()
    tokens = parts.vocabulary.tokenize(document, language)
    sites = [locate(mention, tokens) for mention in mentions]
    windows = cut_windows(tokens, spec.window, spec.packed)
    if document.annotated is not None:
        needed = [*map(tokens.covering, document.annotated), *(site.context for site in sites)]
        windows = windows_over(windows, needed)
    arguments = labelled_arguments(document, linked)
    return Example(
        document=given,
        columns=token_columns(document, tokens, spec.depths),
        windows=windows,
        tags=tag_triggers(document, tokens),
        sites=sites,
        types=[spec.types.index(m.type) if m.type else IGNORED for m in mentions],
        roles=[
            tag_arguments(arguments[n], site.context, tokens)
            if arguments
            else np.full(len(site.context), IGNORED)
            for n, site in enumerate(sites)
        ],
        profile=profile(tokens, mentions, language, parts.idf),
    )
