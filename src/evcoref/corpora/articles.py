"""What `evcoref resolve` takes: text, JSON and table files, folders of them and standard input."""

import logging
import os
import re
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from evcoref.corpora import RICH_SUFFIXES, article_table, jsonl
from evcoref.corpora.article_fields import Fields
from evcoref.corpora.saved_text import decode_as_saved
from evcoref.errors import InputError, OnError, reraise
from evcoref.files import STANDARD_INPUT, find_files
from evcoref.schema.document import Document, Mention, parse_document, parse_documents

log = logging.getLogger(__name__)

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
SUFFIXES = (*TEXT_SUFFIXES, *jsonl.SUFFIXES, *article_table.SUFFIXES)

_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*\Z')
_BOMS_AND_NUL = b"\xef\xbb\xbf\xfe\xff\0"
_UNDECIDED = _BOMS_AND_NUL + b"[{ \t\r\n"
_HEADER_BYTES = 65_536


def find(paths: Sequence[Path], fields: Mapping[str, str] | None = None) -> list[Path]:
    """Each file once, however many of `paths` lead to it."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in [path] if path == STANDARD_INPUT else find_files([path], *SUFFIXES):
            suffix = file.suffix.lower()
            if suffix in RICH_SUFFIXES and suffix not in SUFFIXES:
                raise InputError(
                    f"{file}: {file.suffix} files are not read. Save each article as a .txt file, "
                    "or all as CSV or JSONL with a `text`."
                )
            if file == path or not _is_other_table(file, Fields(fields)):
                found.setdefault(str(file.parent.resolve() / file.name), file)
    if paths and not found:
        raise InputError(f"{paths[0]}: holds no articles. Name a column with `--field text=NAME`.")
    return list(found.values())


def read(
    paths: Sequence[Path], *, fields: dict[str, str] | None = None, on_error: OnError = reraise
) -> Iterator[Document]:
    """A text file is one document, with its path for an id.

    `fields` gives the user's names for ours, as in `{"text": "body"}`. `on_error` is told of each
    article or file that cannot be read.
    """
    names, files = Fields(fields), find(paths, fields)

    def records() -> Iterator[tuple[str, Any]]:
        for file in files:
            try:
                yield from _records(file, names, on_error)
            except InputError as error:
                on_error(error)
        names.warn_of_unseen()

    return parse_documents(records(), on_error)


def is_result(file: Path, ids: Container[str]) -> bool:
    """Whether `file` is what an earlier run made of the documents `ids`. Such a file cannot be
    input beside them: it lists events or stories, or resolved documents that repeat an id."""
    if file.suffix.lower() not in jsonl.SUFFIXES:
        return not file.stat().st_size
    repeats = False
    for place, data in jsonl.file_records(file):
        if isinstance(data, dict) and _is_event_or_story(data):
            return True
        if not isinstance(data, dict) or "mentions" not in data:
            return False
        document = parse_document(data, place)
        if document.mentions is None or not all(map(_is_predicted, document.mentions)):
            return False
        repeats |= document.id in ids
    return repeats or not file.stat().st_size


def _is_event_or_story(data: dict[str, object]) -> bool:
    return "text" not in data and ("representative" in data or {"articles", "events"} <= set(data))


def _is_predicted(mention: Mention) -> bool:
    return bool(mention.trigger and re.fullmatch(r"(?s)(.*#)?e\d+", mention.cluster or ""))


def _is_other_table(file: Path, fields: Fields) -> bool:
    """A folder of articles may also hold their index, or a spreadsheet of results."""
    if file.suffix.lower() not in article_table.SUFFIXES:
        return False
    with file.open("rb") as stream:
        opening = stream.read(_HEADER_BYTES)
    # Whatever the encoding, a header's ASCII is what remains.
    header = opening.translate(None, _BOMS_AND_NUL).decode(errors="ignore")
    if article_table.has_articles(header, fields):
        return False
    log.warning("%s: skipped, for it has no column `%s`.", file, fields.text)
    return True


def _records(file: Path, fields: Fields, on_error: OnError) -> Iterator[tuple[str, Any]]:
    piped, suffix = file == STANDARD_INPUT, file.suffix.lower()
    name = "stdin" if piped else os.fsencode(file.as_posix()).decode(errors="backslashreplace")
    try:
        opened = nullcontext(sys.stdin.buffer) if piped else file.open("rb")
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}. Check the path.") from None
    with opened as stream:
        opening = _opening(stream)
        starts_as_json = _JSON_START.match(b"".join(opening).translate(None, _BOMS_AND_NUL))
        if suffix in jsonl.SUFFIXES or (suffix not in SUFFIXES and starts_as_json):
            found = jsonl.records(chain(opening, stream), name, on_error)
            yield from fields.articles(found, on_error)
            return
        text = decode_as_saved(b"".join([*opening, stream.read()]), name)
    if suffix in article_table.SUFFIXES or (suffix not in SUFFIXES and fields.own_names):
        yield from fields.articles(article_table.records(text, name, fields, on_error), on_error)
    else:
        yield name, {"id": name, "text": text}


def _opening(stream: BinaryIO) -> list[bytes]:
    """No more lines than tell JSON from text, so that a pipe is answered as it flows."""
    lines = []
    for line in stream:
        lines.append(line)
        if line.strip(_UNDECIDED):
            break
    return lines
