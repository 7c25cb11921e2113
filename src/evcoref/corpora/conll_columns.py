"""A CoNLL file as tables of tokens: where its documents are, and which column holds what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

from evcoref.corpora.conll_labels import BLANKS, BRACKETS, TAG, Token
from evcoref.errors import InputError

BORDER = re.compile(r"#\s*(begin|end) document\b\s*(.*)")
NAME = re.compile(r"\((.*)\);?(?:\s*part\s+0*(\d*))?")


class Row(NamedTuple):
    cells: list[str]
    sentence: int
    line: int


@dataclass
class Table:
    """One document."""

    id: str
    file: str
    line: int
    headed: bool
    """Whether a `#begin document` line gave the id. Otherwise it is the file's name."""
    rows: list[Row] = field(default_factory=list)

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]


class Columns(NamedTuple):
    tokens: list[Token]
    bio: bool
    gaps: bool
    """Whether a mention skips the unlabelled tokens inside it, as in the CLIN26 files."""


def tables(text: str, file: str) -> Iterator[Table]:
    table: Table | None = None
    headed, sentence = False, 0
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        # Files joined with `cat` keep their byte order marks.
        line = raw.strip(" \t\ufeff")
        border = BORDER.match(line)
        if border and border[1] == "begin":
            if table:
                raise _unended(table) if headed else _outside(file, table.line)
            table, headed = (
                Table(_id(border[2]) or Path(file).stem, file, number, headed=True),
                True,
            )
        elif border:
            if not table or not headed:
                raise _outside(file, number)
            yield table
            table = None
        elif not line:
            sentence += 1
        elif cells := _cells(line):
            if headed and not table:
                raise _outside(file, number)
            table = table or Table(Path(file).stem, file, number, headed=False)
            table.rows.append(Row(cells, sentence, number))
    if table and not headed:
        yield table
    elif table:
        raise _unended(table)
    elif not headed:
        raise InputError(f"{file}: holds no CoNLL tokens. Check the path.")


def columns(table: Table, word: int | None = None, label: int | None = None) -> Columns:
    """Pick out words and labels. Columns count from 0, and are recognised unless given."""
    width = min((len(row.cells) for row in table.rows), default=0)
    if label is None:
        label = _label_column(table, width)
    if word is None:
        word = _word_column(table, width, label)
    needed = max(word + 1, label + 1) if label >= 0 else word + 2
    for row in table.rows:
        if len(row.cells) < needed or not row.cells[word]:
            raise InputError(
                f"{table.file}:{row.line}: no word or no label. Each CoNLL line here needs "
                f"{needed} columns, with the word in column {word + 1} and `-` for no label."
            )
    tokens = [Token(r.cells[word], r.cells[label], r.sentence, r.line) for r in table.rows]
    labels = {token.label for token in tokens}
    if any(map(TAG.fullmatch, labels)) and not any("(" in label for label in labels):
        return Columns(tokens, bio=True, gaps=labels.isdisjoint("O-"))
    # SemEval and LitBank also write `_`, but inside unbroken mentions. They have more columns.
    bare = any(part.isdigit() for label in labels for part in label.split("|"))
    return Columns(tokens, bio=False, gaps=bare or (width == 4 and "-" not in labels))


def _word_column(table: Table, width: int, label: int) -> int:
    """Layouts start with any of document name, part and token number, and then have the word."""
    if label < 0 and table.rows:
        # Not the least width, so that a line which lacks its label is the one that is blamed.
        label = median_high(len(row.cells) for row in table.rows) - 1
    for n in reversed(range(min(3, label - 1, width))):
        cells = table.column(n)
        if all(map(str.isdigit, cells)) or (n == 0 and cells.count(cells[0]) == len(cells) > 1):
            return n + 1
    return 0


def _label_column(table: Table, width: int) -> int:
    """The last, if it looks like coreference. Otherwise the first that is mostly BIO tags."""
    if not any(cell == "-" or BRACKETS.fullmatch(cell) for cell in table.column(-1)):
        for n in range(1, width):
            cells = [cell for cell in table.column(n) if cell not in BLANKS]
            if 2 * sum(bool(TAG.fullmatch(cell)) for cell in cells) > len(cells):
                return n
    return -1


def _cells(line: str) -> list[str]:
    """No cells for a comment. Where words come first, `#` and `#metoo` are tokens all the same."""
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    cells = re.split(" +", line)
    labelled = len(cells) == 2 and (
        cells[1] in BLANKS or TAG.fullmatch(cells[1]) or BRACKETS.fullmatch(cells[1])
    )
    return [] if line.startswith("#") and not labelled else cells


def _id(header: str) -> str:
    """`(name); part 000` is `name`, and `(name); part 002` is `name_2`."""
    if not (parts := NAME.fullmatch(header)):
        return header
    return f"{parts[1]}_{parts[2]}" if parts[2] else parts[1]


def _unended(table: Table) -> InputError:
    return InputError(
        f"{table.file}:{table.line}: document {table.id!r} has no `#end document`. If the file "
        "was not cut short, add that line after its last token."
    )


def _outside(file: str, line: int) -> InputError:
    return InputError(
        f"{file}:{line}: this line is outside any document. Add `#begin document (name)` before it."
    )
