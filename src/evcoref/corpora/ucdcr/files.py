"""The two files of a uCDCR folder: `conll.csv` has the tokens, `event_mentions.json` the events."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from evcoref.corpora.jsonl import file_records
from evcoref.corpora.published_csv import csv_rows
from evcoref.errors import InputError, explain
from evcoref.files import find_files, some
from evcoref.schema.document import Split

log = logging.getLogger(__name__)

TOKENS = "conll.csv"
MENTIONS = "event_mentions.json"
SPLIT_FOLDERS: dict[str, Split] = {"train": "train", "val": "dev", "dev": "dev", "test": "test"}

_KEY = "topic/subtopic_name/doc"
_MISPLACED_SHARE = 0.01
"""Published files have a few mentions whose tokens are off. More means that the files differ."""

Position = tuple[int, int]
"""A token's sentence number, and its number in the sentence."""


class EventRecord(BaseModel):
    """The fields of a mention in `event_mentions.json` that are read."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    conll_doc_key: str
    sent_id: int
    tokens_number: list[int]
    tokens_text: list[str]
    coref_chain: str
    topic: str = ""


@dataclass(frozen=True)
class Trigger:
    positions: list[Position]
    chain: str


@dataclass
class Article:
    key: str
    """`topic/subtopic/document`."""
    place: str
    split: Split | None
    topic: str = ""
    """The topic's name. Only mentions state it, so it is empty for an article without any."""
    tokens: dict[Position, str] = field(default_factory=dict)
    triggers: list[Trigger] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.key.split("/")[-1]

    @property
    def subtopic(self) -> str:
        return self.key.split("/")[-2]

    def sentence(self, number: int) -> list[str]:
        return [token for (sentence, _), token in self.tokens.items() if sentence == number]


def converted_files(paths: Sequence[Path]) -> list[Path]:
    """The JSONL files of a copy that is in evcoref's own format. Empty for a copy in uCDCR."""
    files = find_files(paths, TOKENS, MENTIONS, ".jsonl", quiet=True)
    return files if all(file.suffix == ".jsonl" for file in files) else []


def read_articles(paths: Sequence[Path]) -> Iterator[Article]:
    """The articles of every folder, at any depth of `paths`, that has the two files."""
    files = find_files(paths, TOKENS, MENTIONS, quiet=True)
    for folder in dict.fromkeys(file.parent for file in files):
        for name in (TOKENS, MENTIONS):
            if not (folder / name).is_file():
                raise InputError(f"{folder}: {name} is missing. Keep {TOKENS} beside {MENTIONS}.")
        articles = _read_tokens(folder / TOKENS, SPLIT_FOLDERS.get(folder.resolve().name))
        _add_triggers(folder / MENTIONS, articles)
        yield from articles.values()


def _read_tokens(file: Path, split: Split | None) -> dict[str, Article]:
    articles: dict[str, Article] = {}
    for place, row in csv_rows(file, (_KEY, "sent_id", "token_id", "token")):
        key, sentence, token = row[_KEY], row["sent_id"], row["token_id"]
        if "/" not in key or not sentence.isdecimal() or not token.isdecimal():
            raise InputError(
                f"{place}: expected a key `topic/subtopic/document`, and whole numbers as "
                "`sent_id` and `token_id`. Restore the file."
            )
        if key not in articles:
            articles[key] = Article(key, place, split)
        position = int(sentence), int(token)
        if position in articles[key].tokens:
            raise InputError(
                f"{place}: {key} already has token {token} of sentence {sentence}. Remove one."
            )
        articles[key].tokens[position] = row["token"].strip()
    return articles


def _add_triggers(file: Path, articles: dict[str, Article]) -> None:
    records = list(_event_records(file))
    shortened, misplaced = [], []
    for number, record in enumerate(records, 1):
        article = articles.get(record.conll_doc_key)
        positions = _matching_positions(record, article) if article else []
        name = f"item {number}, in {record.conll_doc_key}"
        if article is None or not positions:
            misplaced.append(name)
            continue
        # A trigger that runs into the next sentence states only the first one's number.
        if len(positions) < len(set(record.tokens_number)):
            shortened.append(name)
        article.topic = record.topic
        article.triggers.append(Trigger(positions, record.coref_chain))
    if len(misplaced) > _MISPLACED_SHARE * len(records):
        raise InputError(
            f"{file}: {TOKENS} does not have the tokens of {some(misplaced)}. Take both files "
            "from the same version of the corpus."
        )
    if misplaced:
        log.warning("%s: left out %s: %s has other tokens there", file, some(misplaced), TOKENS)
    if shortened:
        log.warning("%s: kept only the tokens of %s that match %s", file, some(shortened), TOKENS)


def _event_records(file: Path) -> Iterator[EventRecord]:
    for place, data in file_records(file):
        try:
            yield EventRecord.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{place}: {explain(error)}. Restore the file.") from None


def _matching_positions(record: EventRecord, article: Article) -> list[Position]:
    """The record's tokens at which the article has the word that the record states."""
    words = {word.strip() for word in record.tokens_text if word.strip()}
    positions = {(record.sent_id, number) for number in record.tokens_number}
    return sorted(position for position in positions if article.tokens.get(position) in words)
