"""evcoref's own format: one document a line."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from evcoref.errors import InputError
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


def file_records(path: Path) -> Iterator[tuple[str, Any]]:
    """The JSON values of a file, each with its place as `file:line`."""
    try:
        with path.open("rb") as lines:
            yield from records(lines, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def records(lines: Iterable[bytes], name: str) -> Iterator[tuple[str, Any]]:
    """One value a line; or, as editors save JSON, one array or one indented object."""
    lines = (line for chunk in lines for line in chunk.splitlines(keepends=True))  # Also at CR.
    numbered = ((n, decode(line, name, n)) for n, line in enumerate(lines, 1))
    for number, line in numbered:
        if line.lstrip().startswith("[") or line.strip() == "{":
            whole = _parse(line + "".join(rest for _, rest in numbered), name, number)
            for n, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
                yield f"{name}: item {n}", item
        elif line.strip():
            yield f"{name}:{number}", _parse(line.rstrip(), name, number)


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
