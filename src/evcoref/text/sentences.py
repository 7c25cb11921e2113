"""Where sentences start."""

import re

import sentencex

from evcoref.schema.document import Document

# Not the apostrophes of "didn't" and of the Dutch "'s avonds".
_QUOTATION_MARK = re.compile(r"""["“”]|'(?:(?<!\w')(?![st] )|(?!\w))""")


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
    for sentence in sentencex.get_sentence_boundaries(language, unquoted):
        start = sentence["start_index"] + len(sentence["text"]) - len(sentence["text"].lstrip())
        if not sentence["text"].strip() or sentence["start_index"] == 0:
            continue
        before = text[max(start - 4, 0) : start]
        if text[start].islower() and before.rstrip().endswith(('"', "'")):  # "Why?" he asked.
            continue
        opening_marks = len(before) - len(before.rstrip("\"'“"))
        starts.append(start - opening_marks)
    return starts
