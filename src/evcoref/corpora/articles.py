"""What `evcoref resolve` takes: text files, JSONL files, folders of them and standard input."""

import os
import re
import sys
from collections.abc import Container, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from evcoref.corpora import RICH_SUFFIXES, jsonl
from evcoref.errors import InputError
from evcoref.files import STANDARD_INPUT, decode, find_files
from evcoref.schema.document import Document, Mention, parse_document, parse_documents

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
SUFFIXES = (*TEXT_SUFFIXES, *jsonl.SUFFIXES)

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*\Z')
_UNDECIDED = b"\xef\xbb\xbf[{ \t\r\n"


def find(paths: Sequence[Path]) -> list[Path]:
    """Each file once, however many of `paths` lead to it."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in [path] if path == STANDARD_INPUT else find_files([path], *SUFFIXES):
            if file.suffix.lower() in RICH_SUFFIXES:
                raise InputError(
                    f"{file}: {file.suffix} files are not read. Save each article as a .txt file, "
                    "or all as JSONL with `id` and `text`."
                )
            found.setdefault(str(file.parent.resolve() / file.name), file)
    return list(found.values())


def read(paths: Sequence[Path]) -> Iterator[Document]:
    """A text file is one document, with its path for an id."""
    return parse_documents(record for file in find(paths) for record in _records(file))


def read_ahead(files: Sequence[Path]) -> Iterator[Document]:
    """`read`, but it goes on past a file that cannot be read, and names them all at the end."""
    faults: list[str] = []

    def records() -> Iterator[tuple[str, Any]]:
        for file in files:
            try:
                yield from _records(file)
            except InputError as error:
                faults.append(str(error))

    yield from parse_documents(records())
    if faults:
        more = [f"{len(faults) - 20:,} more files cannot be read."] if faults[20:] else []
        raise InputError("\n".join([*faults[:20], *more]))


def is_result(file: Path, ids: Container[str]) -> bool:
    """Whether `file` is what an earlier run made of the documents `ids`. Such a file cannot be
    input beside them: it lists events, or resolved documents that repeat one of those ids."""
    repeats = False
    for place, data in _records(file):
        if isinstance(data, dict) and "representative" in data and "text" not in data:
            return True
        document = parse_document(data, place)
        if document.mentions is None or not all(map(_is_predicted, document.mentions)):
            return False
        repeats |= document.id in ids
    return repeats or not file.stat().st_size


def _is_predicted(mention: Mention) -> bool:
    return bool(mention.trigger and re.fullmatch(r"(?s)(.*#)?e\d+", mention.cluster or ""))


def _records(file: Path) -> Iterator[tuple[str, Any]]:
    if file.suffix.lower() in jsonl.SUFFIXES:
        yield from jsonl.file_records(file)
        return
    piped = file == STANDARD_INPUT
    name = "stdin" if piped else os.fsencode(file.as_posix()).decode(errors="backslashreplace")
    with nullcontext(sys.stdin.buffer) if piped else file.open("rb") as stream:
        opening = _opening(stream)
        is_text = file.suffix.lower() in TEXT_SUFFIXES
        if not is_text and _JSON_START.match(decode(b"".join(opening), name)):
            yield from jsonl.records(chain(opening, stream), name)
        else:
            yield name, {"id": name, "text": decode(b"".join([*opening, stream.read()]), name)}


def _opening(stream: BinaryIO) -> list[bytes]:
    """No more lines than tell JSON from text, so that a pipe is answered as it flows."""
    lines = []
    for line in stream:
        lines.append(line)
        if line.strip(_UNDECIDED):
            break
    return lines
