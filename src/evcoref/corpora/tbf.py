"""Reading and writing TBF, the format of the official TAC KBP event scorer."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from evcoref.corpora import tbf_spans
from evcoref.corpora.ldc_source import (
    SOURCE_ENDINGS,
    Extent,
    index,
    mention_at,
    read_source,
    spell_names,
)
from evcoref.corpora.ldc_types import canonical, full_name, subtype_of
from evcoref.corpora.source_map import source_offsets
from evcoref.corpora.tbf_spans import TABLE_ENDINGS, Ranges
from evcoref.corpora.tbf_syntax import ABSENT, BEGIN, COREFERENCE, END, Block, Nugget, blocks
from evcoref.errors import ConfigError, InputError
from evcoref.files import find_files
from evcoref.schema.document import Document, Mention, Span, Split, parse_documents

log = logging.getLogger(__name__)

MAX_STAND_IN = 10_000_000
"""The longest stand-in text, in characters. A mistyped offset must not fill the memory."""


class _Folder:
    """The folder that an option names, listed once."""

    def __init__(self, path: Path, endings: Sequence[str]) -> None:
        if not path.is_dir():
            raise InputError(f"{path}: not a folder. Check the path.")
        self.path, self.endings, self.files = path, endings, index(path, endings)

    def files_of(self, block: Block) -> list[Path]:
        if block.id not in self.files:
            raise InputError(
                f"{block.place}: expected {spell_names(block.id, self.endings)} in {self.path}. "
                "Put it there."
            )
        return self.files[block.id]


def read(
    paths: Sequence[Path],
    *,
    source: Path | None = None,
    tokens: Path | None = None,
    split: Split | None = None,
) -> Iterator[Document]:
    """`source` holds the texts, and `tokens` the tables for spans that are token ids."""
    sources = _Folder(source, SOURCE_ENDINGS) if source else None
    tables = _Folder(tokens, TABLE_ENDINGS) if tokens else None
    return parse_documents(
        (place, document.replace(split=split))
        for file in find_files(paths, ".tbf", quiet=bool(source or tokens))
        for place, document in _documents(file, sources, tables)
    )


def to_tbf(documents: Iterable[Document], system: str = "evcoref") -> Iterator[str]:
    """Lines, each with its line end. Offsets are the raw source's where there is a `source_map`."""
    if not re.fullmatch(r"[^\s#@]\S*", system):
        raise ConfigError(f"system {system!r}: use one word that does not start with # or @.")
    for document in documents:
        if not re.fullmatch(r"\S+( +\S+)*", document.id):
            raise InputError(
                f"document {document.id!r}: a TBF id cannot be empty, hold a tab or line end, or "
                "start or end with a space. Rename the document."
            )
        yield f"{BEGIN} {document.id}\n"
        yield from ("\t".join(row) + "\n" for row in _rows(document, system))
        yield f"{END}\n"


def _documents(
    file: Path, sources: _Folder | None, tables: _Folder | None
) -> Iterator[tuple[str, Document]]:
    found = list(blocks(file))
    if not found:
        raise InputError(f"{file}: holds no `{BEGIN}` line. Check the path.")
    bare_tokens = not tables and tbf_spans.counts_tokens([n for b in found for n in b.nuggets])
    if sources and bare_tokens:
        raise InputError(
            f"{file}: its spans are token ids, which only token tables can place in a source. "
            "Set the option `tokens` to the folder of .tab files, or leave out `source`."
        )
    if not sources:
        log.warning(
            "%s: TBF holds no text, so each `text` is a stand-in with only the triggers: good for "
            "scoring, not for training or resolving. For the real text, set the option%s.",
            file,
            "s `source` and `tokens`" if bare_tokens else " `source`",
        )
    for block in found:
        if tables:
            table = tbf_spans.read_table(tables.files_of(block)[0])
            ranges = [tbf_spans.token_ranges(nugget, table) for nugget in block.nuggets]
        else:
            locate = tbf_spans.slot_ranges if bare_tokens else tbf_spans.character_ranges
            ranges = [locate(nugget) for nugget in block.nuggets]
        if sources:
            yield block.place, _on_source(block, ranges, sources.files_of(block))
        else:
            yield block.place, _on_stand_in(block, ranges, bare_tokens)


