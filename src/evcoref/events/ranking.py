"""How important a story is."""

import datetime
from collections.abc import Sequence

from evcoref.events.articles import Article, Passage
from evcoref.events.dating import mention_dates
from evcoref.text.time_phrases import DAY

_LEAD = 500
"""In characters."""
_RECENT = datetime.timedelta(10)
_FEATURE_WEIGHT = 0.3


def news_weight(article: Article, passages: Sequence[Passage]) -> float:
    """1 for news, whose lead names a day near publication. An interview or a review has none."""
    lead = (p for p in passages if p.trigger.start < article.body_start + _LEAD)
    return 1 if any(map(_is_recent, lead)) else _FEATURE_WEIGHT


def _is_recent(passage: Passage) -> bool:
    """In an undated article, any time may be."""
    published = passage.article.published
    if published is None:
        return passage.has_time
    days = [datetime.date.fromisoformat(own) for own in mention_dates(passage) if len(own) == DAY]
    return any(abs(day - published) <= _RECENT for day in days)


def story_importance(news_weights: Sequence[float], main_events: Sequence[float]) -> float:
    """Its number of articles plus its main events' importance, in so far as it is news."""
    articles = len(news_weights)
    return (articles + sum(main_events)) * sum(news_weights) / articles
