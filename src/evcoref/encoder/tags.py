"""Triggers and arguments as token tags. A word has the tag of its first token."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from evcoref.arguments.roles import ROLES
from evcoref.schema.document import Argument, Document
from evcoref.text.phrases import whole_phrases
from evcoref.text.tokens import Floats, Ints, Tokens

IGNORED = -100
"""No label here: PyTorch's cross entropy passes over it."""

# SPLIT begins a discontinuous trigger, and REST is a later piece of the last SPLIT before it.
OUTSIDE, BEGIN, INSIDE, SPLIT, REST = TRIGGER_TAGS = range(5)

ROLE_TAGS = 1 + 2 * len(ROLES)
"""Outside, then begin and inside for each role."""


def tag_triggers(document: Document, tokens: Tokens, complete: bool = True) -> Ints:
    """Unless the labels are `complete`, an unmarked word may be a trigger, and has no tag."""
    unmarked = OUTSIDE if complete else IGNORED
    tags = np.full(len(tokens.ids), unmarked if document.annotated is None else IGNORED)
    for region in document.annotated or ():
        tags[tokens.covering(region)] = unmarked
    for mention in document.mentions or ():
        first, *rest = map(tokens.covering, mention.spans)
        for piece in rest:
            tags[piece] = REST
        tags[first] = INSIDE
        tags[first[0]] = SPLIT if rest else BEGIN
    return tags


def tag_arguments(arguments: Iterable[Argument], context: range, tokens: Tokens) -> Ints:
    """Tags for the tokens of `context`. Each role is one of ROLES."""
    tags = np.zeros(len(context), dtype=np.int64)
    for argument in arguments:
        begin = 1 + 2 * ROLES.index(argument.role)
        for n, token in enumerate(tokens.covering(argument)):
            if token in context:
                tags[token - context.start] = begin + (n > 0)
    return tags


def role_tags(logits: Floats, least_confidence: float) -> Ints:
    """[mentions, context, ROLE_TAGS] -> the best tag of each token.

    A run of tagged tokens is dropped unless one of them has its role with `least_confidence`.
    """
    tags = logits.argmax(axis=-1)
    by_role = softmax(logits, axis=-1)[..., 1:].reshape(*tags.shape, len(ROLES), 2).sum(axis=-1)
    role = (tags + 1) // 2  # 0 is outside.
    starts_run = (np.diff(role, prepend=-1) != 0) | (tags % 2 == 1)
    run = starts_run.cumsum().reshape(tags.shape)
    is_sure = np.bincount(run.ravel(), by_role.max(axis=-1).ravel() >= least_confidence) > 0
    return tags * is_sure[run]


def find_arguments(tags: Sequence[int], context: range, tokens: Tokens) -> tuple[Argument, ...]:
    found: list[list[int]] = []  # First token, end token, role.
    low, high = tokens.words.searchsorted([context.start, context.stop])
    for first, end in pairwise(tokens.words[low : high + 1].tolist()):
        if tag := tags[first - context.start]:
            role, inside = divmod(tag - 1, 2)
            if inside and found and found[-1][1:] == [first, role]:
                found[-1][1] = end
            elif tokens.is_word(range(first, end)):
                found.append([first, end, role])
    if not found:
        return ()
    spans = [(tokens.starts[first], tokens.ends[end - 1]) for first, end, _ in found]
    sentence = tokens.starts[context[0]], tokens.ends[context[-1]]
    phrases = whole_phrases(tokens.text, sentence, spans)
    return tuple(_argument(start, end, found[n][2]) for n, start, end in phrases)


@lru_cache(maxsize=256)
def _argument(start: int, end: int, role: int) -> Argument:
    """The events of a sentence share most of their arguments, and validating one takes long."""
    return Argument(start=start, end=end, role=ROLES[role])
