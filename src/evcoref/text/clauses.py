"""Where a part of an English or Dutch sentence can start and end, if it is to stand by itself.

There is no parser. Punctuation and conjunctions show the breaks, and each kind has a cost.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evcoref.text.function_words import PREPOSITIONS, by_language

PARENTHESES = re.compile(r"\s*\((?:[^()]|\([^()]*\))*\)")

_BREAK = re.compile(
    r"""(?P<stop>;\s+|\n+|\s*—\s*|\s(?:--?|–)\s)
    | (?P<conjunction>,?"?\s(?:after|before|when|while|because|but|although|whereas
        |nadat|toen|terwijl|omdat|maar|waarbij|waarna)\s)
    | (?P<source>,"?\s(?=(?:according\ to|aldus|volgens)\s))
    | (?P<addition>,?"?\s(?=(?:which|where|who|amid|despite|following|including)\s))
    | (?P<comma>[,:]"?\s(?!\d{4}\b)(?:(?:and|en)\s)?)
    | (?P<attribution>\s(?:said|says|reported|announced|confirmed|stated|meldt|meldde|zegt|zei)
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


def is_introduction(words: str, language: str) -> bool:
    """Whether they are like "In an interview with Forbes", which waits for a main clause."""
    first = words.partition(" ")[0].casefold()
    opens_one = first in PREPOSITIONS[language] or first in _SUBORDINATORS[language]
    return opens_one and ", " not in words
