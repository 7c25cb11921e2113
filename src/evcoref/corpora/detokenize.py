"""Tokens back into prose, so that a model trained on a tokenised corpus reads real articles."""

import re
from collections.abc import Sequence

_SPELLINGS = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}
_OPENING = {"``", "`", "(", "[", "-LRB-", "$", "£", "€", "“", "‘", "#", "@", "/"}
_CLOSING = re.compile(r"[.,;:!?%)\]”’/]+|''|-RRB-|n['’]t|['’](s|re|ve|ll|d|m)?", re.IGNORECASE)


def detokenize(tokens: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """One sentence's text, and the span of each token in it."""
    text, spans = "", []
    quoted = glued = False
    for n, token in enumerate(tokens):
        opens, closes = token in _OPENING, bool(_CLOSING.fullmatch(token))
        if token == '"':
            closes = quoted or n == len(tokens) - 1
            opens = quoted = not closes
        elif token.startswith('"') and not token.endswith('"'):
            quoted = True
        elif 0 < n < len(tokens) - 1 and _joins(*tokens[n - 1 : n + 2]):
            opens = closes = True
        if text and not glued and not closes:
            text += " "
        spelling = _SPELLINGS.get(token, token)
        spans.append((len(text), len(text) + len(spelling)))
        text += spelling
        glued = opens
    return text, spans


def _joins(before: str, mark: str, after: str) -> bool:
    """Whether `mark` stands inside a word or number: 90-day, 6.1, 9:30, 1,000, U.S."""
    if mark == "-":
        return before[-1:].isalnum() and after[:1].isalnum()
    if before[-1:].isdigit() and after[:1].isdigit():
        return mark in (".", ":") or (mark == "," and len(after) == 3)
    return mark == "." and len(before) == len(after) == 1 and (before + after).isalpha()
