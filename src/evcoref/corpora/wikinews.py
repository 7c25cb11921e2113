"""English Wikinews articles (CC BY 2.5), as the tables of `vanatteveldt/wikinews`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from evcoref.corpora.published_csv import csv_rows
from evcoref.files import find_files
from evcoref.schema.document import Document, parse_documents

_COLUMNS = ("url", "date", "title", "text")


def read(paths: Sequence[Path]) -> Iterator[Document]:
    """An article's id is its URL. Its text is the cell as it stands, for labels count on that."""
    files = find_files(paths, ".csv", quiet=True)
    return parse_documents(record for file in files for record in _records(file))


def _records(file: Path) -> Iterator[tuple[str, Any]]:
    for place, row in csv_rows(file, _COLUMNS):
        article = {column: row[column] for column in _COLUMNS}
        yield place, {"id": row["url"], "language": "en", **article}
