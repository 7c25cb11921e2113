"""CSV and TSV files with an article a row, as spreadsheets and pandas save them."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from evcoref.corpora.article_fields import NAMES, Fields
from evcoref.errors import InputError, OnError
from evcoref.schema.document import Document

SUFFIXES = (".csv", ".tsv")

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_MOST_TITLE_ROWS = 20
_STRUCTURED = set(Document.model_fields) - set(NAMES)

# The csv module refuses a cell of over 128 kB, and has this one setting for the whole process.
csv.field_size_limit(2**31 - 1)


class _Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]


def has_articles(text: str, fields: Fields) -> bool:
    return _find_header(_lines(text), fields) is not None


def records(text: str, name: str, fields: Fields, on_error: OnError) -> Iterator[tuple[str, Any]]:
    """Each row by its columns' names, with its place as `file:line`."""
    lines = _lines(text)
    if not (header := _find_header(lines, fields)):
        first = next((line for line in lines if line.strip() and not line.startswith("sep=")), "")
        columns = max((_cells(first, separator) for separator in _SEPARATORS), key=len)
        raise InputError(f"{name}: {fields.missing_text(columns)}")
    for own_name in fields.own_names.values():
        if own_name not in header.columns:
            raise InputError(
                f"{name}: there is no column `{own_name}`, only: {', '.join(header.columns)}. "
                "Correct `--field`."
            )
    at, is_padded = header.line + 1, f"{header.separator} " in lines[header.line]
    while at < len(lines):
        place = f"{name}:{at + 1}"
        cells, at = _row(lines, at, header.separator, is_padded)
        if cells is None:
            on_error(InputError(f'{place}: a quoted cell does not end. Write a " in it as "".'))
        elif any(cell.strip() for cell in cells[len(header.columns) :]):
            on_error(
                InputError(
                    f"{place}: the row has {len(cells)} cells, and the header has "
                    f"{len(header.columns)}. Put quotation marks around a cell with "
                    f"{header.separator!r} in it."
                )
            )
        elif any(map(str.strip, cells)) and _columns(cells, fields) != header.columns:
            record = _record(header.columns, cells)
            if fields.text in record:
                yield place, record
            else:
                on_error(
                    InputError(
                        f"{place}: the row ends before its `{fields.text}`. Remove it, or put "
                        "quotation marks around a cell with several lines."
                    )
                )


def _lines(text: str) -> list[str]:
    return list(io.StringIO(text, newline=""))


def _find_header(lines: Sequence[str], fields: Fields) -> _Header | None:
    """The first row with the text's column, under the separator that gives it most columns."""
    for n, line in enumerate(islice(lines, _MOST_TITLE_ROWS)):
        readings = [_Header(n, s, _columns(_cells(line, s), fields)) for s in _SEPARATORS]
        if found := [header for header in readings if fields.text in header.columns]:
            header = max(found, key=lambda header: len(header.columns))
            # One column shows no separator, and a comma in its cells may be unquoted.
            return header if len(header.columns) > 1 else header._replace(separator=_NO_SEPARATOR)
    return None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _columns(cells: Sequence[str], fields: Fields) -> list[str]:
    """People capitalise headers, leave one empty, and use one twice."""
    known = {name.lower(): name for name in (*NAMES, *fields.own_names.values())}
    names = [cell.strip(" \t\xa0\ufeff") for cell in cells]
    columns: list[str] = []
    for number, name in enumerate(names, 1):
        if known.get(name.lower()) not in names:
            name = known.get(name.lower(), name)
        columns.append(name if name and name not in columns else f"{name or 'column'}_{number}")
    return columns


def _row(
    lines: Sequence[str], at: int, separator: str, is_padded: bool
) -> tuple[list[str] | None, int]:
    """The cells of the row that starts at line `at`, or None, and the line after it."""
    rest = (lines[n] for n in range(at, len(lines)))
    reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=is_padded)
    try:
        return next(reader), at + reader.line_num
    except csv.Error:
        if separator in ("\t", _NO_SEPARATOR):  # Much TSV has no quoting: its marks are text.
            return lines[at].rstrip("\r\n").split(separator), at + 1
        return None, at + 1


def _record(columns: Sequence[str], cells: Sequence[str]) -> dict[str, Any]:
    record: dict[str, Any] = dict(zip(columns, cells, strict=False))
    for name in ("id", "language"):
        if name in record:
            record[name] = record[name].strip()
    for name in _STRUCTURED.intersection(record) - {"entities"}:
        cell = record.pop(name)
        if cell.lstrip().startswith("[{") or cell == "[]" or cell in ("train", "dev", "test"):
            record[name] = _as_json(cell)
        elif cell:  # Such as a count of `mentions` on social media.
            record[f"original_{name}"] = cell
    return record


def _as_json(cell: str) -> Any:
    """Or else the cell as it is, which the schema then takes or refuses."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return cell
