"""Which mentions are compared, and the encoder's score for each of those pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.linking.clustering import Links, cluster
from evcoref.linking.gold import members
from evcoref.linking.neighbours import all_pairs, candidate_pairs, products
from evcoref.linking.pair_features import BATCH_PAIRS, VIEWS, pair_features
from evcoref.linking.stories import StoryVectors, story_vectors
from evcoref.linking.support import probability, support_features
from evcoref.runtime.backend import Backend
from evcoref.runtime.spool import Selection
from evcoref.schema.document import Scope

SMALL_GROUP = 512
"""Up to this many mentions, every pair is scored."""
CANDIDATES = 32
"""In a larger group, each mention is compared with this many nearest ones and a few others."""

_RELATED = 0.25
"""Documents this alike, on average, share a group. It is lenient: the pair head, which sees their
similarity, tells look-alike stories apart."""
_NEAR_DOCUMENTS = 32


@dataclass(frozen=True)
class Group:
    """Documents whose mentions may corefer. `links` numbers the mentions through in order."""

    encodings: Sequence[EncodedDocument]
    links: Links

    @classmethod
    def joined(cls, groups: Sequence["Group"]) -> "Group":
        firsts = np.cumsum([0, *(group.links.count for group in groups)])
        pairs = [group.links.pairs + first for group, first in zip(groups, firsts, strict=False)]
        scores = np.concatenate([group.links.scores for group in groups])
        encodings = [encoded for group in groups for encoded in group.encodings]
        return cls(encodings, Links(firsts[-1], np.concatenate(pairs), scores))


def score_groups(
    encodings: Sequence[EncodedDocument], scope: Scope, backend: Backend, every_pair: bool = False
) -> Iterator[Group]:
    for group, stories in related(encodings, scope):
        links = first_scores(group, stories, backend, every_pair)
        if len(group) > 1:
            features = support_features(links)
            batches = np.split(features, range(BATCH_PAIRS, len(features), BATCH_PAIRS))
            logits = [backend.run("support", {"features": batch})["logits"] for batch in batches]
            links = Links(links.count, links.pairs, probability(np.concatenate(logits)))
        yield Group(group, links)


def first_scores(
    group: Sequence[EncodedDocument],
    stories: StoryVectors,
    backend: Backend,
    every_pair: bool = False,
) -> Links:
    """The pair head's scores, each made without regard to any other pair."""
    profiles, own_kinds, stacked = [], [], bytearray()
    for encoded in group:  # Joining a list of vectors would hold them twice.
        profiles.append(encoded.profile)
        own_kinds.append(encoded.kinds)
        stacked += encoded.vectors.tobytes()
    kinds = np.concatenate(own_kinds)
    count = len(kinds)
    vectors = np.frombuffer(stacked, np.float32).reshape(count, VIEWS, -1)
    if every_pair or count <= SMALL_GROUP:
        pairs = all_pairs(count)
    else:
        pairs = candidate_pairs(vectors[:, 0] + vectors[:, 1], CANDIDATES)
    scores, done = np.empty(len(pairs), np.float32), 0
    for features in pair_features(profiles, stories, vectors, pairs):
        batch = slice(done, done := done + len(features))
        inputs = {"features": features, "kinds": kinds[pairs[batch]]}
        scores[batch] = probability(backend.run("pairs", inputs)["logits"])
    return Links(count, pairs, scores)


def related(
    encodings: Sequence[EncodedDocument], scope: Scope, alike: float = _RELATED
) -> Iterator[tuple[Sequence[EncodedDocument], StoryVectors]]:
    """The documents with mentions, in groups. Neither their ids nor their order plays a part.

    Of the copies of an article in a collection, only one is in a group. If `encodings` are on
    disk, they stay there.
    """
    if scope == "document":
        yield from (([r], story_vectors([r.profile.bag])) for r in encodings if r.mentions)
        return
    places = {encoded.key: n for n, encoded in enumerate(encodings) if encoded.mentions}
    order = [places[key] for key in sorted(places)]
    if not order:
        return
    stories = story_vectors(encodings[n].profile.bag for n in order)
    pairs = candidate_pairs(stories.shared, _NEAR_DOCUMENTS)
    links = Links(len(order), pairs, products(stories.shared, pairs))
    for group in members(cluster(links, alike, "average")):
        yield Selection(encodings, [order[n] for n in group]), stories[group]
