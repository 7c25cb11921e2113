"""A document and its mentions as weighted bags of words, which the features compare."""

import datetime
import math
import sys
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import get_args

from evcoref.schema.document import Document, Mention, Span, Status
from evcoref.text.dates import publication_date
from evcoref.text.details import (
    Detail,
    DetailKind,
    detail_of,
    evident_names,
    last_such_day,
    stated_day,
)
from evcoref.text.words import WORD, Bag, Idf, lemma, trigger_lemmas

DETAILS = get_args(DetailKind)
TRAITS = ("earliness", "trigger_idf", "trigger_repeats", "names_near", "numbers_near")
"""The numbers that describe one mention, in the order of `MentionWords.traits`."""

HALF_WEIGHT_POSITION = 100
"""A word this far into an article counts half: news says first what it is about."""
CONTEXT_WORDS = 40
"""How far a mention's context reaches on each side, within its sentence."""
LEAD_WORDS = 50
"""An article's lead is its title, and the sentences that start within this many words."""
OPENING_WORDS = 400
"""Stories are told apart by this many words. A long article would have something of any story."""
MAIN_NAMES = 4
MODIFIER_WORDS = 2
"""So many words before a trigger say which one it is: "second debate", "Trump's campaign"."""
NAME_REACH = 3
"""A name within so many words of a trigger may be its own: "the Iowa Democratic caucuses"."""
TELLING_IDF = 0.2
"""A commoner word than this, such as "the", is no modifier."""
QUICK_HALF_LIFE, SLOW_HALF_LIFE = 2, 5
"""In words from the trigger: where a word of its context counts half."""
_PRONOUNS = {
    *("it", "this", "that", "these", "those", "which", "they", "them", "one"),
    *("het", "dit", "dat", "die", "deze"),
}
_NAMING_PREPOSITIONS = {"in", "of", "at", "van", "te"}
_ENDS_PHRASE = {
    *_NAMING_PREPOSITIONS,
    *("the", "a", "an", "on", "to", "for", "by", "with", "from", "after", "and", "or", "that"),
    *("de", "het", "een", "op", "voor", "door", "met", "na", "en", "dat"),
}
_QUICK_DECAY, _SLOW_DECAY = (
    [0.5 ** (distance / half_life) for distance in range(CONTEXT_WORDS)]
    for half_life in (QUICK_HALF_LIFE, SLOW_HALF_LIFE)
)


@dataclass(frozen=True)
class MentionWords:
    bags: Mapping[str, Bag]
    start: int
    sentence: int
    traits: tuple[float, ...]
    is_pronoun: bool = False
    status: Status | None = None
    day: int | None = None
    """The day of the year, if its time spells one out."""


@dataclass(frozen=True)
class ArticleWords:
    bags: Mapping[str, Bag]
    """`words` covers the whole article, and `main_names` says whom it is about. For its opening and
    its lead there are `opening_words`, `opening_names`, `lead_numbers` and so on."""
    published: datetime.date | None
    length: int
    """Of its opening, in words."""


@dataclass(frozen=True)
class DocumentWords:
    """All that the features need of one document, apart from the encoder's vectors."""

    article: ArticleWords
    mentions: Sequence[MentionWords]
    sentence_starts: Sequence[int]


def document_words(
    document: Document, sentence_starts: Sequence[int], language: str, idf: Idf
) -> DocumentWords:
    """`document` is cleaned, and has its mentions in text order."""
    published, title = publication_date(document), document.title_text or ""
    words = NumberedWords(document.text, sentence_starts, language, idf, published, title)
    mentions = [words.around(mention) for mention in document.mentions or ()]
    return DocumentWords(words.article(), mentions, sentence_starts)


