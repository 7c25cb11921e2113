"""What the pair head knows of a pair. All features are symmetric."""

from collections.abc import Iterator, Sequence

import numpy as np

from evcoref.linking.lexical import BAGS, TRAITS, Profile
from evcoref.linking.neighbours import products
from evcoref.linking.rivals import RIVAL_FEATURES, rival_features
from evcoref.linking.stories import StoryVectors
from evcoref.text.tokens import Floats, Ints
from evcoref.text.words import unit_rows

VIEWS = 3
"""A mention's vectors. The first features are their cosines."""
FEATURES = VIEWS + len(BAGS) + 2 * TRAITS + 6 + RIVAL_FEATURES
BATCH_PAIRS = 131_072


def document_index(profiles: Sequence[Profile]) -> Ints:
    """The document of each mention, with the mentions numbered through in order."""
    return np.repeat(np.arange(len(profiles)), [len(profile.mentions) for profile in profiles])


def pair_features(
    profiles: Sequence[Profile], stories: StoryVectors, vectors: Floats, pairs: Ints
) -> Iterator[Floats]:
    """[mentions, VIEWS, size], [pairs, 2] -> batches of [pairs, FEATURES]"""
    mentions = [mention for profile in profiles for mention in profile.mentions]
    document = document_index(profiles)
    traits = np.array([mention.traits for mention in mentions], dtype=np.float32)
    start, sentence = np.array([(mention.start, mention.sentence) for mention in mentions]).T
    opens = (np.diff(document, prepend=-1) != 0) | (np.diff(sentence, prepend=-1) != 0)
    cosines = np.column_stack([products(vectors[:, view], pairs) for view in range(VIEWS)])
    rivals = rival_features(cosines[:, :2].mean(axis=1), opens.cumsum() - 1, pairs)
    bags = [unit_rows(mention.bags[n] for mention in mentions) for n in range(len(BAGS))]
    alike = stories.similarities(document[pairs])
    for first in range(0, len(pairs), BATCH_PAIRS):
        batch = slice(first, first + BATCH_PAIRS)
        left, right = pairs[batch].T
        together = document[left] == document[right]
        apart = np.abs(sentence[left] - sentence[right])
        columns = [
            cosines[batch],
            *(products(rows, pairs[batch]) for rows in bags),
            np.minimum(traits[left], traits[right]),
            np.maximum(traits[left], traits[right]),
            alike[batch],
            together,
            together & (apart == 0),
            together & (start[left] == start[right]),
            together / (1 + apart).astype(np.float32),
            rivals[batch],
        ]
        yield np.column_stack(columns)
