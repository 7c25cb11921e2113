"""The one pass over a document: its triggers, and the labels and vectors of each mention."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from evcoref.encoder.mentions import Site, locate, mention_batches, mention_inputs
from evcoref.encoder.states import States, zero_states
from evcoref.encoder.tags import find_arguments, role_tags
from evcoref.encoder.triggers import find_triggers
from evcoref.encoder.windows import (
    cut_windows,
    token_columns,
    window_batches,
    window_inputs,
    windows_over,
)
from evcoref.linking.lexical import DocumentWords, document_words
from evcoref.runtime.backend import Arrays, Backend, Tagged
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import STATUSES, Document, Mention
from evcoref.text.cleaning import Cleaned, clean
from evcoref.text.language import language_of
from evcoref.text.tokens import Floats, Ints, Tokens

BATCH_TOKENS = 1024


@dataclass(frozen=True)
class EncodedDocument:
    document: Document
    """As it was given."""
    language: str
    mentions: tuple[Mention, ...]
    """Given or detected, in text order, with the encoder's own types, status and arguments."""
    vectors: Floats  # [mentions, views, size]
    kinds: Floats  # [mentions, kinds]
    words: DocumentWords
    cleaned: Document
    """As the models read it: the cleaned text, with `mentions` counted in it."""

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for copies of one article, whatever their ids and written form.

        The same words in another month are no copy. The linker decides if they are one story.
        """
        published = self.words.article.published
        text, spans = self.cleaned.text, [mention.spans for mention in self.cleaned.mentions or ()]
        cuts = sorted(
            {0, len(text), *(at for own in spans for s in own for at in (s.start, s.end))}
        )
        number = {at: n for n, at in enumerate(cuts)}
        content = (
            self.language,
            published and (published.year, published.month),
            [" ".join(text[start:end].split()) for start, end in pairwise(cuts)],
            [[(number[span.start], number[span.end]) for span in own] for own in spans],
            [mention.sentence for mention in self.words.mentions],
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

    @property
    def found(self) -> Document:
        """The given document, with `mentions`."""
        return self.document.replace(mentions=self.mentions)

    def described(self, as_given: bool) -> tuple[Mention, ...]:
        """`mentions`; or, if `as_given` and they were given, the same with what they came with."""
        given = self.document.mentions
        return in_text_order(given) if as_given and given else self.mentions


@dataclass
class _Draft:
    """A document on its way through the encoder. Tokens outside `windows` keep zeros."""

    cleaned: Cleaned
    language: str
    tokens: Tokens
    windows: Sequence[range]
    given: tuple[Mention, ...] | None
    """In the cleaned text, but in the order that they have in the text as given."""
    tags: Ints
    states: States = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    def add(self, places: Ints, outputs: Arrays) -> None:
        if not self.states.size:
            self.states = zero_states(len(self.tags), outputs["states"].shape[-1])
        real = places >= 0
        self.states[places[real]] = outputs["states"][real]
        self.tags[places[real]] = outputs["triggers"][real].argmax(axis=-1)


class DocumentEncoder:
    """Documents never share a batch: int8 scales are set per batch, so one document's result
    would depend on the others."""

    def __init__(self, parts: EncoderParts, backend: Backend) -> None:
        self.parts, self.backend = parts, backend

    def read(self, documents: Iterable[Document]) -> Iterator[EncodedDocument]:
        return self._read(map(self._draft, documents))

    def detect_in_annotated(self, documents: Iterable[Document]) -> Iterator[EncodedDocument]:
        """Set the given mentions aside, and find them again in the regions that were labelled."""
        return self._read(
            self._draft(d.replace(mentions=None), in_annotated=True) for d in documents
        )

    def restore(
        self, document: Document, mentions: tuple[Mention, ...], vectors: Floats, kinds: Floats
    ) -> EncodedDocument:
        """An encoding again from those of its fields that the graphs gave, without running them."""
        language = language_of(document, self.parts.spec.languages)
        cleaned = clean(document.replace(mentions=mentions), language).document
        starts = self.parts.vocabulary.tokenize(cleaned, language).sentence_starts
        words = document_words(cleaned, starts, language, self.parts.idf)
        return EncodedDocument(document, language, mentions, vectors, kinds, words, cleaned)

    def _draft(self, document: Document, in_annotated: bool = False) -> _Draft:
        spec = self.parts.spec
        language = language_of(document, spec.languages)
        cleaned = clean(document, language)
        tokens = self.parts.vocabulary.tokenize(cleaned.document, language)
        windows, given = cut_windows(tokens, spec.window, spec.packed), None
        if document.mentions is not None:
            given = tuple(map(cleaned.from_given, in_text_order(document.mentions)))
            windows = windows_over(windows, [locate(mention, tokens).context for mention in given])
        elif in_annotated and (regions := cleaned.document.annotated) is not None:
            windows = windows_over(windows, list(map(tokens.covering, regions)))
        return _Draft(cleaned, language, tokens, windows, given, np.zeros_like(tokens.ids))

    def _read(self, drafts: Iterable[_Draft]) -> Iterator[EncodedDocument]:
        calls = (call for draft in drafts for call in self._calls(draft))
        for (draft, places), outputs in self.backend.run_all("encoder", calls):
            if places is None:
                yield self._finish(draft)
            else:
                draft.add(places, outputs)

    def _calls(self, draft: _Draft) -> Tagged[tuple[_Draft, Ints | None]]:
        """The document's batches with the places of their tokens, then an empty call to end it."""
        spec = self.parts.spec
        columns = token_columns(draft.cleaned.document, draft.tokens, spec.depths)
        for rows in window_batches(draft.windows, BATCH_TOKENS, spec.shared_rows):
            inputs, places = window_inputs(columns, rows, spec.special)
            yield (draft, places), inputs
        yield (draft, None), {}

    def _finish(self, draft: _Draft) -> EncodedDocument:
        tokens, language = draft.tokens, draft.language
        found = find_triggers(draft.tags, tokens, language) if draft.given is None else draft.given
        mentions, vectors, kinds = self._describe(found, tokens, draft.states)
        del draft.states  # The largest array, which would be held while the mentions are linked.
        cleaned = draft.cleaned.document.replace(mentions=mentions)
        words = document_words(cleaned, tokens.sentence_starts, language, self.parts.idf)
        restored = _as_given(mentions, draft.cleaned)
        return EncodedDocument(
            draft.cleaned.given, language, restored, vectors, kinds, words, cleaned
        )

    def _describe(
        self, mentions: Sequence[Mention], tokens: Tokens, states: States
    ) -> tuple[tuple[Mention, ...], Floats, Floats]:
        sites = [locate(mention, tokens) for mention in mentions]
        if not sites:
            return (), np.zeros((0, 1, 0), np.float32), np.zeros((0, 0), np.float32)
        described, vectors, kinds = [], [], []
        for numbers in mention_batches(sites):
            batch = [sites[n] for n in numbers]
            inputs = mention_inputs(batch)
            # Only the states that are used: under Triton they are copied between processes.
            used = np.unique(inputs["context"][inputs["context"] >= 0])
            for name in ("trigger", "context"):
                inputs[name] = np.where(inputs[name] < 0, -1, used.searchsorted(inputs[name]))
            outputs = self.backend.run("mentions", {"states": states[used], **inputs})
            vectors.append(outputs["vectors"])
            kinds.append(outputs["kinds"])
            best = {name: self._choose(name, outputs[name]) for name in self.parts.spec.heads}
            for n, site in enumerate(batch):
                labels = {name: rows[n] for name, rows in best.items()}
                described.append(self._labelled(mentions[numbers[n]], labels, site, tokens))
        return tuple(described), np.concatenate(vectors), np.concatenate(kinds)

    def _choose(self, head: str, logits: Floats) -> list[Any]:
        if head == "roles":
            return role_tags(logits, self.parts.spec.argument_confidence).tolist()
        return logits.argmax(axis=-1).tolist()

    def _labelled(
        self, mention: Mention, labels: dict[str, Any], site: Site, tokens: Tokens
    ) -> Mention:
        """With the labels that the encoder's heads chose, in place of any that it came with."""
        roles, types = labels.get("roles"), self.parts.spec.types
        if "statuses" in labels:
            mention = mention.replace(status=STATUSES[labels["statuses"]])
        return mention.replace(
            cluster=None,
            type=types[labels["types"]] if "types" in labels else None,
            arguments=find_arguments(roles, site.context, tokens) if roles else (),
        )


def _as_given(mentions: tuple[Mention, ...], cleaned: Cleaned) -> tuple[Mention, ...]:
    """The encoder's mentions in the text as given. A given mention keeps its very own span."""
    if cleaned.given.mentions is None:
        return tuple(map(cleaned.to_given, mentions))
    return tuple(
        found.replace(
            start=given.start,
            end=given.end,
            pieces=given.pieces,
            trigger=given.trigger,
            arguments=tuple(map(cleaned.span_to_given, found.arguments)),
        )
        for given, found in zip(in_text_order(cleaned.given.mentions), mentions, strict=True)
    )


def in_text_order(mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    return tuple(sorted(mentions, key=lambda m: (m.start, m.end, [p.end for p in m.pieces])))
