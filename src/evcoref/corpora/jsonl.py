"""evcoref's own format: one document a line."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from evcoref.document import Document, parse_documents
from evcoref.errors import InputError
from evcoref.files import decode, find_files, replacing

SUFFIXES = (".jsonl", ".ndjson", ".json")


def read(paths: Sequence[Path]) -> Iterator[Document]:
    return parse_documents(r for file in find_files(paths, *SUFFIXES) for r in file_records(file))


def write(target: Path, documents: Iterable[Document]) -> None:
    with replacing(target) as path, path.open("w", encoding="utf-8", newline="") as out:
        out.writelines(to_jsonl(documents))


def to_jsonl(documents: Iterable[Document]) -> Iterator[str]:
    return (document.to_json() + "\n" for document in documents)


def looks_like_json(text: str) -> bool:
    """For a pipe, which has no file name to go by."""
    return bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def file_records(path: Path) -> Iterator[tuple[str, Any]]:
    """The JSON values of a file, each with its place as `file:line`."""
    try:
        with path.open("rb") as lines:
            yield from records(lines, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def records(lines: Iterable[bytes], name: str) -> Iterator[tuple[str, Any]]:
    """One value a line; or, as editors save JSON, one array or one indented object."""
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
