"""Where sentences start."""

import re
from collections.abc import Iterator

import sentencex

from evcoref.schema.document import Document

# Not the apostrophes of "didn't" and of the Dutch "'s avonds".
_QUOTATION_MARK = re.compile(r"""["“”]|'(?:(?<!\w')(?![st] )|(?!\w))""")

_PART = 10_000
"""sentencex is given a long text in parts: its time can grow with the square of a paragraph."""
_MARGIN = 3_000
"""What it also sees on each side of a part. A paragraph up to this length is always seen whole."""


def sentence_starts(document: Document, language: str) -> list[int]:
    """The document's own `sentences`, if it has them."""
    if document.sentences:
        return [sentence.start for sentence in document.sentences]
    return split_sentences(document.text, language)


def split_sentences(text: str, language: str) -> list[int]:
    """The offset of each sentence, also of those inside a quotation."""
    # sentencex never splits between quotation marks, so it is not shown them.
    unquoted = _QUOTATION_MARK.sub(" ", text)
    starts = [0]
    for start in _later_starts(unquoted, language):
        before = text[max(start - 4, 0) : start]
        if text[start].islower() and before.rstrip().endswith(('"', "'")):  # "Why?" he asked.
            continue
        opening_marks = len(before) - len(before.rstrip("\"'“"))
        starts.append(start - opening_marks)
    return starts


def _later_starts(text: str, language: str) -> Iterator[int]:
    """The first letter of each sentence that sentencex finds after the first."""
    for part_start in range(0, len(text), _PART):
        offset = max(part_start - _MARGIN, 0)
        shown = text[offset : part_start + _PART + _MARGIN]
        for sentence in sentencex.get_sentence_boundaries(language, shown):
            words = sentence["text"].lstrip()
            start = offset + sentence["start_index"]
            if words and start > 0 and part_start <= start < part_start + _PART:
                yield start + len(sentence["text"]) - len(words)
