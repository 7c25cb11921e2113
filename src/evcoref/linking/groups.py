"""Groups of related articles. Only mentions in one group are ever compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.linking.clustering import Links, cluster
from evcoref.linking.gold import members
from evcoref.linking.neighbours import candidate_pairs
from evcoref.linking.stories import Stories, StoryScorer
from evcoref.runtime.spool import Selection
from evcoref.schema.document import Scope

GROUP_SCORE = 0.15
"""Articles share a group if their mean story score is above this."""
_NEAR_ARTICLES = 32


@dataclass(frozen=True)
class ArticleGroup:
    encodings: Sequence[EncodedDocument]
    stories: Stories


@dataclass(frozen=True)
class ScoredGroup:
    """A group with scores for its pairs. `links` numbers the mentions across its documents."""

    encodings: Sequence[EncodedDocument]
    links: Links

    @classmethod
    def joined(cls, groups: Sequence["ScoredGroup"]) -> "ScoredGroup":
        firsts = np.cumsum([0, *(group.links.count for group in groups)])
        pairs = [group.links.pairs + first for group, first in zip(groups, firsts, strict=False)]
        scores = [group.links.scores for group in groups]
        links = Links(
            firsts[-1],
            np.concatenate([np.empty((0, 2), np.int64), *pairs]),
            np.concatenate([np.empty(0, np.float32), *scores]),
        )
        return cls([encoded for group in groups for encoded in group.encodings], links)


def group_articles(
    encodings: Sequence[EncodedDocument],
    scope: Scope,
    scorer: StoryScorer | None = None,
    threshold: float = GROUP_SCORE,
) -> Iterator[ArticleGroup]:
    """The documents with mentions, in groups. Neither their ids nor their order plays a part.

    Of the copies of an article in a collection, only one is in a group. If `encodings` are on
    disk, they stay there.
    """
    if scope == "document":
        for encoded in encodings:
            if encoded.mentions:
                yield ArticleGroup([encoded], Stories.of([encoded.words.article]))
        return
    distinct = _distinct_articles(encodings)
    if not distinct:
        return
    stories = Stories.of((encodings[n].words.article for n in distinct), scorer)
    pairs = candidate_pairs(stories.own if scorer else stories.blended, _NEAR_ARTICLES)
    links = Links(len(distinct), pairs, stories.scores(pairs))
    for group in members(cluster(links, threshold, "average")):
        yield ArticleGroup(Selection(encodings, [distinct[n] for n in group]), stories[group])


def _distinct_articles(encodings: Sequence[EncodedDocument]) -> list[int]:
    """One copy of each article that has mentions, the earliest, in an order set by content."""
    ranked = []
    for n, encoded in enumerate(encodings):
        if encoded.mentions:
            published, title = encoded.words.article.published, encoded.document.title_text
            ranked.append((encoded.fingerprint, str(published), title or "", n))
    first_copies = {fingerprint: n for fingerprint, _, _, n in sorted(ranked, reverse=True)}
    return [first_copies[fingerprint] for fingerprint in sorted(first_copies)]
