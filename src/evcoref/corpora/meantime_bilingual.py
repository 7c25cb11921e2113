"""MEANTIME's English articles with their Dutch translations, as text for stand-off labels."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from evcoref.corpora import jsonl, meantime
from evcoref.corpora.detokenize import detokenize
from evcoref.corpora.published_csv import csv_rows
from evcoref.corpora.ucdcr.files import TOKENS, converted_files
from evcoref.errors import InputError
from evcoref.files import find_files, some
from evcoref.schema.document import Block, Document, Location

_KEY = "topic/subtopic_name"
"""The Dutch file is from an earlier uCDCR release, whose key is `topic/number`."""

_OPENING_LOCATIONS: dict[int, Location] = {0: "header", 1: "subheader", 2: "introduction"}
"""By line: the headline, the date and the lead sentence."""

_KEPT_SPACE = "\N{NO-BREAK SPACE}"
"""Makes `'s werelds` one token, because `'s` alone would be joined to the word before it."""

# The Dutch was tokenised by rules for English. These mend its tokens, in this order.
_DUTCH_REPAIRS = (
    (r'^" (.*) "$', r"\1"),  # A spreadsheet's quotes around the whole sentence.
    (r"``(?=\S)", "`` "),
    (r"' '", "''"),
    (r"' s (?=werelds|lands|morgens|ochtends|middags|avonds|nachts)", f"'s{_KEPT_SPACE}"),
    (r"(?<=\w) ?' (?=[sn]\b)", "'"),  # auto's, zo'n
    (r"(?<=\w) - (?=(en|of) )", "- "),  # auto- en onderdelensector
    (r"\bO ' (?=[A-Z])", "O'"),
    (r"(?<=\b[A-Z]\.) (?=[A-Z] ?\.)", ""),  # V.S.
)


def read(
    paths: Sequence[Path], *, topics: tuple[meantime.Topic, ...] = meantime.TOPICS
) -> Iterator[Document]:
    """Each English article as `meantime` reads it, and then its translation, without mentions.

    Apple is test. The other articles have no split, so that a label file can split them by story.
    """
    originals = list(meantime.read(paths, topics=topics))
    translations = _dutch_sentences(paths)
    if missing := [d.id for d in originals if _number(d) not in translations]:
        raise InputError(
            f"{paths[0]}: holds no Dutch translation of {some(missing)}. Put "
            f"{meantime.DUTCH_FOLDER}/{TOKENS} beside the train and val folders."
        )
    documents = []
    for original in originals:
        english = original.replace(split="test" if original.split == "test" else None)
        dutch = english.replace(
            id=f"nl{_number(original)}",
            language="nl",
            text="\n".join(map(_dutch_prose, translations[_number(original)])),
            mentions=None,
            annotated=None,
        )
        documents += [d.replace(blocks=_line_blocks(d.text)) for d in (english, dutch)]
    return iter(documents)


def _number(document: Document) -> str:
    """`7` for both `en7` and `nl7`."""
    return document.id.removeprefix(document.language or "")


def _dutch_sentences(paths: Sequence[Path]) -> dict[str, list[str]]:
    """Each article's sentences by its number, with a space between tokens."""
    if files := converted_files(paths):
        return {_number(d): d.text.splitlines() for d in jsonl.read(files) if d.language == "nl"}
    tokens: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file in filter(meantime.is_dutch, find_files(paths, TOKENS, quiet=True)):
        for _, row in csv_rows(file, (_KEY, "sent_id", "token")):
            tokens[row[_KEY].split("/")[-1]][row["sent_id"]].append(row["token"])
    return {number: list(map(" ".join, lines.values())) for number, lines in tokens.items()}


def _dutch_prose(sentence: str) -> str:
    sentence = " ".join(sentence.split())
    for pattern, replacement in _DUTCH_REPAIRS:
        sentence = re.sub(pattern, replacement, sentence)
    text, _ = detokenize(sentence.split(" "))
    return text.replace(_KEPT_SPACE, " ")


def _line_blocks(text: str) -> tuple[Block, ...]:
    """The corpus has lost its paragraph breaks, so each sentence counts as a paragraph."""
    return tuple(
        Block(
            start=line.start(),
            end=line.end(),
            location=_OPENING_LOCATIONS.get(number, "paragraph"),
            paragraph=number,
            subsection=0,
        )
        for number, line in enumerate(re.finditer(r"[^\n]+", text))
    )
