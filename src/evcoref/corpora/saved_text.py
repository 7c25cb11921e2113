"""Articles in the encodings that Notepad and Excel save."""

import logging

import ftfy

from evcoref.errors import InputError
from evcoref.files import decode

log = logging.getLogger(__name__)


def decode_as_saved(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 with its byte order mark, or else a Western code page, with a warning."""
    try:
        text, encoding = ftfy.guess_bytes(data)
        utf8 = text.encode()
    except UnicodeError:
        raise InputError(f"{name}: not text in a known encoding. Save it as UTF-8.") from None
    text = decode(utf8, name)
    if not encoding.startswith("utf"):
        log.warning(
            "%s: not UTF-8, so it is read as %s. If accents come out wrong, save it as UTF-8.",
            name,
            encoding.removeprefix("sloppy-"),
        )
    return text
