"""CoNLL columns: coreference brackets as in CoNLL-2012 and CLIN26, or triggers as BIO tags."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from pathlib import Path

from pydantic import PositiveInt

from evcoref.corpora.conll_columns import Table, columns, tables
from evcoref.corpora.conll_labels import Mark, Token, bracket_marks, tag_marks
from evcoref.corpora.conll_writer import to_conll
from evcoref.errors import InputError
from evcoref.files import find_files, read_text
from evcoref.schema.document import Document, Mention, Span, Split, parse_documents

__all__ = ["read", "read_pair", "read_string", "to_conll"]

log = logging.getLogger(__name__)

SUFFIXES = (".conll", "_conll", ".bio", ".coref_event", ".event_detection")


def read(
    paths: Sequence[Path],
    *,
    language: str | None = None,
    split: Split | None = None,
    global_chains: bool = False,
    gaps: bool | None = None,
    word_column: PositiveInt | None = None,
    label_column: PositiveInt | None = None,
) -> Iterator[Document]:
    """`global_chains` says that a chain number means the same in every document. `gaps` says
    whether a mention skips its unlabelled tokens. Columns count from 1. None is "recognise it"."""

    def records() -> Iterator[tuple[str, Document]]:
        word, label = (n - 1 if n else None for n in (word_column, label_column))
        for file in find_files(paths, *SUFFIXES):
            for table in tables(read_text(file), str(file)):
                tokens, marks = _marks(table, word, label, gaps, language)
                document = _document(table.id, tokens, marks, global_chains)
                yield _place(table), document.replace(language=language, split=split)

    return parse_documents(records())


def read_string(text: str, file: str, *, global_chains: bool = False) -> list[Document]:
    """`read` for the contents of one file."""
    return list(
        parse_documents(
            (_place(table), _document(table.id, *_marks(table), global_chains))
            for table in tables(text, file)
        )
    )


def read_pair(
    key: str, key_file: str, response: str, response_file: str, *, global_chains: bool = False
) -> tuple[list[Document], list[Document]]:
    """The contents of two files, as the CoNLL reference scorer sees them.

    Only token positions count, so the response gets the key's words. A bracketed mention is its
    first and last token. Where the response repeats a mention, its earliest chain keeps it.
    """
    keys: list[tuple[str, Document]] = []
    responses: list[tuple[str, Document]] = []
    known: dict[str, tuple[list[Token], list[Mark]]] = {}
    for table in tables(key, key_file):
        known[table.id] = _positions(table)
        keys.append((_place(table), _document(table.id, *known[table.id], global_chains)))
    for table in tables(response, response_file):
        name = table.id if table.headed or len(known) > 1 else next(iter(known))
        tokens, marks = _positions(table)
        key_tokens, key_marks = known.get(name, (tokens, []))
        if len(tokens) != len(key_tokens):
            raise InputError(
                f"{_place(table)}: document {name!r} has {len(tokens)} tokens, and "
                f"{len(key_tokens)} in {key_file}. CoNLL files are compared token by token: give "
                "both the same tokens, or score them as JSONL."
            )
        marks = _without_repeats(marks, key_marks, _place(table))
        # Mention ids are made up, so they must not pair a response mention with a key mention.
        responses.append((_place(table), _document(name, key_tokens, marks, global_chains, "r")))
    return list(parse_documents(keys)), list(parse_documents(responses))


def _place(table: Table) -> str:
    return f"{table.file}:{table.line}"


def _marks(
    table: Table,
    word: int | None = None,
    label: int | None = None,
    gaps: bool | None = None,
    language: str | None = None,
) -> tuple[list[Token], list[Mark]]:
    tokens, bio, likely_gaps = columns(table, word, label)
    gaps = likely_gaps if gaps is None else gaps
    if bio:
        return tokens, tag_marks(tokens, table.file, gaps, (language or "nl").startswith("nl"))
    return tokens, bracket_marks(tokens, table.file, gaps)


def _positions(table: Table) -> tuple[list[Token], list[Mark]]:
    tokens, marks = _marks(table)
    return tokens, [replace(mark, gaps=False) if mark.chain else mark for mark in marks]


def _without_repeats(marks: list[Mark], key: list[Mark], place: str) -> list[Mark]:
    """At most one mention on a span, or as many as the key has there."""
    in_key = Counter(mark.runs() for mark in key)
    rank = {chain: n for n, chain in enumerate(dict.fromkeys(mark.chain for mark in marks))}
    seen: Counter[tuple[tuple[int, int], ...]] = Counter()
    repeats = set()
    for n in sorted(range(len(marks)), key=lambda n: rank[marks[n].chain]):
        span = marks[n].runs()
        seen[span] += 1
        if seen[span] > max(in_key[span], 1):
            repeats.add(n)
    if repeats:
        log.warning("%s: left out %d repeated mention(s) of this document.", place, len(repeats))
    return [mark for n, mark in enumerate(marks) if n not in repeats]


def _document(
    name: str, tokens: list[Token], marks: list[Mark], global_chains: bool, prefix: str = "m"
) -> Document:
    text = "\n".join(
        " ".join(token.word for token in sentence)
        for _, sentence in groupby(tokens, key=lambda token: token.sentence)
    )
    # One more start than tokens: each token ends one character before the next would start.
    starts = list(accumulate((len(token.word) + 1 for token in tokens), initial=0))
    firsts = [n for n, t in enumerate(tokens) if not n or t.sentence != tokens[n - 1].sentence]

    def span(first: int, last: int) -> Span:
        return Span(start=starts[first], end=starts[last + 1] - 1)

    def mention(number: int, mark: Mark) -> Mention:
        pieces = tuple(span(*run) for run in mark.runs())
        return Mention(
            id=f"{prefix}{number}",
            start=pieces[0].start,
            end=pieces[-1].end,
            trigger=" ".join(text[piece.start : piece.end] for piece in pieces),
            pieces=pieces if len(pieces) > 1 else (),
            cluster=f"{name}/{mark.chain}" if mark.chain and not global_chains else mark.chain,
            type=mark.type,
        )

    return Document(
        id=name,
        text=text,
        mentions=tuple(mention(number, mark) for number, mark in enumerate(marks, 1)),
        sentences=tuple(span(a, b - 1) for a, b in pairwise([*firsts, len(tokens)])),
    )
