"""The rows of a corpus's own CSV file, whose columns are known and whose cells must not change."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from evcoref.errors import InputError
from evcoref.files import read_text

_REMEDY = "Restore the file as it was published."


def csv_rows(file: Path, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row by column name, with the `file:line` at which it starts."""
    rows = csv.reader(io.StringIO(read_text(file), newline=""), strict=True)
    line = 1
    try:
        header = next(rows, [])
        if missing := [column for column in columns if column not in header]:
            raise InputError(f"{file}:1: has no column {', '.join(missing)}. {_REMEDY}")
        line = rows.line_num + 1
        for cells in rows:
            if len(cells) == len(header):
                yield f"{file}:{line}", dict(zip(header, cells, strict=True))
            elif cells:
                raise InputError(
                    f"{file}:{line}: has {len(cells)} cells for {len(header)} columns. {_REMEDY}"
                )
            line = rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}:{line}: broken CSV ({error}). {_REMEDY}") from None
