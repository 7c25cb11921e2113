"""Finding the source file that stand-off annotation points into, and checking that it fits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from evcoref.corpora.ldc_markup import Prose, same_words
from evcoref.errors import InputError
from evcoref.files import is_litter, read_text
from evcoref.schema.document import Mention, Span

SOURCE_ENDINGS = (".mpdf.xml", ".cmp.txt", ".mp.txt", ".xml", ".txt")


class Extent(NamedTuple):
    """Annotated words and their offsets in the raw source."""

    name: str
    """How an error message names it, with its file."""
    ranges: Sequence[tuple[int, int]]
    words: str


def document_id(file: Path, endings: Sequence[str]) -> str | None:
    """The file's name without the first of `endings` that it has."""
    for ending in endings:
        if file.name.lower().endswith(ending):
            return file.name[: -len(ending)]
    return None


def index(folder: Path, endings: Sequence[str], pattern: str = "**/*") -> dict[str, list[Path]]:
    """Document id -> its files in `folder`."""
    found = defaultdict(list)
    for file in sorted(folder.glob(pattern)):
        if (name := document_id(file, endings)) and not is_litter(file.relative_to(folder).parts):
            found[name].append(file)
    return dict(found)


def spell_names(name: str, endings: Sequence[str]) -> str:
    """The possible file names for a message, as in `name.xml or .txt`."""
    return f"{name}{', '.join(endings[:-1])} or {endings[-1]}"


def read_source(candidates: Sequence[Path], extents: Sequence[Extent]) -> Prose:
    """The first candidate that has every extent's words at that extent's offsets.

    A release can hold two renderings of a source, with different offsets.
    """
    faults = []
    for file in candidates:
        saved = read_text(file)
        # LDC counts a line end as one character, whatever an editor has made of it since.
        for raw in dict.fromkeys([saved.replace("\r\n", "\n"), saved]):
            misses = list(_misses(raw, file, extents))
            if not misses:
                return Prose(raw, [bounds for extent in extents for bounds in extent.ranges])
            faults.append(misses)
    closest = min(faults, key=len)
    raise InputError(
        f"{closest[0]} ({len(closest)} of {len(extents)} annotations miss). Offsets count "
        "characters of the raw source, markup included: use the source exactly as it was annotated."
    )


def mention_at(text: str, pieces: Iterable[Span], **fields: Any) -> Mention:
    """A mention on one or more pieces of `text`. Fields that are None are left out."""
    spans = tuple(sorted(pieces, key=lambda span: span.start))
    mention = Mention(
        start=spans[0].start,
        end=max(span.end for span in spans),
        pieces=spans if len(spans) > 1 else (),
        **{name: value for name, value in fields.items() if value is not None},
    )
    return mention.replace(trigger=mention.text_in(text))


def _misses(raw: str, file: Path, extents: Iterable[Extent]) -> Iterator[str]:
    """A message for each extent whose words are not at its offsets in `raw`."""
    for name, ranges, words in extents:
        found = " ".join(raw[start:end] for start, end in ranges)
        if not all(0 <= start < end <= len(raw) for start, end in ranges):
            problem = f"that is empty or outside the {len(raw)} characters of {file}"
        elif not found.strip() or not same_words(found, words):
            problem = f"{file} has {found[:80]!r} there"
        else:
            continue
        where = ", ".join(f"{start}-{end}" for start, end in ranges)
        yield f"{name}: expected {words!r} at {where}, but {problem}"
