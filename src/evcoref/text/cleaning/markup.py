"""HTML tags, Markdown marks and web addresses.

Parsers of HTML and Markdown give no offsets inside a paragraph, and they rewrite plain text that
only looks like markup, so these are patterns. None of them scans the same text twice over.
"""

import re
from collections.abc import Iterator

from evcoref.text.cleaning.offsets import Edit

_HIDDEN = "script|style|noscript|template|svg|nav|aside|footer|button|select|title"
_BLOCKS = re.compile(
    "p|div|h[1-6]|[uod]l|li|d[dt]|table|tr|blockquote|pre|hr|section|article|header|main|body"
    "|figure|figcaption"
)
_HTML = re.compile(
    rf"""<(?:
        (?P<hidden>{_HIDDEN})\b[^<>]*>(?:(?!<(?P=hidden)\b).)*?</(?P=hidden)\s*>
      | !--(?:(?!<!--).)*?-->
      | [!?](?:doctype|xml)[^<>]*>
      | /?(?P<name>[a-z][a-z\d:-]*+)(?:\s(?=[^<>]*=)[^<>]*+|\s*+/?)>
    )""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)

_TARGET = r"""\((?:[^()\s]|\([^()\s]*+\))*+(?:\ "[^"\n]*+")?\)"""
_IMAGE = re.compile(rf"!\[[^\[\]]*+\]{_TARGET}")
_LINK = re.compile(rf"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*+\])*+)\](?:{_TARGET}|\[\w*+\])")
_EMPHASIS = re.compile(
    r"(?P<mark>[*_`](?<![\w*`].)[*_]{0,2}+)(?P<words>[^\s*_`][^*_`]{0,2000}+)(?<!\s)(?P=mark)(?!\w)"
)
_LINE_MARK = re.compile(
    r"""^[ ]{0,3}(?:
        (?P<rule>[-=*_]{3,}+[ ]*$ | \[[^\[\]\n]+\]:[ ]+https?://.*)
      | (?P<hashes>\#{1,6}[ ]+)(?P<heading>.*)
      | (?P<bullet>[-*+•][ ]+)
      | (?:>[ ]?)+
    )""",
    re.MULTILINE | re.VERBOSE,
)
_ADDRESS = re.compile(r"(?:https?://|www\.(?<!\w....))[^\s<>\"]+", re.IGNORECASE)


def html_tags(text: str) -> Iterator[Edit]:
    for match in _HTML.finditer(text):
        name = (match["name"] or "").lower()
        if _BLOCKS.fullmatch(name):
            yield Edit(*match.span(), "\n\n")
        else:
            yield Edit(*match.span(), {"br": "\n", "td": " ", "th": " "}.get(name, ""))


def markdown_images(text: str) -> Iterator[Edit]:
    return (Edit(*match.span()) for match in _IMAGE.finditer(text))


def markdown_links(text: str) -> Iterator[Edit]:
    return _all_but_the_words(_LINK, text)


def markdown_emphasis(text: str) -> Iterator[Edit]:
    return _all_but_the_words(_EMPHASIS, text)


def markdown_line_marks(text: str) -> Iterator[Edit]:
    """Headings and list items become paragraphs. Rules and the `>` of a quotation go."""
    for match in _LINE_MARK.finditer(text):
        if match["hashes"]:
            yield Edit(match.start(), match.end("hashes"), "\n")
            if match.end() < len(text):
                yield Edit(match.end(), match.end() + 1, "\n\n")
        else:
            yield Edit(*match.span(), "\n" if match["bullet"] else "")


def web_addresses(text: str) -> Iterator[Edit]:
    for match in _ADDRESS.finditer(text):
        address = match[0].rstrip(".,;:!?']" if "(" in match[0] else ".,;:!?'])")
        start, end = match.start(), match.start() + len(address)
        if text[start - 1 : start] + text[end : end + 1] in ("()", "<>", "[]"):
            start, end = start - 1, end + 1
        # "See https://example.org." leaves no blank before its full stop.
        after_blank = text[start - 1 : start] == " " and not text[end : end + 1].isalnum()
        yield Edit(start - after_blank, end)


def _all_but_the_words(pattern: re.Pattern[str], text: str) -> Iterator[Edit]:
    for match in pattern.finditer(text):
        yield Edit(match.start(), match.start("words"))
        yield Edit(match.end("words"), match.end())