def _on_source(block: Block, ranges: Sequence[Ranges], files: Sequence[Path]) -> Document:
    extents = [
        Extent(f"{nugget.place}: mention {nugget.id}", pieces, nugget.words)
        for nugget, pieces in zip(block.nuggets, ranges, strict=True)
    ]
    prose = read_source(files, extents)
    spans = [[prose.span(*piece) for piece in pieces] for pieces in ranges]
    document = Document(id=block.id, text=prose.text, mentions=_mentions(block, prose.text, spans))
    return document.replace(source_map=prose.source_map)


def _on_stand_in(block: Block, ranges: Sequence[Ranges], bare_tokens: bool) -> Document:
    """A document without its source. `bare_tokens` says that spans are token ids with no table."""
    text = _stand_in(block.nuggets, ranges)
    spans = [[Span(start=start, end=end) for start, end in pieces] for pieces in ranges]
    mentions = []
    for nugget, mention in zip(block.nuggets, _mentions(block, text, spans), strict=True):
        if mention.trigger != nugget.words:
            log.warning(
                "%s: %r does not fit the span %s, which is kept as it is.",
                nugget.place,
                nugget.words,
                nugget.span,
            )
            mention = mention.replace(trigger=None, tbf_text=nugget.words)
        mentions.append(mention.replace(tbf_tokens=nugget.span) if bare_tokens else mention)
    return Document(id=block.id, text=text, mentions=tuple(mentions))


def _stand_in(nuggets: Sequence[Nugget], ranges: Sequence[Ranges]) -> str:
    """Each trigger at its offsets, with spaces between. One that does not fit is underscores."""
    characters: list[str] = []
    for nugget, pieces in zip(nuggets, ranges, strict=True):
        size = max(end for _, end in pieces)
        if size > MAX_STAND_IN:
            raise InputError(
                f"{nugget.place}: the span {nugget.span} lies past {MAX_STAND_IN} characters. "
                "Correct it, or set the option `source`."
            )
        characters += " " * (size - len(characters))
        spaces_between = len(pieces) - 1
        fits = len(nugget.words) == sum(end - start for start, end in pieces) + spaces_between
        words = nugget.words
        for start, end in pieces:
            if fits:
                characters[start:end] = words[: end - start]
                words = words[end - start + 1 :]
            else:
                characters[start:end] = "".join(characters[start:end]).replace(" ", "_")
    return "".join(characters)


def _mentions(block: Block, text: str, spans: Sequence[Sequence[Span]]) -> tuple[Mention, ...]:
    clusters = block.clusters()
    return tuple(
        mention_at(
            text,
            pieces,
            id=nugget.id,
            cluster=clusters[nugget.id],
            type=None if nugget.type in ("", ABSENT) else subtype_of(nugget.type),
            realis=None if nugget.realis in ("", ABSENT) else canonical(nugget.realis),
        )
        for nugget, pieces in zip(block.nuggets, spans, strict=True)
    )


def _rows(document: Document, system: str) -> Iterator[list[str]]:
    mentions = document.mentions or ()
    ids = [mention.id for mention in mentions]
    if not all(re.fullmatch(r"[^\s,]+", name) for name in ids):
        ids = [f"E{number}" for number in range(1, len(ids) + 1)]
    offsets = iter(source_offsets(document, (span for m in mentions for span in m.spans)))
    chains = defaultdict(list)
    for name, mention in zip(ids, mentions, strict=True):
        span = ";".join(f"{start},{end}" for start, end in islice(offsets, len(mention.spans)))
        cells = (
            getattr(mention, "tbf_tokens", None) or span,
            getattr(mention, "tbf_text", None) or mention.text_in(document.text),
            full_name(mention.type or ""),
            str(getattr(mention, "realis", None) or "").capitalize(),
        )
        on_one_line = (" ".join(str(cell).split()) for cell in cells)
        yield [system, document.id, name, *(cell or ABSENT for cell in on_one_line)]
        if mention.cluster is not None:
            chains[mention.cluster].append(name)
    linked = (members for members in chains.values() if len(members) > 1)
    for number, members in enumerate(linked, 1):
        yield [COREFERENCE, f"R{number}", ",".join(members)]
