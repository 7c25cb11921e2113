"""One spelling for characters that have several."""

import html
import html.entities
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import ftfy

from evcoref.text.cleaning.offsets import Edit

_ENTITY = re.compile(r"&((?:amp;){0,3})(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]{2,64}")
_UNUSUAL = re.compile(r"\r\n|\xad\r?\n|\x1b\[[\d;]{0,20}m|.[\u0300-\u036f]{1,8}|[^\n\t -~]")
_PLAIN = {
    **dict.fromkeys(["\r\n", "\r", "\v", "\x85", "\u2028"], "\n"),
    **dict.fromkeys("\f\u2029", "\n\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("«»", '"'),
    "\xad\n": "",
    "\xad\r\n": "",
    "…": "...",
}


def html_entities(text: str) -> Iterator[Edit]:
    """Feeds often escape twice, as in `&amp;quot;`."""
    for match in _ENTITY.finditer(text):
        entity = f"&{match[2]};"
        if match[2].startswith("#") or entity[1:] in html.entities.html5:
            yield Edit(*match.span(), html.unescape(entity))
        elif match[1]:
            yield Edit(match.start(), match.end(1), "&")


def mojibake(text: str) -> Iterator[Edit]:
    """UTF-8 that was once read as another encoding, such as `Ã©` for `é`."""
    if not text.isascii():
        for match in _NOT_ASCII.finditer(text):
            yield Edit(*match.span(), ftfy.fix_encoding(match[0]))


def unusual_characters(text: str) -> Iterator[Edit]:
    """Line ends, ligatures, curly quotes, loose accents, odd blanks and what is not seen."""
    for match in _UNUSUAL.finditer(text):
        yield Edit(*match.span(), _plain(match[0]))


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if character.isspace():
        return " "
    fixed = ftfy.fix_text(character)
    return "".join(c for c in fixed if unicodedata.category(c) not in ("Cc", "Cf"))
