"""A resolved document, read once for all that its events and its story need."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evcoref.events.arguments import Phrase, phrases_of
from evcoref.schema.document import Document, Status
from evcoref.schema.events import EventMention, Source
from evcoref.text.cleaning import clean
from evcoref.text.dates import LANGUAGES, publication_date
from evcoref.text.function_words import DETERMINERS, PRONOUNS
from evcoref.text.language import guess_language, stated_language
from evcoref.text.sentences import sentence_starts
from evcoref.text.structure import find_blocks
from evcoref.text.words import trigger_lemmas

ChainKey = tuple[str, ...]
"""A `cluster`, or the document and id of a mention without one."""

_LONGEST_QUOTATION = 1000
_SITE_NAME = re.compile(
    r"(?<=.{20}) (?:\|.*"
    r"|[-–—:] \w+\.(?:com|org|net|nl)\b.*"
    r"|[-–—:](?: (?:[A-Z\d]\S*|of|the|&)){1,4})$"
)


class Extent(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True, slots=True, eq=False)
class Article:
    source: Source
    published: datetime.date | None
    language: str
    text: str
    """Without markup and page furniture. Every `Extent` counts in this text."""
    body_start: int
    """Where the text goes on after its headline, or 0 if it has none."""
    trigger_starts: Sequence[int]
    """In ascending order."""

    def has_trigger(self, start: int, end: int) -> bool:
        """Whether one starts between the two offsets."""
        return bisect_left(self.trigger_starts, start) < bisect_left(self.trigger_starts, end)

    @property
    def order(self) -> tuple[bool, str, str, str, str]:
        """The earliest first and the undated last. Ids only decide between copies."""
        source = self.source
        return not source.date, source.date or "", source.title or "", self.text, source.document


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """A mention in its sentence."""

    article: Article
    mention: EventMention
    chain: ChainKey
    type: str | None
    status: Status | None
    trigger: Extent
    sentence: Extent
    phrases: tuple[Phrase, ...]

    @property
    def cluster(self) -> str:
        return "#".join(self.chain)

    @property
    def folded_trigger(self) -> str:
        return self.mention.trigger.casefold()

    @property
    def lemma(self) -> str:
        """Of the trigger's first word."""
        return trigger_lemmas(self.folded_trigger, self.article.language)[0]

    @property
    def has_time(self) -> bool:
        return any(phrase.role == "time" for phrase in self.phrases)

    @property
    def is_quoted(self) -> bool:
        start = self.trigger.start
        before = self.article.text[max(start - _LONGEST_QUOTATION, 0) : start]
        return before.rpartition("\n")[2].count('"') % 2 == 1

    @property
    def is_pronoun(self) -> bool:
        word, language = self.folded_trigger, self.article.language
        return word in PRONOUNS[language] or word in DETERMINERS[language]


def read_article(document: Document) -> tuple[Article, list[Passage]]:
    """The article, and a passage for each of its mentions, in their order."""
    language = stated_language(document) or guess_language(document.text, LANGUAGES)
    cleaned = clean(document, language).document
    text, published = cleaned.text, publication_date(document)
    headline = _headline(cleaned)
    source = Source(
        document=document.id,
        title=document.title_text or " ".join(text[headline.start : headline.end].split()) or None,
        date=published.isoformat() if published else None,
        url=document.url if isinstance(document.url, str) and document.url.strip() else None,
    )
    trigger_starts = sorted(mention.start for mention in cleaned.mentions or ())
    article = Article(source, published, language, text, headline.end, trigger_starts)

    bounds = sorted({0, headline.end, *sentence_starts(cleaned, language), len(text)})
    passages = []
    for given, mention in zip(document.mentions or (), cleaned.mentions or (), strict=True):
        after = min(bisect_right(bounds, mention.start), len(bounds) - 1)
        passages.append(
            Passage(
                article=article,
                mention=EventMention(
                    document=document.id,
                    id=given.id,
                    start=given.start,
                    end=given.end,
                    trigger=given.text_in(document.text),
                    confidence=given.confidence,
                ),
                chain=(document.id, given.id) if given.cluster is None else (given.cluster,),
                type=given.type,
                status=given.status,
                trigger=Extent(mention.start, mention.end),
                sentence=Extent(bounds[after - 1], max(bounds[after], mention.end)),
                phrases=phrases_of(mention, text, language),
            )
        )
    return article, passages


def _headline(document: Document) -> Extent:
    """The heading that the text starts with. One with no mention may be a dateline or a byline."""
    first = next(iter(document.blocks or find_blocks(document.text)), None)
    if first is None or first.location != "header":
        return Extent(0, 0)
    has_mention = any(mention.start < first.end for mention in document.mentions or ())
    length = len(without_site_name(document.text[first.start : first.end]))
    return Extent(first.start, first.start + length) if has_mention else Extent(0, 0)


def without_site_name(title: str) -> str:
    """For a scraped title such as "Girl shot during turkey hunt : Times Argus Online"."""
    return _SITE_NAME.sub("", title)
