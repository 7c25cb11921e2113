"""English MEANTIME (Minard et al. 2016, CC BY 4.0), as uCDCR folders or as JSONL."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from evcoref.corpora import jsonl
from evcoref.corpora.ucdcr.files import (
    MENTIONS,
    TOKENS,
    Article,
    Trigger,
    converted_files,
    read_articles,
)
from evcoref.corpora.ucdcr.prose import sentence_lines, to_document
from evcoref.errors import InputError
from evcoref.files import find_files
from evcoref.schema.document import Document, Span, Split, parse_documents
from evcoref.text.dates import publication_date

log = logging.getLogger(__name__)

Topic = Literal["airbus", "gm", "apple"]
TOPICS: tuple[Topic, ...] = ("airbus", "gm", "apple")

# Not uCDCR's split. CLIN26 is Dutch MEANTIME and tests on Apple, so Apple must never train.
SPLITS: dict[str, Split] = {"airbus": "train", "gm": "dev", "apple": "test"}

DUTCH_FOLDER = "nl"
"""It holds the translations, in an earlier layout. `meantime-bilingual` reads them."""

_DATE_LINE = 1
_ANNOTATED_LINES = 6
"""The headline, the date and four sentences. After them, only a few chosen events are marked."""


def read(paths: Sequence[Path], *, topics: tuple[Topic, ...] = TOPICS) -> Iterator[Document]:
    """The English articles on `topics`, with the events of their first six lines."""
    if files := converted_files(paths):
        english = (document for document in jsonl.read(files) if document.language == "en")
        articles = list(map(_as_article, english))
    else:
        files = [f for f in find_files(paths, TOKENS, MENTIONS, quiet=True) if not is_dutch(f)]
        articles = [a for a in read_articles(files) if a.name.startswith("english")]
    chosen = [article for article in articles if _topic(article) in topics]
    if not chosen:
        raise InputError(
            f"{paths[0]}: holds no English article of the topics {', '.join(topics)}. Name the "
            "folder that has MEANTIME's train and val folders."
        )
    late = sum(len(article.triggers) - len(_opening_triggers(article)) for article in chosen)
    if late or len(chosen) < len(articles):
        log.info(
            "MEANTIME: left out %d articles of other topics, and %d mentions after the first %d "
            "lines, where labels are incomplete",
            len(articles) - len(chosen),
            late,
            _ANNOTATED_LINES,
        )
    return parse_documents((article.place, _document(article)) for article in chosen)


def is_dutch(file: Path) -> bool:
    return file.parent.name == DUTCH_FOLDER


def _topic(article: Article) -> str:
    """`gm` for `2_corpus_gm`."""
    return article.topic.split("_")[-1].lower()


def _opening_triggers(article: Article) -> list[Trigger]:
    return [trigger for trigger in article.triggers if trigger.positions[0][0] < _ANNOTATED_LINES]


def _document(article: Article) -> Document:
    lines = sentence_lines(article)
    document = to_document(replace(article, triggers=_opening_triggers(article)), lines)
    texts = document.text.split("\n")
    opening = [t for t, line in zip(texts, lines, strict=True) if line[0][0] < _ANNOTATED_LINES]
    document = document.replace(
        id=article.name.replace("english", "en"),
        language="en",
        split=SPLITS[_topic(article)],
        annotated=(Span(start=0, end=len("\n".join(opening))),),
        topic=_topic(article),
        date=" ".join(article.sentence(_DATE_LINE)),
    )
    day = publication_date(document)
    return document.replace(date=day and day.isoformat())


def _as_article(document: Document) -> Article:
    """The JSONL has a sentence a line and a space between tokens. It becomes prose like uCDCR."""
    topic = str((document.model_extra or {}).get("topic", ""))
    article = Article(f"{topic}/{document.id}", f"document {document.id!r}", None, topic)
    spans = {}
    for sentence, line in enumerate(re.finditer(r"[^\n]+", document.text)):
        for number, token in enumerate(re.finditer(r"\S+", line[0])):
            article.tokens[sentence, number] = token[0]
            spans[sentence, number] = line.start() + token.start(), line.start() + token.end()
    for mention in document.mentions or ():
        positions = [
            position
            for position, (start, end) in spans.items()
            if any(piece.start < end and start < piece.end for piece in mention.spans)
        ]
        if not positions:
            raise InputError(f"{article.place}: mention {mention.id!r} has no word. Remove it.")
        article.triggers.append(Trigger(positions, document.event_of(mention)))
    return article
