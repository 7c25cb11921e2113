"""Pairs of articles that corpora lack but newsrooms write every day, made by rule from real ones.

Each function takes two reports of one story, and gives None if its rule does not apply to them.
"""

import datetime
import random
from collections.abc import Mapping
from dataclasses import replace

from evcoref.linking.lexical import ArticleWords
from evcoref.text.details import NAME_LETTERS
from evcoref.text.words import Bag

ArticlePair = tuple[ArticleWords, ArticleWords]

_CHANGE_SHARE = 0.8
"""Of another incident's numbers, weekdays and dates. The others agree by chance."""
_LEAST_NAMES_RECALLED = 3
_FIRST_DAY = datetime.date(2000, 1, 1)


def another_incident(pair: ArticlePair, rng: random.Random) -> ArticlePair | None:
    """The same wording with other names, but for at most one. They share no event."""
    first, second = pair
    if not (shared := _shared_names(pair)):
        return None
    kept = rng.sample(shared, rng.randrange(2) if len(shared) > 1 else 0)
    changed = {"names": set(second.bags["opening_names"]) - set(kept)}
    for kind in ("numbers", "weekdays", "dates"):
        changed[kind] = {
            key for key in sorted(second.bags[f"opening_{kind}"]) if rng.random() < _CHANGE_SHARE
        }
    return _apart(first, _edited(second, changed, rename=True), _days(3, 1000, rng))


def another_year(pair: ArticlePair, rng: random.Random) -> ArticlePair:
    """At most one name in common, as a town's would be, and months apart. They share no event."""
    shared = _shared_names(pair)
    kept = set(rng.sample(shared, min(rng.randrange(2), len(shared))))
    first, second = (
        _edited(a, {"names": set(a.bags["opening_names"]) - kept}, rename=False) for a in pair
    )
    return _apart(first, second, _days(60, 3600, rng))


def looking_back(pair: ArticlePair, rng: random.Random) -> ArticlePair | None:
    """A report that names the same people long after, as of a trial. They do share an event."""
    first, second = pair
    if first is second or len(_shared_names(pair)) < _LEAST_NAMES_RECALLED:
        return None
    changed = {kind: set(second.bags[f"opening_{kind}"]) for kind in ("weekdays", "numbers")}
    later = _edited(second, changed, rename=True)
    return _apart(first, later, _days(14, 1800, rng))


def _shared_names(pair: ArticlePair) -> list[str]:
    first, second = pair
    return sorted(first.bags["lead_names"].keys() & second.bags["lead_names"].keys())


def _days(least: int, most: int, rng: random.Random) -> int:
    """As likely to be between 1 and 10 as between 100 and 1,000."""
    return int(least * (most / least) ** rng.random())


def _apart(first: ArticleWords, second: ArticleWords, days: int) -> ArticlePair:
    later = _FIRST_DAY + datetime.timedelta(days)
    return replace(first, published=_FIRST_DAY), replace(second, published=later)


def _edited(article: ArticleWords, affected: Mapping[str, set[str]], rename: bool) -> ArticleWords:
    """The `affected` details of each kind get a value that no other article has, or else go."""

    def is_affected(kind: str, word: str) -> bool:
        if kind == "words":
            return is_affected("names", word[:NAME_LETTERS]) or is_affected("numbers", word)
        return word in affected.get(kind, ())

    bags: dict[str, Bag] = {}
    for name, bag in article.bags.items():
        kind, edited = name.rpartition("_")[2], {}  # `lead_names` holds names.
        for word, weight in bag.items():
            if not is_affected(kind, word):
                edited[word] = weight
            elif rename:
                edited[f"other {word}"] = weight
        bags[name] = edited
    return replace(article, bags=bags)
