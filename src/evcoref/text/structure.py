"""Article structure, from the headings and blank lines of plain text or Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from evcoref.schema.document import Block, Location

LONGEST_HEADING = 100
"""In characters. It limits only the headings that no Markdown mark declares."""

_HASHES = re.compile(r"#{1,6}(?:\s+|$)")
_RULE = re.compile(r"={3,}|-{3,}|\*{3,}|_{3,}")
_BULLET = re.compile(r"[-*+•>]\s")
_CLOSING_PUNCTUATION = tuple(".!?…:;,。！？")
_AFTER_PUNCTUATION = "\"'’”»)]*_"


class _Line(NamedTuple):
    start: int
    text: str


class _Run(NamedTuple):
    """Lines with no blank line between them."""

    lines: list[_Line]
    heading: bool = False


def find_blocks(text: str, *, markdown: bool = False) -> tuple[Block, ...]:
    """The headings and paragraphs of any text, without white space or `#` marks at their ends.

    Headings are guessed only if the text has no Markdown heading and `markdown` is not set.
    """
    runs = [run for run in _runs(text) if run.lines]
    if not markdown and not any(run.heading for run in runs):
        runs = _guess_headings(runs)

    blocks: list[Block] = []
    subsection = 0
    for lines, heading in runs:
        location = _location(heading, blocks[-1].location if blocks else None)
        subsection += location == "subsection_title"
        blocks.append(
            Block(
                start=lines[0].start,
                end=lines[-1].start + len(lines[-1].text),
                location=location,
                paragraph=len(blocks),
                subsection=subsection,
            )
        )
    return tuple(blocks)


def has_markdown_headings(text: str) -> bool:
    return any(run.heading for run in _runs(text))


def _location(heading: bool, previous: Location | None) -> Location:
    if not heading:
        return "introduction" if previous in (None, "header", "subheader") else "paragraph"
    if previous is None:
        return "header"
    return "subheader" if previous == "header" else "subsection_title"


def _lines(text: str) -> Iterator[_Line]:
    start = 0
    for line in text.replace("\ufeff", " ").splitlines(keepends=True):
        yield _Line(start + len(line) - len(line.lstrip()), line.strip())
        start += len(line)


def _runs(text: str) -> Iterator[_Run]:
    lines: list[_Line] = []
    for line in _lines(text):
        hashes = _HASHES.match(line.text)
        if line.text and not hashes and not _RULE.fullmatch(line.text):
            lines.append(line)
            continue
        yield _Run(lines, heading=len(lines) == 1 and line.text.startswith(("=", "-")))
        lines = []
        if hashes and (title := _without_closing_hashes(line.text[hashes.end() :])):
            yield _Run([_Line(line.start + hashes.end(), title)], heading=True)
    yield _Run(lines)


def _without_closing_hashes(title: str) -> str:
    bare = title.rstrip("#")
    return title if bare[-1:].strip() else bare.rstrip()  # "C#" keeps its sign.


def _guess_headings(runs: list[_Run]) -> list[_Run]:
    if len(runs) == 1 and not _is_wrapped(runs[0].lines):
        # Text copied from a web page has a paragraph a line, and no blank lines.
        groups = [[line] for line in runs[0].lines]
    else:
        groups = [group for run in runs for group in _detach_title(run.lines)]
    titles = [len(lines) == 1 and _looks_like_title(lines[0].text) for lines in groups]
    # A heading needs a paragraph somewhere below it: a byline or a lone sentence has none.
    last_paragraph = max((n for n, title in enumerate(titles) if not title), default=len(runs) - 1)
    return [_Run(lines, titles[n] and n < last_paragraph) for n, lines in enumerate(groups)]


def _detach_title(lines: list[_Line]) -> list[list[_Line]]:
    """Part a title from a paragraph that starts on the very next line."""
    if len(lines) > 1 and _looks_like_title(lines[0].text):
        width = max(len(line.text) for line in lines)
        if not _runs_on(lines[0], lines[1], width):
            return [lines[:1], lines[1:]]
    return [lines]


def _is_wrapped(lines: list[_Line]) -> bool:
    width = max(len(line.text) for line in lines)
    return any(_runs_on(line, following, width) for line, following in pairwise(lines))


def _runs_on(line: _Line, following: _Line, width: int) -> bool:
    """Whether the line broke in mid-sentence, for lack of room for the next word."""
    word = following.text.split(maxsplit=1)[0]
    full = len(line.text) + 1 + len(word) > width
    return not is_closed(line.text) and (full or word.islower())


def _looks_like_title(line: str) -> bool:
    return len(line) <= LONGEST_HEADING and not is_closed(line) and not _BULLET.match(line)


def is_closed(line: str) -> bool:
    return line.rstrip(_AFTER_PUNCTUATION).endswith(_CLOSING_PUNCTUATION)
