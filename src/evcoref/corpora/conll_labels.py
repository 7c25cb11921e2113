"""One CoNLL column of labels, coreference brackets or BIO tags, as mentions over tokens."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evcoref.errors import InputError
from evcoref.text.dutch import separable_verb

BLANKS = frozenset("-_O")
TAG = re.compile(r"([BI])(?:-(\S+))?")
BRACKETS = re.compile(r"(?:\(?\d++\)?\|?)+")
BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
# Tag suffixes that say "an event" and no more.
UNTYPED = frozenset({"e", "event", "trigger"})


class Token(NamedTuple):
    word: str
    label: str
    sentence: int
    line: int


@dataclass
class Mark:
    """A mention. With `gaps` it covers just `tokens`, and otherwise all from first to last."""

    tokens: list[int]
    gaps: bool
    chain: str | None = None
    type: str | None = None

    def runs(self) -> tuple[tuple[int, int], ...]:
        """The first and last token of each unbroken piece."""
        if not self.gaps:
            return ((self.tokens[0], self.tokens[-1]),)
        covered = set(self.tokens)
        firsts = sorted(n for n in covered if n - 1 not in covered)
        lasts = sorted(n for n in covered if n + 1 not in covered)
        return tuple(zip(firsts, lasts, strict=True))


def bracket_marks(tokens: Sequence[Token], name: str, gaps: bool) -> list[Mark]:
    """`(1` opens a mention of chain 1, `1)` closes the latest, and a bare `1` continues it."""
    marks: list[Mark] = []
    unclosed: dict[str, list[Mark]] = defaultdict(list)
    for n, token in enumerate(tokens):
        if token.label in BLANKS:
            continue
        if not BRACKETS.fullmatch(token.label):
            raise InputError(
                f"{name}:{token.line}: {token.label[:40]!r} is not a CoNLL coreference label. End "
                "each token's line with `-`, or with brackets such as `(1)`, `(1` or `1)|2)`."
            )
        # The reference scorer's order within one label: `(1)`, then `(1`, then `1)`.
        brackets = sorted(BRACKET.findall(token.label), key=lambda b: (not b[0], not b[2]))
        for opens, chain, closes in brackets:
            if opens:
                marks.append(Mark([n], gaps, chain))
                if not closes:
                    unclosed[chain].append(marks[-1])
            elif closes and unclosed[chain]:
                unclosed[chain].pop().tokens.append(n)
            elif unclosed[chain]:
                for mark in unclosed[chain]:
                    mark.tokens.append(n)
            else:
                raise InputError(
                    f"{name}:{token.line}: `{chain}{closes}` has no `({chain}` open before it. "
                    f"Add that, or write a one-token mention as `({chain})`."
                )
    for mark in (mark for stack in unclosed.values() for mark in stack):
        raise InputError(
            f"{name}:{tokens[mark.tokens[0]].line}: `({mark.chain}` is never closed. Add "
            f"`{mark.chain})` to the mention's last token."
        )
    return marks


def tag_marks(tokens: Sequence[Token], name: str, gaps: bool, dutch: bool) -> list[Mark]:
    """`B` begins a trigger and `I` continues one. An `I` with nothing to continue begins one."""
    marks: list[Mark] = []
    in_sentence: list[Mark] = []
    latest: Mark | None = None
    for n, token in enumerate(tokens):
        if n and token.sentence != tokens[n - 1].sentence:
            in_sentence, latest = [], None
        if token.label in BLANKS:
            continue
        if not (tag := TAG.fullmatch(token.label)):
            raise InputError(
                f"{name}:{token.line}: {token.label[:40]!r} is not a BIO tag. Write `B-TYPE`, "
                "`I-TYPE` or `O`."
            )
        kind = tag[2] if tag[2] and tag[2].lower() not in UNTYPED else None
        if tag[1] == "I" and latest and latest.tokens[-1] == n - 1 and latest.type == kind:
            latest.tokens.append(n)
        elif tag[1] == "I" and gaps and (begun := [m for m in in_sentence[::-1] if m.type == kind]):
            latest = _verb_of(token.word, begun, tokens) if dutch else begun[0]
            latest.tokens.append(n)
        else:
            latest = Mark([n], gaps, type=kind)
            marks.append(latest)
            in_sentence.append(latest)
    return marks


def _verb_of(particle: str, nearest_first: list[Mark], tokens: Sequence[Token]) -> Mark:
    """The nearest trigger that makes a Dutch verb with `particle`, or else the nearest.

    Tags cannot say that in "kondigt/B sluiting/B fabriek aan/I" the particle is the first one's.
    """
    if len(nearest_first) > 1:
        for mark in nearest_first:
            if separable_verb(tokens[mark.tokens[0]].word, particle):
                return mark
    return nearest_first[0]
