"""From the encoder's trigger tags to mentions."""

from itertools import pairwise

from evcoref.encoder.tags import INSIDE, OUTSIDE, REST, SPLIT
from evcoref.runtime.limits import DOCUMENT_MENTIONS, MENTION_CHARACTERS
from evcoref.schema.document import Mention, Span
from evcoref.text.dutch import separable_verb
from evcoref.text.tokens import Ints, Tokens

Trigger = list[range]
"""Its words, each as its tokens."""

_REACH = 12
"""A particle looks for its verb among this many earlier triggers."""
_WIDEST = 60
"""In tokens, from a trigger's first word to its last. No clause is longer."""


def find_triggers(tags: Ints, tokens: Tokens, language: str) -> tuple[Mention, ...]:
    triggers: list[Trigger] = []
    for sentence in pairwise(tokens.sentences):
        low, high = tokens.words.searchsorted(sentence)
        words = [range(*pair) for pair in pairwise(tokens.words[low : high + 1].tolist())]
        triggers += _in_sentence(words, tags, tokens, language)
    del triggers[DOCUMENT_MENTIONS + 1 :]  # The resolver refuses a document with so many.
    return tuple(_mention(f"m{n}", trigger, tokens) for n, trigger in enumerate(triggers, 1))


def _in_sentence(words: list[range], tags: Ints, tokens: Tokens, language: str) -> list[Trigger]:
    triggers: list[Trigger] = []
    split = None
    for n, word in enumerate(words):
        tag = tags[word.start]
        # A Dutch particle that ends its clause is one, even if the encoder did not see it.
        ends_clause = language == "nl" and (n + 1 == len(words) or not tokens.is_word(words[n + 1]))
        if tag == OUTSIDE and not ends_clause:
            continue
        if language == "nl" and (verb := _verb_of(word, triggers, tokens)):
            verb.append(word)
        elif tag == REST and split and _within_reach(split, word, tokens):
            split.append(word)
        elif tag in (INSIDE, REST) and triggers and _continues(triggers[-1], word, tokens):
            triggers[-1].append(word)
        elif (
            tag not in (OUTSIDE, REST)
            and tokens.is_word(word)
            and _within_reach([word], word, tokens)
        ):
            triggers.append([word])
            split = triggers[-1] if tag == SPLIT else split
    return triggers


def _within_reach(trigger: Trigger, word: range, tokens: Tokens) -> bool:
    span = range(trigger[0].start, word.stop)
    return len(span) <= _WIDEST and len(tokens.text_of(span)) <= MENTION_CHARACTERS


def _continues(trigger: Trigger, word: range, tokens: Tokens) -> bool:
    return trigger[-1].stop == word.start and _within_reach(trigger, word, tokens)


def _verb_of(particle: range, triggers: list[Trigger], tokens: Tokens) -> Trigger | None:
    text = tokens.text_of(particle)
    near = (t for t in reversed(triggers[-_REACH:]) if _within_reach(t, particle, tokens))
    return next((t for t in near if separable_verb(tokens.text_of(t[0]), text)), None)


def _mention(name: str, words: Trigger, tokens: Tokens) -> Mention:
    while not tokens.is_word(words[-1]):
        words = words[:-1]
    pieces = words[:1]
    for word in words[1:]:
        if pieces[-1].stop == word.start:
            pieces[-1] = range(pieces[-1].start, word.stop)
        else:
            pieces.append(word)
    spans = tuple(Span(start=tokens.starts[p[0]], end=tokens.ends[p[-1]]) for p in pieces)
    return Mention(
        id=name,
        start=spans[0].start,
        end=spans[-1].end,
        trigger=" ".join(map(tokens.text_of, pieces)),
        pieces=spans if len(spans) > 1 else (),
    )
