"""Spans as token tags, and back. A word has the tag of its first token."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from evcoref.document import Argument, Document, Mention, Span
from evcoref.features.tokens import Ints, Tokens

IGNORED = -100
"""No label here: PyTorch's cross entropy passes over it."""

# SPLIT begins a discontinuous trigger, and REST is a later piece of the last SPLIT before it.
OUTSIDE, BEGIN, INSIDE, SPLIT, REST = TRIGGER_TAGS = range(5)

ROLES = ("participant", "place", "time")
ROLE_TAGS = 1 + 2 * len(ROLES)
"""Outside, then begin and inside for each role."""


def tag_triggers(document: Document, tokens: Tokens) -> Ints:
    tags = np.full(len(tokens.ids), OUTSIDE if document.annotated is None else IGNORED)
    for region in document.annotated or ():
        tags[tokens.covering(region)] = OUTSIDE
    for mention in document.mentions or ():
        first, *rest = map(tokens.covering, mention.spans)
        for piece in rest:
            tags[piece] = REST
        tags[first] = INSIDE
        tags[first[0]] = SPLIT if rest else BEGIN
    return tags


def find_triggers(tags: Ints, tokens: Tokens) -> tuple[Mention, ...]:
    triggers: list[list[list[int]]] = []  # Trigger, piece, [first token, end token].
    split: list[list[int]] = []
    for first, end in pairwise(tokens.words.tolist()):
        tag = tags[first]
        if tag == OUTSIDE:
            continue
        sentence = tokens.sentence(tokens.sentence_of(first))
        if tag == REST:
            if split and split[0][0] in sentence:
                _extend(split, first, end)
        elif tag == INSIDE and triggers and triggers[-1][-1][1] == first != sentence.start:
            triggers[-1][-1][1] = end
        elif any(map(str.isalnum, _span_text(tokens, first, end))):
            triggers.append([[first, end]])
            split = triggers[-1] if tag == SPLIT else split
    return tuple(_mention(f"m{n}", pieces, tokens) for n, pieces in enumerate(triggers, 1))


def tag_arguments(arguments: Iterable[Argument], context: range, tokens: Tokens) -> Ints:
    """Tags for the tokens of `context`. Each role is one of ROLES."""
    tags = np.zeros(len(context), dtype=np.int64)
    for argument in arguments:
        begin = 1 + 2 * ROLES.index(argument.role)
        for n, token in enumerate(tokens.covering(argument)):
            if token in context:
                tags[token - context.start] = begin + (n > 0)
    return tags


def find_arguments(tags: Sequence[int], context: range, tokens: Tokens) -> tuple[Argument, ...]:
    found: list[list[int]] = []  # First token, end token, role.
    low, high = tokens.words.searchsorted([context.start, context.stop])
    for first, end in pairwise(tokens.words[low : high + 1].tolist()):
        if tag := tags[first - context.start]:
            role, inside = divmod(tag - 1, 2)
            if inside and found and found[-1][1:] == [first, role]:
                found[-1][1] = end
            elif any(map(str.isalnum, _span_text(tokens, first, end))):
                found.append([first, end, role])
    return tuple(
        Argument(start=tokens.starts[first], end=tokens.ends[end - 1], role=ROLES[role])
        for first, end, role in found
    )


def _extend(pieces: list[list[int]], first: int, end: int) -> None:
    if pieces[-1][1] == first:
        pieces[-1][1] = end
    else:
        pieces.append([first, end])


def _span_text(tokens: Tokens, first: int, end: int) -> str:
    return tokens.text[tokens.starts[first] : tokens.ends[end - 1]]


def _mention(name: str, pieces: list[list[int]], tokens: Tokens) -> Mention:
    spans = tuple(Span(start=tokens.starts[a], end=tokens.ends[b - 1]) for a, b in pieces)
    return Mention(
        id=name,
        start=spans[0].start,
        end=spans[-1].end,
        trigger=" ".join(_span_text(tokens, *piece) for piece in pieces),
        pieces=spans if len(spans) > 1 else (),
    )
