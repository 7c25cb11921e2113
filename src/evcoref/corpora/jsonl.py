"""evcoref's own format: one document a line."""

import codecs
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from evcoref.corpora.saved_text import decode_as_saved
from evcoref.errors import InputError, OnError, reraise
from evcoref.files import STANDARD_INPUT, decode, find_files, replacing
from evcoref.schema.document import Document, parse_documents

SUFFIXES = (".jsonl", ".ndjson", ".json")


def read(paths: Sequence[Path], *, global_chains: bool = True) -> Iterator[Document]:
    """`global_chains` says that a `cluster` means the same in every document."""
    if list(paths) == [STANDARD_INPUT]:
        found: Iterable[tuple[str, Any]] = records(sys.stdin.buffer, "stdin")
    else:
        found = chain.from_iterable(map(file_records, find_files(paths, *SUFFIXES)))
    documents = parse_documents(found)
    return documents if global_chains else map(_with_own_chains, documents)


def _with_own_chains(document: Document) -> Document:
    mentions = document.mentions and tuple(
        m if m.cluster is None else m.replace(cluster=f"{document.id}#{m.cluster}")
        for m in document.mentions
    )
    return document.replace(mentions=mentions)


def write(target: Path, documents: Iterable[Document]) -> None:
    with replacing(target) as path, path.open("w", encoding="utf-8", newline="") as out:
        out.writelines(to_jsonl(documents))


def to_jsonl(documents: Iterable[Document]) -> Iterator[str]:
    return (document.to_json() + "\n" for document in documents)


def file_records(path: Path, on_error: OnError = reraise) -> Iterator[tuple[str, Any]]:
    """The JSON values of a file, each with its place as `file:line`."""
    try:
        with path.open("rb") as lines:
            yield from records(lines, str(path), on_error)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def records(
    lines: Iterable[bytes], name: str, on_error: OnError = reraise
) -> Iterator[tuple[str, Any]]:
    """One value a line; or, as editors save JSON, one array or one indented object."""
    numbered = enumerate(_utf8_lines(iter(lines), name), 1)
    is_first = True
    for number, data in numbered:
        found: list[tuple[str, Any]] = []
        try:
            if not (line := decode(data, name, number)).strip():
                continue
            if is_first and _opens_one_value(line.strip()):
                data += b"".join(rest for _, rest in numbered)
                whole = _parse(decode(data, name, number), name, number)
                items = whole if isinstance(whole, list) else [whole]
                found = [(f"{name}: item {n}", item) for n, item in enumerate(items, 1)]
            else:
                found = [(f"{name}:{number}", _parse(line.rstrip(), name, number))]
        except InputError as error:
            on_error(error)
        is_first = False
        yield from found


def _opens_one_value(line: str) -> bool:
    return line.startswith("[") or (line.startswith("{") and line.endswith(("{", "[", ",")))


def _utf8_lines(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    first = next(chunks, b"")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # From PowerShell's `>`.
        first = decode_as_saved(first + b"".join(chunks), name).encode()
    for chunk in chain([first], chunks):
        yield from chunk.splitlines(keepends=True)  # Also at CR.


def _parse(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}:{first_line + error.lineno - 1}: not valid JSON ({error.msg}, column "
            f"{error.colno}). Write one JSON object a line."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{name}:{first_line}: JSON that is nested too deeply or holds a huge number. Remove "
            "that field."
        ) from None
