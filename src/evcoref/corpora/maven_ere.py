"""MAVEN-ERE: tokenised Wikipedia articles, with chains within each. One article a line."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from evcoref.corpora.detokenize import detokenize
from evcoref.corpora.jsonl import SUFFIXES, file_records
from evcoref.corpora.split_names import split_in_name
from evcoref.errors import InputError, explain
from evcoref.files import find_files
from evcoref.schema.document import Document, Split, parse_documents

log = logging.getLogger(__name__)


class _Fields(BaseModel):
    """Unlike a `Record`, it lets go of unknown fields: the relations are most of a file."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Mention(_Fields):
    id: str
    trigger_word: str
    sent_id: NonNegativeInt
    offset: tuple[NonNegativeInt, NonNegativeInt]
    type: str | None = None


class _Event(_Fields):
    id: str | None = None
    type: str | None = None
    mention: list[_Mention]


class _Article(_Fields):
    id: str
    title: str | None = None
    tokens: list[list[str]]
    events: list[_Event] | None = None
    event_mentions: list[_Mention] | None = None


def read(paths: Sequence[Path], *, split: Split | None = None) -> Iterator[Document]:
    """Without `split`, a file's name gives it."""

    def records() -> Iterator[tuple[str, dict[str, Any]]]:
        for file in find_files(paths, *SUFFIXES):
            file_split = split or split_in_name(file)
            for place, data in file_records(file):
                yield place, _document(_article(data, place), place) | {"split": file_split}

    return parse_documents(records())


def _article(data: Any, place: str) -> _Article:
    try:
        article = _Article.model_validate(data)
        if article.events is not None or article.event_mentions is not None:
            return article
        cause = "there are no `events`"
    except ValidationError as error:
        cause = explain(error)
    raise InputError(
        f"{place}: {cause}. Use a file of the MAVEN-ERE release, with `id`, `tokens`, and `events` "
        "or `event_mentions`."
    )


def _document(article: _Article, place: str) -> dict[str, Any]:
    texts: list[str] = []
    sentences, token_spans, start = [], [], 0
    for tokens in article.tokens:
        sentence, spans = detokenize(tokens)
        token_spans.append([(start + first, start + last) for first, last in spans])
        if sentence:
            texts.append(sentence)
            sentences.append({"start": start, "end": start + len(sentence)})
            start += len(sentence) + 1
    text = " ".join(texts)

    def mention(found: _Mention, kind: str | None, cluster: str | None) -> dict[str, Any]:
        name, (first, last) = f"{place}: mention {found.id!r}", found.offset
        spans = token_spans[found.sent_id] if found.sent_id < len(token_spans) else []
        if not first < last <= len(spans):
            raise InputError(
                f"{name} spans tokens {first}-{last} of sentence {found.sent_id}, which has "
                f"{len(spans)}. `sent_id` and `offset` count from 0, and `offset` is half-open."
            )
        start, end = spans[first][0], spans[last - 1][1]
        trigger = text[start:end]
        if _letters(trigger) != _letters(found.trigger_word):
            log.warning("%s is %r, but its offset gives %r.", name, found.trigger_word, trigger)
        return {
            "id": found.id,
            "start": start,
            "end": end,
            "trigger": trigger,
            "type": kind,
            "cluster": cluster,
        }

    if article.events is None:
        mentions = [mention(found, found.type, None) for found in article.event_mentions or ()]
    else:
        mentions = [
            mention(found, event.type, f"{article.id}/{event.id or n}")
            for n, event in enumerate(article.events, 1)
            for found in event.mention
        ]
    return {
        "id": article.id,
        "text": text,
        "language": "en",
        "mentions": sorted(mentions, key=lambda found: (found["start"], found["end"])),
        "sentences": sentences or None,
        **({"title": article.title} if article.title else {}),
    }


def _letters(words: str) -> str:
    return re.sub(r"\W", "", words).casefold()
