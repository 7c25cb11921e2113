"""Documents as CoNLL coreference columns."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, pairwise
from tempfile import TemporaryFile, gettempdir

from evcoref.corpora.conll_labels import Mark, Token, bracket_marks
from evcoref.errors import InputError, naming_full_disk
from evcoref.schema.document import Document, Scope

WORD = re.compile(r"\S+")


def to_conll(documents: Iterable[Document], scope: Scope = "collection") -> Iterator[str]:
    """The text of a file, a document at a time. A chain has one number in the whole file.

    The columns are CoNLL-2012's document, part, token number, word and label. If any trigger is
    discontinuous they are CLIN26's, which can say so. Until that is known, documents wait on disk.
    """
    gaps, numbers = False, defaultdict[str, int](count().__next__)
    with naming_full_disk(gettempdir()), TemporaryFile() as waiting:
        for document in documents:
            gaps |= any(len(mention.pieces) > 1 for mention in document.mentions or ())
            waiting.write(f"{document.to_json()}\n".encode())
        waiting.seek(0)
        for line in waiting:
            yield _table(Document.model_validate_json(line), numbers, gaps)
            if scope == "document":
                numbers.clear()


def _table(document: Document, numbers: Mapping[str, int], gaps: bool) -> str:
    if "\n" in document.id or "\r" in document.id:
        raise _unwritable(document, "its id has a line break")
    sentences = _sentences(document)
    marks = list(_marks(document, [t for s in sentences for t in s], numbers, gaps))
    labels = _labels(marks, sum(map(len, sentences)), gaps)
    _check_reads_back(document, marks, labels, gaps)

    name = re.sub(r"[\s#]", "_", document.id) or "_"
    lines = [f"#begin document ({document.id}); part 000"]
    remaining = iter(enumerate(labels, 1))
    for sentence in sentences:
        for in_sentence, (start, end) in enumerate(sentence):
            in_document, label = next(remaining)
            position = f"{in_document}" if gaps else f"0\t{in_sentence}"
            lines.append(f"{name}\t{position}\t{document.text[start:end]}\t{label}")
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def _sentences(document: Document) -> list[list[tuple[int, int]]]:
    """Tokens as offsets: the text cut at white space, and where a mention or sentence ends."""
    text = document.text
    if document.sentences is None:
        breaks = {newline.start() for newline in re.finditer("\n", text)}
    else:
        breaks = {offset for span in document.sentences for offset in (span.start, span.end)}
    spans = [span for mention in document.mentions or () for span in mention.spans]
    cuts = breaks | {offset for span in spans for offset in (span.start, span.end)}
    sentences: list[list[tuple[int, int]]] = [[]]
    for start, end in pairwise(sorted(cuts | {0, len(text)})):
        if start in breaks:
            sentences.append([])
        sentences[-1] += (word.span() for word in WORD.finditer(text, start, end))
    return [sentence for sentence in sentences if sentence]


def _marks(
    document: Document, tokens: list[tuple[int, int]], numbers: Mapping[str, int], gaps: bool
) -> Iterator[Mark]:
    starts = [start for start, _ in tokens]
    for mention in document.mentions or ():
        covered = {
            n
            for span in mention.spans
            for n in range(bisect_left(starts, span.start), bisect_left(starts, span.end))
        }
        if not covered:
            raise _unwritable(document, f"mention {mention.id!r} covers only white space")
        yield Mark(sorted(covered), gaps, str(numbers[document.event_of(mention)]))


def _labels(marks: list[Mark], size: int, gaps: bool) -> list[str]:
    parts: list[list[str]] = [[] for _ in range(size)]
    for mark in marks:
        first, last = mark.tokens[0], mark.tokens[-1]
        if first == last:
            parts[first].append(f"({mark.chain})")
            continue
        parts[first].append(f"({mark.chain}")
        parts[last].append(f"{mark.chain})")
        for inner in mark.tokens[1:-1] if gaps else ():
            parts[inner].append(f"{mark.chain}")
    return ["|".join(part) or ("_" if gaps else "-") for part in parts]


def _check_reads_back(document: Document, marks: list[Mark], labels: list[str], gaps: bool) -> None:
    """Brackets of one chain can only nest, so other overlaps would come back as other mentions."""
    back = bracket_marks([Token("", label, 0, 0) for label in labels], document.id, gaps)
    lost = Counter((m.chain, m.runs()) for m in marks) - Counter((m.chain, m.runs()) for m in back)
    for mention, mark in zip(document.mentions or (), marks, strict=True):
        if lost[mark.chain, mark.runs()]:
            raise _unwritable(document, f"mention {mention.id!r} crosses another of its own chain")


def _unwritable(document: Document, cause: str) -> InputError:
    return InputError(
        f"document {document.id!r}: {cause}, which CoNLL columns cannot hold. Change that, or "
        "keep the document as JSONL."
    )
