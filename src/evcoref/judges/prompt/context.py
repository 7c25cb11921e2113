"""Which tokens around two mentions go into a prompt."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, zip_longest
from typing import TypeVar

from evcoref.judges.sides import Article, PairSide

T = TypeVar("T")


def choose_context(first: PairSide, second: PairSide, budget: int) -> dict[Article, list[int]]:
    """At most `budget` tokens: the triggers, their sentences outwards from them, and then whole
    sentences around both for as long as they fit."""
    kept: dict[tuple[Article, int], None] = {}
    for place in _in_turn(_own_sentence(first), _own_sentence(second)):
        if len(kept) == budget:
            break
        kept[place] = None
    growing = [
        (event.article, _sentences(event, step)) for step in (-1, 1) for event in (first, second)
    ]
    while growing and len(kept) < budget:
        article, sentences = growing.pop(0)
        sentence = next(sentences, None)
        if sentence is None or len(sentence) > budget:
            continue
        new = [(article, token) for token in sentence if (article, token) not in kept]
        if len(kept) + len(new) <= budget:
            kept |= dict.fromkeys(new)
            growing.append((article, sentences))
    return {
        article: sorted(token for home, token in kept if home is article)
        for article in (first.article, second.article)
    }


def own_sentences(event: PairSide) -> range:
    return event.article.tokens.sentences_around(range(event.trigger[0], event.trigger[-1] + 1))


def _own_sentence(event: PairSide) -> Iterator[tuple[Article, int]]:
    start, sentence = event.trigger[0], own_sentences(event)
    around = _in_turn(range(start - 1, sentence.start - 1, -1), range(start + 1, sentence.stop))
    return ((event.article, token) for token in chain(event.trigger, around))


def _sentences(event: PairSide, step: int) -> Iterator[range]:
    tokens = event.article.tokens
    for number in count(tokens.sentence_of(event.trigger[0 if step < 0 else -1]) + step, step):
        if not 0 <= number < len(tokens.sentences) - 1:
            return
        yield tokens.sentence(number)


def _in_turn(one: Iterable[T], other: Iterable[T]) -> Iterator[T]:
    return (item for pair in zip_longest(one, other) for item in pair if item is not None)
