"""LDC newswire and forum sources as prose. Many are XML fragments, which no parser accepts."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5

from evcoref.corpora.source_map import Edit, carry
from evcoref.schema.document import Span

_TAG = re.compile(
    r"""</?([A-Za-z][\w:.-]*)(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*/?>|<[?!][^<>]*>"""
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{1,32});")
_AUTHOR = re.compile(r"""\s(?:orig_)?author\s*=\s*(["'])(.*?)\1""")
_HARD_WRAPPED = re.compile(r"<(?:P|HEADLINE)>[^<]*")
_INLINE_TAGS = {"a", "b", "i", "u", "em", "strong", "span", "font", "img"}

# Placeholders for the characters of a tag. They keep the raw offsets valid until `Prose` edits.
_BREAK, _INLINE = "\0", "\1"
_GAP = re.compile(rf"[\s{_BREAK}{_INLINE}]+")
_EDITED = re.compile(f"{_GAP.pattern}|{_ENTITY.pattern}")

# LDC's forum files hold Windows-1252 quotes and dashes that were transcoded as control characters.
_PUNCTUATION = {n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(0x80, 0xA0)}


class Prose:
    """A raw source without its markup. The `annotated` ranges are kept, even inside a tag."""

    def __init__(self, raw: str, annotated: Iterable[tuple[int, int]] = ()) -> None:
        self._raw = raw
        self._edits: list[Edit] = []
        masked = _mask(raw.translate(_PUNCTUATION), annotated)
        shift = 0

        def edit(match: re.Match[str]) -> str:
            nonlocal shift
            new = _decode(match) if match[0].startswith("&") else _spacing(match)
            if len(new) != len(match[0]):
                start = match.start() + shift
                self._edits.append((*match.span(), start, start + len(new)))
                shift += len(new) - len(match[0])
            return new

        self.text = _EDITED.sub(edit, masked)

    @property
    def source_map(self) -> list[list[int]]:
        """The field of that name on a document: edits that lead from `text` back to the source."""
        return [[start, end, raw_start, raw_end] for raw_start, raw_end, start, end in self._edits]

    def span(self, raw_start: int, raw_end: int) -> Span:
        """A raw range as a span of `text`, less the white space that LDC leaves at some edges."""
        start, end = carry(self._edits, raw_start, raw_end)
        words = self.text[start:end]
        leading, trailing = len(words) - len(words.lstrip()), len(words) - len(words.rstrip())
        return Span(start=start + leading, end=end - trailing)

    def quotes(self) -> Iterator[Span]:
        """The outermost `<quote>` elements. One that is never closed does not count."""
        depth = start = 0
        for tag in _TAG.finditer(self._raw):
            if tag[1] == "post":
                depth = 0
            elif tag[1] != "quote" or tag[0].endswith("/>"):
                continue
            elif not tag[0].startswith("</"):
                start = start if depth else tag.start()
                depth += 1
            elif depth:
                depth -= 1
                if not depth:
                    yield self.span(start, tag.end())


def same_words(one: str, other: str) -> bool:
    """Whether they are equal but for tags, white space and how often `&` is escaped."""
    return bool(_spellings(one) & _spellings(other))


def _spellings(raw: str) -> set[str]:
    bare = _TAG.sub("", raw.translate(_PUNCTUATION))
    return {"".join(words.split()) for words in (bare, _ENTITY.sub(_decode, bare))}


def _mask(raw: str, annotated: Iterable[tuple[int, int]]) -> str:
    """`raw` at the same length, with placeholders for its tags and newswire lines unwrapped."""
    unwrapped = _HARD_WRAPPED.sub(lambda paragraph: paragraph[0].replace("\n", " "), raw)
    masked = _TAG.sub(_mask_tag, unwrapped)
    characters = list(masked)
    for start, end in annotated:
        if _GAP.fullmatch(masked, start, end):  # It lies in a tag: put it back, as a word apart.
            characters[start:end] = raw[start:end]
            for edge in (start - 1, end):
                if characters[edge : edge + 1] == [_INLINE]:
                    characters[edge] = " "
    return "".join(characters)


def _mask_tag(tag: re.Match[str]) -> str:
    name, size = (tag[1] or "").lower(), len(tag[0])
    if name in _INLINE_TAGS:
        return (" " if name == "img" else "").ljust(size, _INLINE)
    # Every author is kept, annotated or not, so that the text gives no label away.
    if author := _AUTHOR.search(tag[0]):
        return (_BREAK * author.start(2) + author[2]).ljust(size, _BREAK)
    return _BREAK * size


def _spacing(gap: re.Match[str]) -> str:
    """The white space that takes the place of a run of placeholders and white space."""
    if _BREAK in gap[0]:
        is_at_an_end = gap.start() == 0 or gap.end() == len(gap.string)
        return "" if is_at_an_end else "\n\n"
    if _INLINE in gap[0]:
        if line_ends := gap[0].count("\n"):
            return "\n" * min(line_ends, 2)
        return " " if gap[0].strip(_INLINE) else ""
    return gap[0]


def _decode(entity: re.Match[str]) -> str:
    # html.unescape alone would also decode a known prefix: `&notes;` to `¬es;`.
    written = entity[0]
    if written.startswith("&#"):
        return html.unescape(written)
    return html5.get(written.removeprefix("&"), written)
