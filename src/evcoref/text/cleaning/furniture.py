"""Page furniture: notices, bylines and teasers that a scraper took along with the article.

Furniture is known by how it speaks, and not by its subject. It is the site addressing its reader,
so news about cookies or subscriptions stays, and so does a notice that the article quotes.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from evcoref.text.cleaning import furniture_patterns as patterns
from evcoref.text.cleaning.offsets import Edit
from evcoref.text.sentences import split_sentences
from evcoref.text.structure import is_closed

_LONGEST_CREDIT = 120
_LONGEST_TEASER = 200


def furniture(text: str, language: str) -> Iterator[Edit]:
    """The text has a paragraph a line by now."""
    in_teasers = False
    for match in re.finditer(r"\S(?:.*\S)?", text):
        line, is_short = match[0], len(match[0]) <= _LONGEST_TEASER
        if is_short and (teaser := patterns.TEASER.match(line)):
            in_teasers = not teaser["title"].strip()  # A label alone heads a list.
            yield Edit(*match.span())
        elif in_teasers and is_short and (not is_closed(line) or line.endswith("?")):
            yield Edit(*match.span())
        else:
            in_teasers = False
            if len(line) <= _LONGEST_CREDIT and patterns.CREDIT.fullmatch(line):
                yield Edit(*match.span())
            else:
                for start, end in _notices(line, language):
                    yield Edit(match.start() + start, match.start() + end)


def _notices(paragraph: str, language: str) -> Iterator[tuple[int, int]]:
    lower = paragraph.lower()
    if not any(word in lower for word in patterns.NOTICE_WORDS):
        return
    in_quotation = after_notice = False
    for start, end in pairwise([*split_sentences(paragraph, language), len(paragraph)]):
        sentence = paragraph[start:end].strip()
        is_quoted = in_quotation or sentence.startswith(('"', "'")) or ', "' in sentence
        is_quoted = is_quoted or ': "' in sentence or bool(patterns.REPORTED.search(sentence))
        in_quotation ^= sentence.count('"') % 2 == 1
        goes_on = after_notice and patterns.ADDRESSES_READER.search(sentence)
        after_notice = not is_quoted and bool(goes_on or patterns.NOTICE.search(sentence))
        if after_notice:
            yield start, end