class NumberedWords:
    """The words of a text, by number. The title's words come after those of the text."""

    def __init__(
        self,
        text: str,
        sentence_starts: Sequence[int],
        language: str,
        idf: Idf,
        published: datetime.date | None = None,
        title: str = "",
    ) -> None:
        matches = list(WORD.finditer(text))
        self._text, self._language, self._idf, self._published = text, language, idf, published
        self._starts = [match.start() for match in matches]
        self._words = [match[0] for match in matches]
        self._body = range(len(matches))
        if title.casefold() not in text.casefold():
            self._words += WORD.findall(title)
        self._title = range(len(matches), len(self._words))
        self._offsets = [0, *sentence_starts[1:], len(text)]
        """Of each sentence, then of the end of the text."""
        firsts = {bisect_left(self._starts, start) for start in sentence_starts}
        self._sentence_bounds = sorted({0, *firsts, self._title.start, self._title.stop})
        self._lemmas = [lemma(word, language) for word in self._words]
        self._counts = Counter(self._lemmas[: len(matches)])
        self._weights = {word: idf.of(word) for word in set(self._lemmas)}
        self._weighted = [(word, self._weights[word]) for word in self._lemmas]
        self._detail_cache: dict[range, dict[str, dict[str, float]]] = {}

    def article(self) -> ArticleWords:
        counts: dict[str, float] = defaultdict(float)
        for n in (*self._title, *self._body):
            position = n if n in self._body else 0
            emphasis = 1 if self._words[n][0].islower() else 2
            counts[self._lemmas[n]] += emphasis / (1 + position / HALF_WEIGHT_POSITION)
        words = {word: math.log1p(count) * self._weights[word] for word, count in counts.items()}
        lead_end = next((at for at in self._sentence_bounds if at >= LEAD_WORDS), self._body.stop)
        lead = [*self._title, *self._body[:lead_end]]
        opening = [*self._title, *self._body[:OPENING_WORDS]]
        bags: dict[str, Bag] = {"words": words, "main_names": self._main_names(opening, counts)}
        for part, numbers in (("opening", opening), ("lead", lead)):
            bags[f"{part}_words"] = dict(self._weighted[n] for n in numbers)
            bags |= {f"{part}_{kind}": bag for kind, bag in self._details_in(numbers).items()}
        return ArticleWords(bags, self._published, len(opening))

    def _main_names(self, opening: Sequence[int], counts: Mapping[str, float]) -> Bag:
        """Whom the article is about: the rarest and most repeated names of its opening."""
        weights: dict[str, float] = defaultdict(float)
        for word, word_lemma in {self._words[n]: self._lemmas[n] for n in opening}.items():
            if (detail := self._details[word]) and detail.kind == "names":
                weight = counts[word_lemma] * self._weights[word_lemma] ** 2
                weights[detail.value] = max(weights[detail.value], weight)
        return dict(sorted(weights.items(), key=lambda item: -item[1])[:MAIN_NAMES])

    def around(self, mention: Mention) -> MentionWords:
        trigger = self._between(mention.start, mention.end)
        sentence_number, last = self._sentence_at(mention.start), self._sentence_at(mention.end - 1)
        sentence = self._between(self._offsets[sentence_number], self._offsets[last + 1])
        context = range(
            max(sentence.start, trigger.start - CONTEXT_WORDS),
            min(sentence.stop, trigger.stop + CONTEXT_WORDS),
        )
        lemmas = trigger_lemmas(mention.text_in(self._text), self._language)
        bags = self._trigger_bags(lemmas) | self._context_bags(trigger, context)
        bags |= self._argument_bags(mention)
        bags["own_names"] = self._own_names(trigger, context)
        if context not in self._detail_cache:
            self._detail_cache[context] = self._details_in(context)
        bags |= self._detail_cache[context]
        head = max(lemmas, key=self._idf.of)
        traits = (
            1 / (1 + sentence_number),
            self._idf.of(head),
            math.log1p(self._counts[head]) / 2,
            min(len(bags["capitalised"]), 4) / 4,
            float(bool(bags["digits"])),
        )
        is_pronoun = mention.text_in(self._text).lower() in _PRONOUNS
        return MentionWords(
            bags,
            mention.start,
            sentence_number,
            traits,
            is_pronoun,
            mention.status,
            self._day(mention),
        )

    def _trigger_bags(self, lemmas: Sequence[str]) -> dict[str, Bag]:
        spelling = f"<{' '.join(lemmas)}>"
        trigrams = (spelling[n : n + 3] for n in range(len(spelling) - 2))
        return {
            "lemma": {spelling: 1},
            "trigger_words": {word: self._idf.of(word) for word in lemmas},
            "trigger_trigrams": Counter(map(sys.intern, trigrams)),  # Or each mention has copies.
        }

    def _context_bags(self, trigger: range, context: range) -> dict[str, Bag]:
        left = self._weighted[context.start : trigger.start][::-1]
        right = self._weighted[trigger.stop : context.stop]
        near = _decaying(left, _SLOW_DECAY)
        for word, weight in _decaying(right, _SLOW_DECAY).items():
            near[word] = near.get(word, 0) + weight
        others = [n for n in context if n not in trigger]
        return {
            "left": _decaying(left, _QUICK_DECAY),
            "right": _decaying(right, _QUICK_DECAY),
            "modifiers": {word: idf for word, idf in left[:MODIFIER_WORDS] if idf > TELLING_IDF},
            "near": near,
            "sentence": dict(self._weighted[context.start : context.stop]),
            "capitalised": dict(self._weighted[n] for n in others if self._words[n][0].isupper()),
            "digits": dict(self._weighted[n] for n in others if self._words[n][0].isdigit()),
        }

    def _argument_bags(self, mention: Mention) -> dict[str, Bag]:
        def words_of(spans: Iterable[Span]) -> list[int]:
            return [n for span in spans for n in self._between(span.start, span.end)]

        bags: dict[str, Bag] = {
            role: dict(
                self._weighted[n] for n in words_of(a for a in mention.arguments if a.role == role)
            )
            for role in ("participant", "place")
        }
        details = self._details_in(words_of(mention.arguments))
        weekdays, published = details["weekdays"], self._published
        days = [last_such_day(weekday, published) for weekday in weekdays] if published else []
        bags["argument_days"] = {day.isoformat(): 1 for day in days}
        return bags | {f"argument_{kind}": bag for kind, bag in details.items()}

    def _day(self, mention: Mention) -> int | None:
        times = (self._between(a.start, a.end) for a in mention.arguments if a.role == "time")
        return stated_day([self._words[n] for time in times for n in time])

    def _own_names(self, trigger: range, context: range) -> Bag:
        """The names that say which one it is: "Hurricane Dorian", "Lind's endorsement", and, if
        there are none such, "the primary in Ohio"."""
        before = range(trigger.start - 1, context.start - 1, -1)
        names = self._details_in([*self._phrase(before), *trigger])["names"]
        after = range(trigger.stop, context.stop)
        if not names and after and self._words[after[0]] in _NAMING_PREPOSITIONS:
            names = self._details_in(self._phrase(after[1:]))["names"]
        return names

    def _phrase(self, words: range) -> list[int]:
        """The first few of `words`, up to an article, a preposition or a conjunction."""
        return list(takewhile(lambda n: self._lemmas[n] not in _ENDS_PHRASE, words[:NAME_REACH]))

    def _details_in(self, words: Iterable[int]) -> dict[str, dict[str, float]]:
        bags: dict[str, dict[str, float]] = {kind: {} for kind in DETAILS}
        for n in words:
            if detail := self._details.get(self._words[n]):
                is_weighted = detail.kind in ("names", "numbers")
                bags[detail.kind][detail.value] = self._weighted[n][1] if is_weighted else 1
        return bags

    @cached_property
    def _details(self) -> Mapping[str, Detail | None]:
        names: set[str] = set()
        for start, stop in pairwise(self._sentence_bounds):
            names |= evident_names(self._words[start:stop])
        found = {}
        for word, word_lemma in dict(zip(self._words, self._lemmas, strict=True)).items():
            is_name = word.lower() in names or word_lemma not in self._idf.frequency
            found[word] = detail_of(word, is_name, self._language, self._published)
        return found

    def _sentence_at(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1

    def _between(self, start: int, end: int) -> range:
        """The words that start between two offsets."""
        return range(bisect_left(self._starts, start), bisect_left(self._starts, end))


def _decaying(words: Sequence[tuple[str, float]], decay: Sequence[float]) -> dict[str, float]:
    """Each word counts less than the one before, and only where it first comes."""
    decayed = [(word, weight * share) for (word, weight), share in zip(words, decay, strict=False)]
    return dict(reversed(decayed))
