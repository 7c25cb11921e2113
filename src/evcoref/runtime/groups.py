"""Which mentions are compared, and the encoder's score for each of those pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evcoref.clustering.gold import members
from evcoref.clustering.linkage import Links, cluster
from evcoref.document import Mention, Scope
from evcoref.features.neighbours import nearest_pairs, products
from evcoref.features.pairs import pair_features
from evcoref.features.stories import StoryVectors, story_vectors
from evcoref.features.support import support_features
from evcoref.runtime.backend import Backend
from evcoref.runtime.reading import Reading

CANDIDATES = 256
"""In a group with more mentions than this, each is compared with this many nearest ones."""

_RELATED = 0.25
"""Documents this alike, on average, share a group. It is lenient: the pair head, which sees their
similarity, tells look-alike stories apart."""
_NEAR_DOCUMENTS = 64
_TILE = 384
_BATCH_PAIRS = 65_536


@dataclass(frozen=True)
class Group:
    """Documents whose mentions may corefer. `links` numbers the mentions through in order."""

    readings: Sequence[Reading]
    links: Links

    @property
    def mentions(self) -> list[tuple[Reading, Mention]]:
        return [(reading, mention) for reading in self.readings for mention in reading.mentions]


def score_groups(
    readings: Sequence[Reading], scope: Scope, backend: Backend, every_pair: bool = False
) -> Iterator[Group]:
    for group, stories in related(readings, scope):
        links = first_scores(group, stories, backend, every_pair)
        if len(group) > 1:
            features = support_features(links)
            logits = (
                backend.run("support", {"features": features[first : first + _BATCH_PAIRS]})
                for first in range(0, len(features), _BATCH_PAIRS)
            )
            scores = np.concatenate([probability(output["logits"]) for output in logits])
            links = Links(links.count, links.pairs, scores)
        yield Group(group, links)


def first_scores(
    group: Sequence[Reading], stories: StoryVectors, backend: Backend, every_pair: bool = False
) -> Links:
    """The pair head's scores, each made without regard to any other pair."""
    vectors = np.concatenate([reading.vectors for reading in group])
    pairs = nearest_pairs(vectors[:, 0], len(vectors) if every_pair else CANDIDATES)
    features = pair_features([reading.profile for reading in group], stories, vectors, pairs)
    scores = np.empty(len(pairs), np.float32)
    # In tiles, so that a batch touches few mentions however large the group is.
    tiles = pairs // _TILE @ [len(vectors), 1]
    order = np.argsort(tiles, kind="stable")
    for batch in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1) if len(pairs) else ():
        used, renumbered = np.unique(pairs[batch].ravel(), return_inverse=True)
        inputs = {
            "vectors": vectors[used],
            "pairs": renumbered.reshape(-1, 2),
            "features": features[batch],
        }
        scores[batch] = probability(backend.run("pairs", inputs)["logits"])
    return Links(len(vectors), pairs, scores)


def related(
    readings: Sequence[Reading], scope: Scope, alike: float = _RELATED
) -> Iterator[tuple[list[Reading], StoryVectors]]:
    """The documents with mentions, in groups. Neither their ids nor their order plays a part."""
    readings = [reading for reading in readings if reading.mentions]
    if scope == "document" or not readings:
        yield from (([reading], story_vectors([reading.profile.bag])) for reading in readings)
        return
    readings.sort(key=lambda r: (r.document.text, [(m.start, m.end) for m in r.mentions]))
    stories = story_vectors([reading.profile.bag for reading in readings])
    pairs = nearest_pairs(stories.shared, _NEAR_DOCUMENTS)
    links = Links(len(readings), pairs, products(stories.shared, pairs))
    for group in members(cluster(links, alike, "average")):
        yield [readings[n] for n in group], stories[group]


def probability(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
