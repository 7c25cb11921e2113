"""What the pair head knows of a pair beside its cosines. All are symmetric."""

from collections.abc import Sequence

import numpy as np

from evcoref.features.lexical import BAGS, TRAITS, Profile
from evcoref.features.neighbours import products
from evcoref.features.rivals import RIVAL_FEATURES, rival_features
from evcoref.features.stories import StoryVectors
from evcoref.features.tokens import Floats, Ints
from evcoref.features.words import unit_rows

FEATURES = len(BAGS) + 2 * TRAITS + 6 + RIVAL_FEATURES


def homes(profiles: Sequence[Profile]) -> Ints:
    """The document of each mention, with the mentions numbered through in order."""
    return np.repeat(np.arange(len(profiles)), [len(profile.mentions) for profile in profiles])


def pair_features(
    profiles: Sequence[Profile], stories: StoryVectors, vectors: Floats, pairs: Ints
) -> Floats:
    """[mentions, views, size], [pairs, 2] -> [pairs, FEATURES]"""
    mentions = [mention for profile in profiles for mention in profile.mentions]
    document = homes(profiles)
    traits = np.array([mention.traits for mention in mentions], dtype=np.float32)[pairs]
    start, sentence = np.array([(mention.start, mention.sentence) for mention in mentions]).T
    together = np.equal(*document[pairs].T)
    apart = np.abs(np.subtract(*sentence[pairs].T))
    opens = (np.diff(document, prepend=-1) != 0) | (np.diff(sentence, prepend=-1) != 0)
    triggers = vectors[:, :2].reshape(len(vectors), -1) / np.float32(2**0.5)  # Both layers' mean.
    columns = [
        *(products(unit_rows([m.bags[n] for m in mentions]), pairs) for n in range(len(BAGS))),
        traits.min(axis=1),
        traits.max(axis=1),
        products(stories.own, document[pairs]),
        products(stories.shared, document[pairs]),
        together,
        together & (apart == 0),
        together & np.equal(*start[pairs].T),
        together / (1 + apart).astype(np.float32),
        rival_features(triggers, opens, pairs),
    ]
    return np.column_stack(columns)
