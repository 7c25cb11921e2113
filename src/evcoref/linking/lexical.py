"""A document and its mentions as weighted bags of words."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from evcoref.schema.document import Mention
from evcoref.text.tokens import Tokens
from evcoref.text.words import WORD, Bag, Idf, lemma, trigger_lemmas

BAGS = ("lemma", "words", "letters", "left", "right", "near", "sentence", "names", "numbers")
"""The bags of each mention, in order."""

_LEAD = 100
"""A word this far into an article counts half: news says first what it is about."""
_REACH = 40
_QUICKLY, _SLOWLY = ([0.5 ** (step / half_life) for step in range(_REACH)] for half_life in (2, 5))


@dataclass(frozen=True)
class MentionWords:
    bags: tuple[Bag, ...]
    start: int
    sentence: int
    traits: tuple[float, ...]
    """How early, rare and often repeated the trigger is, and whether names and numbers are near."""


TRAITS = 5


class DocumentWords:
    def __init__(self, tokens: Tokens, language: str, idf: Idf) -> None:
        matches = list(WORD.finditer(tokens.text))
        self._tokens, self._language, self._idf = tokens, language, idf
        self._starts = [match.start() for match in matches]
        self._initials = [tokens.text[start] for start in self._starts]
        self._lemmas = [lemma(match[0], language) for match in matches]
        self._counts = Counter(self._lemmas)
        self._weights = {word: idf.of(word) for word in self._counts}
        self._weighed = [(word, self._weights[word]) for word in self._lemmas]

    @cached_property
    def bag(self) -> Bag:
        counts: dict[str, float] = defaultdict(float)
        for n, (word, initial) in enumerate(zip(self._lemmas, self._initials, strict=True)):
            counts[word] += (1 if initial.islower() else 2) / (1 + n / _LEAD)
        return {word: math.log1p(count) * self._weights[word] for word, count in counts.items()}

    def of(self, mention: Mention) -> MentionWords:
        tokens = self._tokens
        covered = tokens.covering(mention)
        sentence = tokens.sentences_around(covered)
        first, end = (bisect_left(self._starts, at) for at in (mention.start, mention.end))
        low = max(bisect_left(self._starts, tokens.starts[sentence[0]]), first - _REACH)
        high = min(bisect_right(self._starts, tokens.ends[sentence[-1]] - 1), end + _REACH)
        left, right = self._weighed[low:first][::-1], self._weighed[end:high]
        around = [*range(low, first), *range(end, high)]
        trigger = mention.text_in(tokens.text)
        words = trigger_lemmas(trigger, self._language)
        spelling = f"<{' '.join(words)}>"
        names = dict(self._weighed[n] for n in around if self._initials[n].isupper())
        numbers = dict(self._weighed[n] for n in around if self._initials[n].isdigit())
        near = _fading(left, _SLOWLY)
        for word, weight in _fading(right, _SLOWLY).items():
            near[word] = near.get(word, 0) + weight
        bags = (
            {spelling: 1},
            {word: self._idf.of(word) for word in words},
            Counter(spelling[n : n + 3] for n in range(len(spelling) - 2)),
            _fading(left, _QUICKLY),
            _fading(right, _QUICKLY),
            near,
            dict(self._weighed[low:high]),
            names,
            numbers,
        )
        head = max(words, key=self._idf.of)
        number = tokens.sentence_of(covered[0])
        traits = (
            1 / (1 + number),
            self._idf.of(head),
            math.log1p(self._counts[head]) / 2,
            min(len(names), 4) / 4,
            float(bool(numbers)),
        )
        return MentionWords(bags, mention.start, number, traits)


def _fading(weighed: Sequence[tuple[str, float]], shares: Sequence[float]) -> dict[str, float]:
    """Each word counts less than the one before, and only where it first comes."""
    return {
        word: weight * share
        for (word, weight), share in [*zip(weighed, shares, strict=False)][::-1]
    }


@dataclass(frozen=True)
class Profile:
    """All that the pair features need of one document."""

    bag: Bag
    mentions: Sequence[MentionWords]


def profile(tokens: Tokens, mentions: Iterable[Mention], language: str, idf: Idf) -> Profile:
    words = DocumentWords(tokens, language, idf)
    return Profile(words.bag, [words.of(mention) for mention in mentions])
