"""Which tokens around two mentions go into a prompt."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import TypeVar

from evcoref.judges.sides import Article, PairSide

T = TypeVar("T")


def choose_context(first: PairSide, second: PairSide, budget: int) -> dict[Article, list[int]]:
    """The indices of at most `budget` tokens, for each article.

    First come the triggers, then the rest of their sentences from the triggers outwards, and then
    whole sentences before and after both mentions for as long as they fit.
    """
    kept: set[tuple[Article, int]] = set()
    for token in _alternate(_outwards_from_trigger(first), _outwards_from_trigger(second)):
        if len(kept) == budget:
            break
        kept.add(token)

    # Four directions take turns. One drops out at the first sentence that does not fit.
    directions = deque(
        (event.article, sentences(event))
        for sentences in (_sentences_before, _sentences_after)
        for event in (first, second)
    )
    while directions and len(kept) < budget:
        article, remaining = directions.popleft()
        sentence = next(remaining, None)
        if sentence is None or len(sentence) > budget:
            continue
        new = {(article, index) for index in sentence} - kept
        if len(kept) + len(new) <= budget:
            kept |= new
            directions.append((article, remaining))
    return {
        article: sorted(index for source, index in kept if source is article)
        for article in (first.article, second.article)
    }


def own_sentences(event: PairSide) -> range:
    """The token indices of the sentence, or sentences, that the trigger lies in."""
    return event.article.tokens.sentences_around(range(event.trigger[0], event.trigger[-1] + 1))


def _outwards_from_trigger(event: PairSide) -> Iterator[tuple[Article, int]]:
    start, sentence = event.trigger[0], own_sentences(event)
    leftwards, rightwards = reversed(range(sentence.start, start)), range(start + 1, sentence.stop)
    indices = chain(event.trigger, _alternate(leftwards, rightwards))
    return ((event.article, index) for index in indices)


def _sentences_before(event: PairSide) -> Iterator[range]:
    """The nearest first."""
    tokens = event.article.tokens
    return map(tokens.sentence, reversed(range(tokens.sentence_of(event.trigger[0]))))


def _sentences_after(event: PairSide) -> Iterator[range]:
    tokens = event.article.tokens
    sentence_count = len(tokens.sentences) - 1  # It holds their boundaries.
    return map(tokens.sentence, range(tokens.sentence_of(event.trigger[-1]) + 1, sentence_count))


def _alternate(one: Iterable[T], other: Iterable[T]) -> Iterator[T]:
    """An item of each in turn, and then the rest of the longer."""
    return (item for pair in zip_longest(one, other) for item in pair if item is not None)
