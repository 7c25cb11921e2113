"""The lexical and positional features of mention pairs. All are symmetric."""

from collections.abc import Sequence

import numpy as np

from evcoref.features.lexical import BAGS, TRAITS, Profile
from evcoref.features.neighbours import products
from evcoref.features.stories import StoryVectors
from evcoref.features.tokens import Floats, Ints
from evcoref.features.words import unit_rows

FEATURES = len(BAGS) + 2 * TRAITS + 6


class PairFeatures:
    """For a group of documents, whose mentions are numbered through in order."""

    def __init__(self, profiles: Sequence[Profile], stories: StoryVectors) -> None:
        mentions = [mention for profile in profiles for mention in profile.mentions]
        self.document = np.repeat(np.arange(len(profiles)), [len(p.mentions) for p in profiles])
        self._stories = stories
        self._bags = [unit_rows([m.bags[n] for m in mentions]) for n in range(len(BAGS))]
        self._traits = np.array([mention.traits for mention in mentions], dtype=np.float32)
        self._start = np.array([mention.start for mention in mentions])
        self._sentence = np.array([mention.sentence for mention in mentions])

    def __call__(self, pairs: Ints) -> Floats:
        """[pairs, 2] -> [pairs, FEATURES]"""
        left, right = pairs.T
        documents = self.document[pairs]
        together = documents[:, 0] == documents[:, 1]
        apart = np.abs(self._sentence[left] - self._sentence[right])
        columns = [
            *(products(rows, pairs) for rows in self._bags),
            np.minimum(self._traits[left], self._traits[right]),
            np.maximum(self._traits[left], self._traits[right]),
            products(self._stories.own, documents),
            products(self._stories.shared, documents),
            together,
            together & (apart == 0),
            together & (self._start[left] == self._start[right]),
            together / (1 + apart),
        ]
        return np.column_stack(columns).astype(np.float32)
