"""TBF's span column: character offsets since KBP 2016, and ids from a token table before that."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evcoref.corpora.tbf_syntax import Nugget
from evcoref.errors import InputError
from evcoref.files import read_text

TABLE_ENDINGS = (".txt.tab", ".tab")

_CHARACTERS = re.compile(r"\d{1,9},\d{1,9}(;\d{1,9},\d{1,9})*")
_TOKENS = re.compile(r"t?\d{1,9}(,t?\d{1,9})*")
_SLOT = 32
"""The characters of stand-in text for each token id, where there is no token table."""

Ranges = list[tuple[int, int]]


class Token(NamedTuple):
    row: int
    start: int
    end: int


def counts_tokens(nuggets: Sequence[Nugget]) -> bool:
    """Whether a file's spans are token ids. `4,8` could be either, so the majority decides."""
    not_characters = sum(not _CHARACTERS.fullmatch(_span(nugget)) for nugget in nuggets)
    return not_characters > len(nuggets) / 2


def character_ranges(nugget: Nugget) -> Ranges:
    if _CHARACTERS.fullmatch(_span(nugget)):
        pairs = (piece.split(",") for piece in _span(nugget).split(";"))
        ranges = sorted((int(start), int(end)) for start, end in pairs)
        if all(start < end for start, end in ranges):
            return ranges
    raise _bad_span(nugget)


def token_ranges(nugget: Nugget, table: dict[str, Token]) -> Ranges:
    """The character ranges of a nugget's tokens. Neighbouring tokens make one range."""
    ids = _token_ids(nugget)
    if absent := [name for name in ids if name not in table]:
        raise InputError(
            f"{nugget.place}: token {absent[0]} is not in the document's token table. Use the "
            "tables that this file was made with."
        )
    tokens = sorted({table[name] for name in ids})
    rows = {token.row for token in tokens}
    starts = [token.start for token in tokens if token.row - 1 not in rows]
    ends = [token.end for token in tokens if token.row + 1 not in rows]
    return list(zip(starts, ends, strict=True))


def slot_ranges(nugget: Nugget) -> Ranges:
    """Made-up offsets for token ids without a table. A key and a response get the same ones."""
    starts = sorted({_SLOT * int(name) for name in _token_ids(nugget)})
    words = nugget.words.split()
    sizes = map(len, words) if len(words) == len(starts) else [1] * len(starts)
    return [(at, at + min(size, _SLOT - 1)) for at, size in zip(starts, sizes, strict=True)]


def read_table(file: Path) -> dict[str, Token]:
    """The tokens by their id, without its `t`."""
    table: dict[str, Token] = {}
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if not line.strip() or line.startswith("token_id"):
            continue
        try:
            name, word, first, last = line.split("\t")[:4]
            start, end = int(first), int(last)
        except ValueError:
            raise InputError(
                f"{file}:{number}: expected token id, text, start and end. Separate them with tabs."
            ) from None
        # Tables exist with inclusive and with exclusive ends.
        inclusive = end - start + 1 == len(word)
        table[name.strip().removeprefix("t")] = Token(len(table), start, end + inclusive)
    return table


def _span(nugget: Nugget) -> str:
    return re.sub(r"(?<=[,;]) +", "", nugget.span)


def _token_ids(nugget: Nugget) -> list[str]:
    if not _TOKENS.fullmatch(_span(nugget)):
        raise _bad_span(nugget)
    return _span(nugget).replace("t", "").split(",")


def _bad_span(nugget: Nugget) -> InputError:
    return InputError(
        f"{nugget.place}: cannot read the span {nugget.span!r}. Write half-open character offsets "
        "such as 4,8;13,16 throughout the file, or token ids such as t1,t2 throughout."
    )
