"""Stand-off labels: mentions kept apart from the articles, with a digest of each one's text."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from evcoref.corpora.jsonl import file_records
from evcoref.errors import InputError, explain
from evcoref.files import some
from evcoref.schema.document import Document, Mention, Span, Split, parse_documents


class ArticleLabels(BaseModel):
    """One line of a label file."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    id: str
    sha256: str
    """Of the UTF-8 text, exactly as the source's reader gives it."""
    split: Split | None = None
    story: str | None = None
    annotated: tuple[Span, ...] | None = None
    mentions: tuple[Mention, ...]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def with_labels(documents: Iterable[Document], file: Path) -> list[Document]:
    """The articles that `file` labels, in its order, with its labels in place of their own."""
    by_id = {document.id: document for document in documents}
    lines = list(_read(file))
    if not lines:
        raise InputError(f"{file}: labels no article. Write one article a line.")
    if missing := [labels.id for _, labels in lines if labels.id not in by_id]:
        raise InputError(
            f"{file}: the corpus lacks the labelled articles {some(missing)}. Use a complete copy "
            "of the corpus, or remove their lines."
        )
    changed = [
        labels.id
        for _, labels in lines
        if labels.sha256.lower() != text_digest(by_id[labels.id].text)
    ]
    if changed:
        raise InputError(
            f"{file}: the text of {some(changed)} does not match its `sha256`, so the offsets "
            "would point at other words. Restore the corpus as it was published, or label the "
            "new text."
        )
    _check_stories(lines)
    return list(
        parse_documents(
            (place, _labelled(by_id[labels.id], labels, place)) for place, labels in lines
        )
    )


def _read(file: Path) -> Iterator[tuple[str, ArticleLabels]]:
    for place, data in file_records(file):
        try:
            yield place, ArticleLabels.model_validate(data)
        except ValidationError as error:
            raise InputError(
                f"{place}: {explain(error)}. A line has an article's `id`, `sha256` and "
                "`mentions`. See docs/formats/standoff.md."
            ) from None


def _check_stories(lines: Iterable[tuple[str, ArticleLabels]]) -> None:
    splits: dict[str, Split | None] = {}
    for place, labels in lines:
        if labels.story and splits.setdefault(labels.story, labels.split) != labels.split:
            raise InputError(
                f"{place}: story {labels.story!r} is in {labels.split} here, and in "
                f"{splits[labels.story]} above. Keep all its articles in one split."
            )


def _labelled(document: Document, labels: ArticleLabels, place: str) -> Document:
    if labels.split and document.split and labels.split != document.split:
        raise InputError(
            f"{place}: article {document.id!r} is in {labels.split} here, but its corpus has it "
            f"in {document.split}. Give it the corpus's split."
        )
    changes: dict[str, Any] = {
        "split": labels.split or document.split,
        "mentions": labels.mentions,
        "annotated": labels.annotated,
        "entities": (),
        "label_scheme": None,
    }
    if labels.story:
        changes["story"] = labels.story
    return document.replace(**changes)
