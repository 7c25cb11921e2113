"""What `evcoref resolve` takes: text files, JSONL files, folders of them and standard input."""

import os
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from evcoref.corpora import jsonl
from evcoref.document import Document, parse_documents
from evcoref.errors import InputError
from evcoref.files import decode, find_files, read_text

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
STANDARD_INPUT = Path("-")


def read(paths: Sequence[Path]) -> Iterator[Document]:
    """A text file is one document, with its path for an id."""
    suffixes = (*TEXT_SUFFIXES, *jsonl.SUFFIXES)
    # Found before any is read, so that a mistyped path fails at once.
    found = [[path] if path == STANDARD_INPUT else find_files([path], *suffixes) for path in paths]
    return parse_documents(record for file in chain(*found) for record in _records(file))


def _records(file: Path) -> Iterator[tuple[str, Any]]:
    if file.suffix.lower() in jsonl.SUFFIXES:
        yield from jsonl.file_records(file)
        return
    if file == STANDARD_INPUT:
        name, text = "stdin", decode(sys.stdin.buffer.read(), "stdin")
    else:
        name, text = os.fsencode(file.as_posix()).decode(errors="replace"), read_text(file)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}:{line}: holds NUL bytes, so it is not text. Save it as UTF-8.")
    if file.suffix.lower() not in TEXT_SUFFIXES and jsonl.looks_like_json(text):
        yield from jsonl.records(text.encode().splitlines(keepends=True), name)
    else:
        yield name, {"id": name, "text": text}
