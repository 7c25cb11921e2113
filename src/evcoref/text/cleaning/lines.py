"""Line ends: those that only wrap a sentence go, and those after a headline part paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from evcoref.text.cleaning.offsets import Edit
from evcoref.text.structure import is_closed
from evcoref.text.words import is_known

_LINE = re.compile(r"\S(?:.*\S)?")
_SINGLE_BREAK = re.compile(r"\n(?<!\n\n)[ \t]*+\S")
_LETTERS = re.compile(r"[^\W\d_]+")
_WIDEST_WRAP = 132
_RAGGED = 0.8
"""Text from a PDF is wrapped by width on the page, so full lines differ in characters."""

_UNFINISHED = re.compile(
    r"(?:[,&-]|\b(?:the|an?|of|and|or|to|by|at|for|with|from|that|said|de|het|een|van|en))$"
)
_OPENER = re.compile(r"\"?(?:The|An?|It|This|There|In|On|At|De|Het|Een|Er|Dit|Op|Bij) [a-z]")
_CONJUNCTIONS = ("and", "or", "to", "en", "of", "tot")


def line_ends(text: str, language: str) -> Iterator[Edit]:
    if not _SINGLE_BREAK.search(text):
        return
    lines = list(_LINE.finditer(text))
    pairs = [(a, b) for a, b in pairwise(lines) if text.count("\n", a.end(), b.start()) == 1]
    width = _wrap_width([(line[0], following[0]) for line, following in pairs])
    words = set(re.findall(r"\w+(?:-\w+)*", text.lower())) if "-" in text else set()
    starts_sentence, previous_end = True, 0
    for line, following in pairs:
        starts_sentence = starts_sentence or line.end() != previous_end
        previous_end, gap = following.end(), (line.end(), following.start())
        if line[0].endswith("-") and line[0][-2:-1].isalnum():
            yield _rejoined(line, following, words, language)
            starts_sentence = False
        elif _runs_on(line[0], following[0], width, starts_sentence):
            yield Edit(*gap, " ")
            starts_sentence = is_closed(line[0])
        else:
            # After a full stop the sentence splitter decides: it may be that of "Dr."
            yield Edit(*gap, "\n" if is_closed(line[0]) else "\n\n")
            starts_sentence = True


def _wrap_width(pairs: list[tuple[str, str]]) -> int | None:
    """The width at which the text was wrapped. None if it has a paragraph a line."""
    unclosed = [(line, following) for line, following in pairs if not is_closed(line)]
    if not unclosed:
        return None
    widths = sorted(len(line) for line, _ in unclosed)
    width = widths[len(widths) // 2]
    if any(following[0].islower() for _, following in unclosed):
        return width
    # Text in capitals shows its wrapping only by lines that are all about as long.
    longest = max(len(line) for pair in pairs for line in pair)
    return width if len(unclosed) > 1 and _RAGGED * longest <= width <= _WIDEST_WRAP else None


def _runs_on(line: str, following: str, width: int | None, starts_sentence: bool) -> bool:
    if following[0].islower() or _UNFINISHED.search(line[-8:]):
        return True
    if width is None:
        return False
    is_full = len(line) + 1 + len(following.split(maxsplit=1)[0]) >= _RAGGED * width
    if is_closed(line):
        return is_full
    return not starts_sentence or (is_full and not _OPENER.match(following))


def _rejoined(
    line: re.Match[str], following: re.Match[str], words: set[str], language: str
) -> Edit:
    """A hyphen at the end of a line is the word's own in "well-known", but not in "soft-ware"."""
    before, after = _LETTERS.match(line[0][-2::-1]), _LETTERS.match(following[0])
    gap = Edit(line.end(), following.start())
    if not before or not after:
        return gap
    head, tail = before[0][::-1], after[0]
    joined, hyphenated = (head + tail).lower(), f"{head}-{tail}".lower()
    changes_case = tail[0].isupper() != head[-1].isupper() and len(head) > 1
    if changes_case or hyphenated in words or is_known(hyphenated, language):
        is_one_word = False
    elif joined in words or is_known(joined, language):
        is_one_word = True
    elif tail.lower() in _CONJUNCTIONS and is_known(head, language):  # "in- en uitvoer"
        return gap._replace(replacement=" ")
    elif language == "nl":  # Dutch writes its compounds as one word.
        is_one_word = head.lower() not in ("oud", "ex")
    else:
        is_one_word = not (is_known(head, language) and is_known(tail, language))
    return gap._replace(start=line.end() - 1) if is_one_word else gap
