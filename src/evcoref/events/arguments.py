"""Participants, places and times as a reader wants them: a few, each once, and each a thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from evcoref.arguments.roles import with_plain_roles
from evcoref.schema.document import Mention
from evcoref.text.clauses import with_of_name
from evcoref.text.function_words import PREPOSITIONS, is_function_word, without_loose_end
from evcoref.text.time_phrases import whole_time

_MOST = {"participant": 5, "place": 3, "time": 3}
_CANDIDATES = 50
"""Only so many of an event's commonest phrases are compared with each other."""
_LEAST_SHARE = 0.2
"""A phrase that is this much rarer than the commonest is more likely a slip than a detail."""

_WORD = re.compile(r"\w+")
_POSSESSIVE = re.compile(r"'s? ")
_LOOSE_START = re.compile(r"(?:[Ii]n|[Oo]n|[Aa]t(?! (?:least|most))|of|and|[Oo]p|[Oo]m|te|en)\s+")
_OFFICE = (
    r"(?:[A-Z][a-z]+ )*(?:President|Minister|Secretary|Chancellor|Governor|Mayor|Senator|Speaker"
    r"|Representative|House|King|Queen|Chief|Director|Chair|Chairman|Leader) (?:of|from) (?:the )?"
)
_OFFICE_BEFORE = re.compile(rf"\b{_OFFICE}$")
_PLACE_AND_PERSON = re.compile(r"(?:the )?[A-Z]\S* [A-Z]\S* [A-Z]")
_OFFICE_HOLDER = re.compile(_OFFICE + _PLACE_AND_PERSON.pattern)
"""In "Senator from Vermont Bernie Sanders", nothing shows where the place ends."""
_LONGEST_OFFICE = 60


class Phrase(NamedTuple):
    role: str
    start: int
    end: int
    text: str
    """As a reader is shown it, which can be more than `start` to `end`."""
    language: str


def phrases_of(mention: Mention, text: str, language: str) -> tuple[Phrase, ...]:
    """The arguments that name something, each without a leading "in", "on", "at" or "of"."""
    phrases: list[Phrase] = []
    for argument in sorted(with_plain_roles(mention.arguments), key=lambda own: own.start):
        role, start = argument.role, argument.start
        end = start + len(without_loose_end(text[start : argument.end], language))
        if loose := _LOOSE_START.match(text, start, end):
            start = loose.end()
        if role == "time":
            start, end = whole_time(text, start, end)
        # A tagger may give one time in two pieces, such as "early" and "yesterday morning".
        if phrases and role == phrases[-1].role == "time" and start <= phrases[-1].end + 1:
            earlier = phrases.pop()
            start, end = min(start, earlier.start), max(end, earlier.end)
        if _content_words(text[start:end], language):
            shown = (
                _completed(text, start, end, language) if role == "participant" else text[start:end]
            )
            phrases.append(Phrase(role, start, end, " ".join(shown.split()), language))
    return tuple(phrases)


def _completed(text: str, start: int, end: int, language: str) -> str:
    """For a piece that misleads by itself, such as "Vermont Bernie Sanders" or "state"."""
    if _PLACE_AND_PERSON.match(text, start, end):
        office = _OFFICE_BEFORE.search(text, max(start - _LONGEST_OFFICE, 0), start)
        return text[office.start() if office else start : end]
    is_common_noun = text[start:end].islower()
    return text[start : with_of_name(text, end, language) if is_common_noun else end]


def merged(phrases: Iterable[Phrase], role: str) -> tuple[str, ...]:
    """The commonest few phrases of one role, with the variants of each counted as one."""
    alike: dict[frozenset[str], list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        if phrase.role == role:
            alike[_content_words(phrase.text, phrase.language)].append(phrase)
    commonest = sorted(alike, key=lambda words: -len(alike[words]))[:_CANDIDATES]

    groups: dict[frozenset[str], list[Phrase]] = defaultdict(list)
    for words in sorted(commonest, key=len, reverse=True):
        fuller = [other for other in groups if words < other and words & _head(alike[other][0])]
        usual = max(fuller, key=lambda other: len(groups[other]), default=words)
        groups[usual] += alike[words]

    ranked = sorted(groups.values(), key=_rank)[: _MOST[role]]
    return tuple(_wording(group) for group in ranked if len(group) >= _LEAST_SHARE * len(ranked[0]))


def _rank(variants: Sequence[Phrase]) -> tuple[int, bool, int]:
    """The commonest first, and of those a name before "a letter"."""
    return -len(variants), variants[0].text.islower(), variants[0].start


def _head(phrase: Phrase) -> frozenset[str]:
    """The words that say what it is: "Quill" is a variant of "Ada Quill", but not of her son."""
    possessed = _POSSESSIVE.split(phrase.text)[-1]
    words = possessed.split()[-1:] if _OFFICE_HOLDER.match(possessed) else possessed.split()
    rest = takewhile(lambda word: word not in PREPOSITIONS[phrase.language], words[1:])
    return _content_words(" ".join([*words[:1], *rest]), phrase.language)


def _wording(variants: Iterable[Phrase]) -> str:
    """The commonest, but a whole name before a surname, and ordinary case before capitals."""
    uses = Counter(phrase.text for phrase in variants)
    return max(uses, key=lambda text: (" " in text, uses[text], not text.isupper()))


@lru_cache(maxsize=4096)
def _content_words(text: str, language: str) -> frozenset[str]:
    """In lower case, and with "U.S." as "US"."""
    words = _WORD.findall(text.replace(".", ""))
    return frozenset(word.casefold() for word in words if not is_function_word(word, language))
