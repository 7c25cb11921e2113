"""Ids for the articles that come without one.

`resolve` names those by position, as in `news.csv:3`. In a store, tomorrow's third row would then
count as a correction of today's. So they are named by what they say.
"""

import json
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from evcoref.corpora import articles
from evcoref.errors import OnError
from evcoref.files import STANDARD_INPUT
from evcoref.schema.document import Document, as_documents
from evcoref.store.tables import digest_of

_POSITION = re.compile(r"(:\d+)+\Z")
_UNNAMED = "(no id)"


def from_values(values: Any, on_error: OnError) -> Iterator[Document]:
    """`values` are texts, documents or their dicts."""
    return _with_lasting_ids(as_documents(values, on_error, f"{_UNNAMED}:"), {_UNNAMED})


def from_files(
    paths: Sequence[Path], fields: dict[str, str] | None, on_error: OnError
) -> Iterator[Document]:
    """A text file keeps its path for an id, so editing it is a correction."""
    files = articles.find(paths, fields)
    names = {"stdin" if file == STANDARD_INPUT else file.as_posix() for file in files}
    return _with_lasting_ids(articles.read(files, fields=fields, on_error=on_error), names)


def content_digest(document: Document) -> str:
    """Equal for equal documents, whatever the order of their fields."""
    return digest_of(json.dumps(json.loads(document.to_json()), sort_keys=True))


def _with_lasting_ids(documents: Iterable[Document], sources: Container[str]) -> Iterator[Document]:
    """Rename those whose id is only a position in one of `sources`."""
    for document in documents:
        source, is_numbered = _POSITION.subn("", document.id)
        if source in sources and (is_numbered or source == "stdin"):
            content = json.dumps(
                [document.text, document.title, document.date, document.url], default=str
            )
            yield document.replace(id=digest_of(content)[:16])
        else:
            yield document
