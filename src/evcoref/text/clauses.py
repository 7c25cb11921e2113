"""Where a part of an English or Dutch sentence can start and end, if it is to stand by itself.

There is no parser. Punctuation and conjunctions show the breaks, and each kind has a cost.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evcoref.text.function_words import (
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    by_language,
    is_function_word,
)
from evcoref.text.words import WORD, lemma

PARENTHESES = re.compile(r"\s*\((?:[^()]|\([^()]*\))*\)")

_OF_NAME = re.compile(
    r"(?P<name>(?: (?:of|van) (?:the |de |het )?[A-Z][\w-]*(?: [A-Z][\w-]*){0,5}){1,2})"
    r"(?: (?P<next>[a-z]+)|(?P<possessive>'s))?"
)
_TOKEN = re.compile(r"\S+")
_LONGEST_MODIFIERS = 60
"""In characters."""

_SAYING = "said|says|reported|announced|confirmed|stated|meldt|meldde|zegt|zei"
_ENDS_WITH_SAYING = re.compile(rf"\b(?:{_SAYING})(?: (?:on )?\w+day)?\W*$")
_BREAK = re.compile(
    rf"""(?P<stop>;\s+|\n+|\s*—\s*|\s(?:--?|–)\s)
    | (?P<conjunction>,?"?\s(?:after|before|when|while|because|but|although|whereas
        |nadat|toen|terwijl|omdat|maar|waarbij|waarna)\s)
    | (?P<source>,"?\s(?=(?:according\ to|aldus|volgens)\s))
    | (?P<addition>,?"?\s(?=(?:which|where|who|amid|despite|following|including
        |that\s(?:would|will|could|had|has|have|is|are|was|were))\s))
    | (?P<comma>[,:]"?\s(?!\d{{4}}\b)(?:(?:and|en)\s)?)
    | (?P<attribution>\s(?:{_SAYING})
        (?:\s(?:on\s)?[A-Z][a-z]+day)?(?:[,:]\s"|\s(?:that\s|dat\s)?))
    | (?P<and>\s(?:and|en)\s)""",
    re.VERBOSE,
)
# The costs of ending before such a break, and of starting after it.
_COSTS = {
    "stop": (0.3, 0.5),
    "conjunction": (0.5, 1),
    "source": (-0.3, 1),
    "addition": (0.5, 4),
    "comma": (1.5, 0.7),
    "attribution": (4, 0),
    "and": (1.5, 2),
}
_SUBORDINATORS = by_language(
    en="if when while although because prior following according despite",
    nl="toen terwijl hoewel omdat nadat volgens ondanks",
)
_PAST_TENSES = by_language(en="won shot hit shut set put quit hurt left found saw fell rose")
"""Those that the lemmatiser takes for words of their own."""


class Break(NamedTuple):
    kind: str
    start: int
    end: int

    @property
    def cost_of_ending(self) -> float:
        return _COSTS[self.kind][0]

    @property
    def cost_of_starting(self) -> float:
        return _COSTS[self.kind][1]


def breaks(text: str, start: int, end: int, whole: Sequence[tuple[int, int]]) -> Iterator[Break]:
    """The breaks between `start` and `end`, but for those inside parentheses or one of `whole`."""
    spans = [*whole, *(match.span() for match in PARENTHESES.finditer(text, start, end))]
    for match in _BREAK.finditer(text, start, end):
        if not any(first < match.end() and match.start() < last for first, last in spans):
            yield Break(str(match.lastgroup), *match.span())


def is_speaker_alone(text: str, start: int, end: int) -> bool:
    """For the words after what was said, such as "police said on Monday"."""
    if text.endswith(('," ', '", '), 0, start):
        return True
    return text.endswith(", ", 0, start) and bool(_ENDS_WITH_SAYING.search(text, start, end))


def has_verb(words: str, language: str) -> bool:
    """Whether there is an auxiliary or a past tense. "Votes" and "voting" may be nouns."""
    return any(_is_verb(word, language) for word in WORD.findall(words))


def _is_verb(word: str, language: str) -> bool:
    if not word.islower() or is_function_word(word, language):
        return False
    is_inflected = lemma(word, language) != word and not word.endswith(("s", "ing", "est"))
    return is_inflected or word in AUXILIARIES[language] or word in _PAST_TENSES[language]


def object_of_preposition(text: str, start: int, end: int, language: str) -> int | None:
    """Where the phrase of the noun at `start:end` begins, if a preposition governs it.

    For "ahead of the 2020 general election", that is at "the". None for what may be a verb.
    """
    noun = text[start:end]
    if noun.endswith("ing") or has_verb(noun, language):
        return None
    before = list(_TOKEN.finditer(text, max(start - _LONGEST_MODIFIERS, 0), start))
    first, has_determiner = start, False
    for token in reversed(before):
        word = token[0]
        if word.casefold() in PREPOSITIONS[language]:
            is_owned = "'s " in text[first:start]
            is_infinitive = word in ("to", "te") and not has_determiner and not is_owned
            return None if is_infinitive else first
        if has_determiner or not word[-1].isalnum() or _is_verb(word, language):
            return None
        has_determiner = word in DETERMINERS[language]
        if is_function_word(word, language) and not has_determiner:
            return None
        first = token.start()
    return None


def with_of_name(text: str, end: int, language: str) -> int:
    """A noun's `end`, moved over "of New York", but not into "of Iranian generals"."""
    match = _OF_NAME.match(text, end)
    if not match or match["possessive"]:
        return end
    following = match["next"]
    is_whole = (
        not following or is_function_word(following, language) or _is_verb(following, language)
    )
    return match.end("name") if is_whole else end


def is_introduction(words: str, language: str) -> bool:
    """Whether they are like "In an interview with Forbes", which waits for a main clause."""
    first = words.partition(" ")[0].casefold()
    opens_one = first in PREPOSITIONS[language] or first in _SUBORDINATORS[language]
    return opens_one and ", " not in words
