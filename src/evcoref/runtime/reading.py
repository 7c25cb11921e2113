"""The one pass over a document: triggers, types, arguments and a vector for each mention."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from evcoref.bundle.parts import EncoderParts
from evcoref.document import Document, Mention, Span
from evcoref.features.language import language_of
from evcoref.features.lexical import Profile, profile
from evcoref.features.mentions import Site, locate, mention_inputs
from evcoref.features.tags import find_arguments
from evcoref.features.tokens import Floats, Ints, Tokens
from evcoref.features.triggers import find_triggers
from evcoref.features.windows import (
    cut_windows,
    token_columns,
    window_batches,
    window_inputs,
    windows_over,
)
from evcoref.runtime.backend import Backend

BATCH_TOKENS = 2048
_BATCH_MENTIONS = 128


@dataclass(frozen=True)
class Reading:
    document: Document
    """As it was given."""
    language: str
    mentions: tuple[Mention, ...]
    """Given or detected, in text order, with the encoder's own types and arguments."""
    vectors: Floats  # [mentions, views, size]
    kinds: Floats  # [mentions, kinds]
    profile: Profile

    @cached_property
    def key(self) -> bytes:
        """The same for copies of one article, whatever their ids and blanks."""
        text, spans = self.document.text, [mention.spans for mention in self.mentions]
        cuts = sorted(
            {0, len(text), *(at for own in spans for s in own for at in (s.start, s.end))}
        )
        number = {at: n for n, at in enumerate(cuts)}
        content = (
            self.language,
            [" ".join(text[start:end].split()) for start, end in pairwise(cuts)],
            [[(number[span.start], number[span.end]) for span in own] for own in spans],
            [words.sentence for words in self.profile.mentions],
        )
        return hashlib.sha256(ascii(content).encode()).digest()

    @property
    def embeddings(self) -> Floats:
        """Unit rows, trained with the circle loss."""
        return self.vectors[:, 0]

    @property
    def gold(self) -> Document:
        """The given document, with its mentions in the order of `mentions`."""
        return self.document.replace(mentions=in_text_order(self.document.mentions or ()))

    def described(self, as_given: bool) -> tuple[Mention, ...]:
        """`mentions`; or, if `as_given` and they were given, the same with what they came with."""
        given = self.document.mentions
        return in_text_order(given) if as_given and given else self.mentions


class Reader:
    """Documents never share a batch: int8 scales are set per batch, so one document's result
    would depend on the others."""

    def __init__(self, parts: EncoderParts, backend: Backend) -> None:
        self._parts, self.backend = parts, backend

    def detect_in_annotated(self, document: Document) -> Reading:
        """Set the given mentions aside, and find them again in the regions that were labelled."""
        return self.read(document.replace(mentions=None), document.annotated)

    def read(self, document: Document, regions: Sequence[Span] | None = None) -> Reading:
        spec = self._parts.spec
        language = language_of(document, spec.languages)
        tokens = self._parts.vocabulary.tokenize(document, language)
        windows = cut_windows(tokens, spec.window, spec.packed)
        columns = token_columns(document, tokens, spec.depths)
        if document.mentions is None:
            if regions is not None:
                windows = windows_over(windows, list(map(tokens.covering, regions)))
            states, tags = self._encode(columns, windows)
            mentions = find_triggers(tags, tokens, language)
            sites = [locate(mention, tokens) for mention in mentions]
        else:
            mentions = in_text_order(document.mentions)
            sites = [locate(mention, tokens) for mention in mentions]
            states, _ = self._encode(columns, windows_over(windows, [s.context for s in sites]))
        mentions, vectors, kinds = self._describe(mentions, sites, tokens, states)
        words = profile(tokens, mentions, language, self._parts.rarity)
        return Reading(document, language, mentions, vectors, kinds, words)

    def _encode(self, columns: Mapping[str, Ints], windows: Sequence[range]) -> tuple[Floats, Ints]:
        """A state and a trigger tag for each token; zeros outside `windows`."""
        states = np.zeros((0, 0), np.float32)
        tags = np.zeros_like(columns["input_ids"])
        for rows in window_batches(windows, BATCH_TOKENS, self._parts.spec.shared_rows):
            inputs, places = window_inputs(columns, rows, self._parts.spec.special)
            outputs, real = self.backend.run("encoder", inputs), places >= 0
            if not states.size:
                states = np.zeros((len(tags), outputs["states"].shape[-1]), np.float32)
            states[places[real]] = outputs["states"][real]
            tags[places[real]] = outputs["triggers"][real].argmax(axis=-1)
        return states, tags

    def _describe(
        self, mentions: Sequence[Mention], sites: Sequence[Site], tokens: Tokens, states: Floats
    ) -> tuple[tuple[Mention, ...], Floats, Floats]:
        if not sites:
            return (), np.zeros((0, 1, 0), np.float32), np.zeros((0, 0), np.float32)
        described, vectors, kinds = [], [], []
        spec = self._parts.spec
        for first in range(0, len(sites), _BATCH_MENTIONS):
            batch = sites[first : first + _BATCH_MENTIONS]
            inputs = mention_inputs(batch)
            # Only the states that are used: under Triton they are copied between processes.
            used = np.unique(inputs["context"][inputs["context"] >= 0])
            for name in ("trigger", "context"):
                inputs[name] = np.where(inputs[name] < 0, -1, used.searchsorted(inputs[name]))
            outputs = self.backend.run("mentions", {"states": states[used], **inputs})
            vectors.append(outputs["vectors"])
            kinds.append(outputs["kinds"])
            types, roles = (outputs[name].argmax(axis=-1).tolist() for name in ("types", "roles"))
            for n, site in enumerate(batch):
                found = find_arguments(roles[n], site.context, tokens) if spec.arguments else ()
                kind = spec.types[types[n]] if spec.types else None
                described.append(
                    mentions[first + n].replace(type=kind, arguments=found, cluster=None)
                )
        return tuple(described), np.concatenate(vectors), np.concatenate(kinds)


def in_text_order(mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    return tuple(sorted(mentions, key=lambda m: (m.start, m.end, [p.end for p in m.pieces])))
