"""An article rewritten by rule to be about another incident: the same wording, other details.

Corpora have few such pairs, but a newsroom writes them every day.
"""

import random
from collections.abc import Mapping
from dataclasses import replace

from evcoref.linking.lexical import DETAILS, ArticleWords
from evcoref.text.details import NAME_LETTERS
from evcoref.text.words import Bag

_CHANGE_SHARE = 0.8
"""Of the numbers, weekdays and dates. The others agree by chance."""


def another_incident(article: ArticleWords, rng: random.Random, kept_names: int) -> ArticleWords:
    """Every name but `kept_names` of them, as a town's might be, and most other details, change."""
    names = sorted(article.bags["names"])
    changed = {"names": set(names) - set(rng.sample(names, min(kept_names, len(names))))}
    for kind in DETAILS[1:]:
        changed[kind] = {key for key in sorted(article.bags[kind]) if rng.random() < _CHANGE_SHARE}
    return _with_bags(article, changed, rename=True)


def without_names(article: ArticleWords, kept: set[str]) -> ArticleWords:
    """As a brief report would be that names only those `kept`."""
    removed = {kind: set[str]() for kind in DETAILS} | {"names": set(article.bags["names"]) - kept}
    return _with_bags(article, removed, rename=False)


def _with_bags(
    article: ArticleWords, affected: Mapping[str, set[str]], rename: bool
) -> ArticleWords:
    """The `affected` details of each kind get a value that no other article has, or else go."""

    def is_affected(kind: str, word: str) -> bool:
        if kind == "words":
            return word[:NAME_LETTERS] in affected["names"] or word in affected["numbers"]
        return word in affected[kind]

    bags: dict[str, Bag] = {}
    for name, bag in article.bags.items():
        own = bags[name] = {}
        for word, weight in bag.items():
            if not is_affected(name.removeprefix("lead_"), word):
                own[word] = weight
            elif rename:
                own[f"other {word}"] = weight
    return replace(article, bags=bags)
