"""The rows of a TSV 3 file, and the text that they were cut from."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evcoref.errors import InputError

LONGEST_GAP = 100_000
"""In characters. Gaps are filled with white space, so a mistyped offset must not be believed."""

_ROW = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,9})-(\d{1,9})\t(.*)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}


class Row(NamedTuple):
    place: str
    id: str
    """`2-3` for a token, `2-3.1` for a part of it."""
    start: int
    end: int
    word: str
    cells: list[str]


def unescape(value: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)

    # Version 3.1 writes an emoji as two \u escapes, which only UTF-16 joins again.
    halves = _ESCAPE.sub(character, value)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_body(
    lines: Iterable[tuple[str, str]], escaped: bool
) -> tuple[str, list[tuple[int, int]], list[Row]]:
    """From (place, line) pairs: the text, its sentences, and rows with code point offsets."""
    pieces: list[str] = []
    sentences: list[tuple[int, int]] = []
    rows: list[Row] = []
    end = 0
    for sentence, sentence_rows in _sentences(lines):
        tokens = [row for row in sentence_rows if "." not in row.id]
        words = _laid_out(unescape(sentence) if escaped else sentence, tokens)
        pieces += [_between_sentences(pieces[-1] if pieces else "", _gap(end, tokens[0])), words]
        end = tokens[0].start + _width(words)
        sentences.append((tokens[0].start, end))
        rows += sentence_rows

    text = "".join(pieces)
    wide = [n for n, character in enumerate(text) if character > "\uffff"]
    second_halves = [position + n + 1 for n, position in enumerate(wide)]

    def code_point(offset: int) -> int:
        return offset - bisect_left(second_halves, offset)

    rows = [row._replace(start=code_point(row.start), end=code_point(row.end)) for row in rows]
    for row in rows:
        if text[row.start : row.end] not in (row.word, unescape(row.word)):
            raise _misplaced(row)
    return text, [(code_point(start), code_point(end)) for start, end in sentences], rows


def _sentences(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, list[Row]]]:
    text: list[str] = []
    rows: list[Row] = []
    last_text = ""
    for place, line in lines:
        if line.startswith("#Text="):
            if rows:
                yield "\n".join(text), rows
                text, rows = [], []
            text.append(line.removeprefix("#Text="))
            last_text = place
        elif text and (row := _ROW.fullmatch(line)) and (rows or "." not in row[1]):
            word, *cells = row[4].rstrip(" ").split("\t")
            rows.append(Row(place, row[1], int(row[2]), int(row[3]), word, cells))
        elif line.strip() and not line.startswith("#"):
            raise InputError(
                f"{place}: expected a `#Text=` line or, below one, a token such as `1-1`, `0-4`, "
                "`This` with tabs between. Export the file again."
            )
    if rows:
        yield "\n".join(text), rows
    elif text:
        raise InputError(
            f"{last_text}: a sentence has no tokens. The file is cut: export it again."
        )


def _laid_out(sentence: str, tokens: list[Row]) -> str:
    """The sentence with each token at its offset, also if an editor changed line ends' spaces."""
    pieces, read, end = [], 0, tokens[0].start
    for token in tokens:
        # Writers differ in whether they escape this column.
        spellings = (token.word, unescape(token.word))
        word = next((w for w in spellings if _width(w) == token.end - token.start), None)
        if word is None:
            raise _misplaced(token)
        found = sentence.find(word, read)
        between, width = sentence[read:found], _gap(end, token)
        if found < 0 or (between.strip() and _width(between) != width):
            raise _misplaced(token)
        if _width(between) != width:
            between = ("\n" * between.count("\n")).rjust(width)[:width]
        pieces += [between, word]
        read, end = found + len(word), token.end
    if sentence[read:].strip():
        raise InputError(
            f"{tokens[-1].place}: the sentence goes on after its last token. Rows are missing: "
            "export the file again."
        )
    return "".join(pieces)


def _between_sentences(before: str, width: int) -> str:
    """TSV keeps only the width. A sentence with no closing mark was ended by its line."""
    return " " if width == 1 and not before[-1:].isalnum() else "\n" * width


def _gap(end: int, token: Row) -> int:
    if not 0 <= token.start - end <= LONGEST_GAP:
        raise InputError(
            f"{token.place}: the token starts at {token.start}, but the text before it ends at "
            f"{end}. Offsets run through the whole document in UTF-16 units: correct them."
        )
    return token.start - end


def _width(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _misplaced(row: Row) -> InputError:
    return InputError(
        f"{row.place}: the sentence does not have {row.word[:80]!r} at this row's offsets. They "
        "count UTF-16 units, two for an emoji: correct them, or export the file again."
    )
