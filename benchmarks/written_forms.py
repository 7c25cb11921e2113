"""The same article as scrapers, editors and PDF files write it."""

import html
import re
import textwrap
import unicodedata
from collections.abc import Callable

FOOTER = (
    "Related: Harbour master quits after ferry crash\n\n"
    "This site uses cookies. You can change your choices at any time. "
    "Sign up for the morning briefing.\n\n© 2031 The Evening Lantern. All rights reserved."
)
NOTICE = (
    "The Larkmouth Courier was founded after a fire destroyed the old printing works. "
    "Its readers voted to rebuild it, and they have supported our reporting ever since."
)
"""It reads as news. Only its place under many articles shows that it is a footer."""


def _paragraphs(text: str) -> list[str]:
    return text.split("\n\n")


def _inside_long_words(mark: str) -> Callable[[str], str]:
    return lambda text: re.sub(r"\b([a-z]{4})([a-z]{4,})", rf"\1{mark}\2", text)


def _wrapped(text: str) -> str:
    wrap = textwrap.TextWrapper(72, break_long_words=False, break_on_hyphens=False)
    headline, *rest = _paragraphs(text)
    return "\n\n".join([headline, *map(wrap.fill, rest)])


def _hyphenated(text: str) -> str:
    return re.sub(r"(?<=[a-z] )([a-z]{3})([a-z]{5,}) ?\n(?=\w)", r"\1-\n\2 ", _wrapped(text))


def _curly(text: str) -> str:
    return re.sub(r'(?<!\S)"', "“", text).replace('"', "”").replace("'", "’")


def _tagged(text: str) -> str:
    marked = re.sub(r"\b[a-z]+ed\b", r'<a href="/x?was=killed">\g<0></a>', html.escape(text))
    return "".join(f"<p>{paragraph}</p>" for paragraph in _paragraphs(marked))


def _linked(text: str) -> str:
    return "# " + re.sub(r"(?<= )[a-z]+ed\b", r"[\g<0>](https://a.example/man-arrested)", text)


WRITTEN_FORMS: dict[str, Callable[[str], str]] = {
    "soft hyphens": _inside_long_words("\xad"),
    "zero-width characters": _inside_long_words("\u200b"),
    "ligatures": lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ"),
    "loose accents": lambda text: unicodedata.normalize("NFD", text),
    "curly quotes": _curly,
    "HTML entities": lambda text: html.escape(text).replace(", ", ",&nbsp;"),
    "HTML tags": _tagged,
    "Markdown links": _linked,
    "web addresses": lambda text: text.replace(".\n\n", ". https://a.example/fire-kills-2\n\n"),
    "wrapped lines": _wrapped,
    "hyphens at line ends": _hyphenated,
    "capitals": str.upper,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "headline before one newline": lambda text: text.replace("\n\n", "\n", 1),
    "byline and footer": lambda text: (
        text.replace("\n\n", "\n\nBy Ada van Lorn, Staff Writer\n\n", 1) + "\n\n" + FOOTER
    ),
}
