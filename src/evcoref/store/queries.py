"""Reading events, stories, documents and the feed. None of it needs the model."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, or_, select

from evcoref.errors import InputError
from evcoref.schema.document import Document, Mention, Span
from evcoref.store.articles import Article, read_articles
from evcoref.store.decisions import read_decisions
from evcoref.store.entries import days_of
from evcoref.store.records import RECORD_TYPES, Change, Entry, Kind, id_of, is_id, number_of
from evcoref.store.tables import about, articles, changes, entries, postings, term_of
from evcoref.text.words import WORD, lemma

Day = str | datetime.date

_ROWS_AT_ONCE = 200
_MOST_WORDS = 32


def entry(connection: Connection, kind: Kind, name: str) -> Entry:
    def row_of(number: int) -> Row | None:
        own = (entries.c.kind == kind) & (entries.c.number == number)
        return connection.execute(select(entries).where(own)).one_or_none()

    first = row_of(number_of(name)) if is_id(kind, name) else None
    if first is None:
        raise InputError(f"this store never had the {kind} {name!r}. Its ids are like {kind[0]}12.")
    last = first
    while last.merged_into and (heir := row_of(last.merged_into)):
        last = heir
    return Entry(
        id=name,
        state="live" if first.record else "merged" if first.merged_into else "removed",
        merged_into=id_of(kind, last.number) if first.merged_into else None,
        record=_record(kind, last.record),
    )


def search(
    connection: Connection,
    kind: Kind,
    since: Day | None,
    until: Day | None,
    words: str | None,
    limit: int | None,
) -> Iterator[Any]:
    """The live events or stories that meet all conditions, the most important first."""
    conditions: list[ColumnElement[bool]] = [entries.c.record.is_not(None)]
    if since is not None:
        conditions.append(entries.c.last_day >= days_of(_iso(since))[0])
    if until is not None:
        conditions.append(entries.c.first_day <= days_of(_iso(until))[1])
    word_conditions = _having_words(connection, words) if words is not None else []
    # An expression keeps SQLite from preferring the index of `kind` to that of the words.
    own_kind = entries.c.kind + "" if word_conditions else entries.c.kind
    query = select(entries.c.record).where(own_kind == kind, *conditions, *word_conditions)
    ranked = query.order_by(entries.c.importance.desc(), entries.c.number).limit(limit)
    return (_record(kind, row.record) for row in _streamed(connection, ranked))


def feed(connection: Connection, after: int, limit: int | None) -> Iterator[Change]:
    own = (entries.c.kind == changes.c.kind) & (entries.c.number == changes.c.number)
    query = select(changes, entries.c.record).outerjoin(entries, own)
    query = query.where(changes.c.sequence > after).order_by(changes.c.sequence).limit(limit)
    for row in _streamed(connection, query):
        yield Change(
            sequence=row.sequence,
            kind=row.kind,
            change=row.change,
            id=id_of(row.kind, row.number),
            merged_into=id_of(row.kind, row.other) if row.change == "merged" else None,
            split_from=id_of(row.kind, row.other) if row.change == "split" else None,
            record=_record(row.kind, row.record),
        )


def documents(connection: Connection) -> Iterator[Document]:
    rows = _streamed(connection, select(articles).order_by(articles.c.number))
    return (Article.of(row).resolved for row in rows)


def labels(connection: Connection) -> Iterator[Document]:
    """The articles with only the mentions that people decided on. The rest is not labelled."""
    anchors = defaultdict(list)
    for decision in read_decisions(connection):
        for anchor in (*decision.sides[0], *decision.sides[1]):
            anchors[anchor.article].append(anchor)
    for number in sorted(anchors):
        [article] = read_articles(connection, [number])
        found = {anchor.index_among(article.mentions) for anchor in anchors[number]}
        place_and_event = {"id", "start", "end", "pieces", "trigger", "cluster"}
        mentions = tuple(
            Mention(**mention.model_dump(include=place_and_event))
            for n, mention in enumerate(article.mentions)
            if n in found
        )
        if mentions:
            yield article.document.replace(
                mentions=mentions,
                annotated=tuple(Span(start=m.start, end=m.end) for m in mentions),
                split="train",  # They are the model's mistakes, so they would bias a test.
                label_scheme=None,
            )


def _having_words(connection: Connection, words: str) -> list[ColumnElement[bool]]:
    """Each word must occur in some form. The index of the articles' words narrows the search."""
    distinct = dict.fromkeys(WORD.findall(words))
    if not 0 < len(distinct) <= _MOST_WORDS:
        raise InputError(f"a search takes 1 to {_MOST_WORDS} words, not {len(distinct)}.")
    languages = connection.execute(select(about.c.languages)).scalar_one().split()
    conditions: list[ColumnElement[bool]] = []
    for word in distinct:
        forms = sorted({word.lower(), *(lemma(word, language) for language in languages)})
        groups = select(articles.c.group_number).join(
            postings, postings.c.article == articles.c.number
        )
        conditions += [
            entries.c.group_number.in_(groups.where(postings.c.term.in_(map(term_of, forms)))),
            or_(*(entries.c.words.contains(f" {form} ", autoescape=True) for form in forms)),
        ]
    return conditions


def _iso(day: Day) -> str:
    text = f"{day:%Y-%m-%d}" if isinstance(day, datetime.date) else str(day)
    try:
        if re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", text):
            datetime.date.fromisoformat(days_of(text)[0])
            return text
    except ValueError:
        pass
    raise InputError(f"{text!r} is no date. Write it as YYYY-MM-DD, YYYY-MM or YYYY.")


def _record(kind: Kind, record: str | None) -> Any:
    return RECORD_TYPES[kind].model_validate_json(record) if record else None


def _streamed(connection: Connection, query: Select) -> Iterator[Row]:
    with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        yield from rows
