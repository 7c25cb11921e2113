"""How prominent an event is in an article. Its importance is the sum over the articles."""

import math
from collections import defaultdict
from collections.abc import Sequence

from evcoref.events.articles import Article, ChainKey, Passage
from evcoref.text.function_words import by_language
from evcoref.text.words import lemmas

# Lemmas of triggers that frame the news more than they are news.
_FRAMING = by_language(
    en="say tell accord report state statement add note write tweet post ask describe explain "
    "comment claim allege suggest indicate confirm quote cite speak talk mention express call "
    "think believe know feel want hope expect consider seem appear see hear show look understand "
    "happen occur take place begin start continue follow cause lead result involve include use do "
    "make get go come become remain try need mean give keep be have "
    "answer question discuss feature focus reason",
    nl="zeggen vertellen volgens aldus melden laten weten stellen verklaren toevoegen schrijven "
    "vragen noemen bevestigen spreken denken geloven vinden willen hopen verwachten lijken blijken "
    "zien horen gebeuren plaatsvinden beginnen volgen veroorzaken leiden gebruiken doen maken "
    "krijgen gaan komen worden blijven proberen geven zijn hebben",
)
_FRAMING_WEIGHT = 0.1
_QUOTED_WEIGHT = 0.6
_STATUS_WEIGHTS = {"hypothetical": 0.4, "negated": 0.6, "planned": 0.8}
_BARE_WEIGHT = 0.6
"""For an event of which the article gives no participant, place or time."""
_DATED_WEIGHT = 1.25
"""A time marks a definite occurrence, unlike "the campaign" or "pollution"."""

_HEADLINE, _LEAD, _REPETITION = 0.4, 0.4, 0.2
"""Shares of an article's full attention."""
_LEAD_LENGTH = 300
"""The lead's share has halved this many characters into the body."""
_OFTEN = 5
"""So many mentions earn the whole share for repetition."""


def prominences(article: Article, passages: Sequence[Passage]) -> dict[ChainKey, float]:
    """For each chain, about 1 if it is in the headline and the lead and is often mentioned."""
    passages = sorted(passages, key=lambda passage: passage.trigger)
    chains: dict[ChainKey, list[Passage]] = defaultdict(list)
    for passage in passages:
        chains[passage.chain].append(passage)
    headlined = _in_headline(article, passages)
    found = {}
    for key, own in chains.items():
        in_body = [p.trigger.start for p in own if p.trigger.start >= article.body_start]
        depth = (in_body[0] - article.body_start) / _LEAD_LENGTH if in_body else math.inf
        attention = (
            _HEADLINE * (key in headlined)
            + _LEAD / (1 + depth**2)
            + _REPETITION * math.log(len(own), _OFTEN)
        )
        roles = {phrase.role for passage in own for phrase in passage.phrases}
        detail = _DATED_WEIGHT if "time" in roles else 1 if roles else _BARE_WEIGHT
        found[key] = attention * detail * sum(map(_news_value, own)) / len(own)
    return found


def _news_value(passage: Passage) -> float:
    """1 if it happened. Less for "said" and "it", in a quotation, or if it did not."""
    is_framing = passage.is_pronoun or passage.lemma in _FRAMING[passage.article.language]
    weight = _FRAMING_WEIGHT if is_framing else _QUOTED_WEIGHT if passage.is_quoted else 1
    return weight * _STATUS_WEIGHTS.get(passage.status or "", 1)


def _in_headline(article: Article, passages: Sequence[Passage]) -> set[ChainKey]:
    """A `title` has no mentions, so each of its words stands for the first trigger like it."""
    if article.body_start:
        return {p.chain for p in passages if p.trigger.start < article.body_start}
    unclaimed = set(lemmas(article.source.title or "", article.language))
    found = set()
    for passage in passages:
        if passage.lemma in unclaimed:
            unclaimed.remove(passage.lemma)
            found.add(passage.chain)
    return found
