"""A pair as the discourse judge reads it (De Langhe, De Clercq and Hoste 2023, figure 2)."""

import numpy as np

from evcoref.config import PromptParams
from evcoref.encoder.batching import Row
from evcoref.judges.sides import PairSide
from evcoref.text.tokens import Vocabulary


class DiscourseBuilder:
    """`[CLS] first [SEP] second [SEP]`, each token with its mention's discourse position."""

    def __init__(self, params: PromptParams, vocabulary: Vocabulary) -> None:
        self._params, self._special = params, vocabulary.special

    def __call__(self, first: PairSide, second: PairSide) -> Row:
        special = self._special
        room = self._params.max_length - 3  # [CLS] and two [SEP].
        # Two mentions that do not fit together share the room.
        first_indices = first.trigger[: max(room // 2, room - len(second.trigger))]
        second_indices = second.trigger[: room - len(first_indices)]
        first_ids = [special.first, *first.article.tokens.ids[first_indices], special.separator]
        second_ids = [*second.article.tokens.ids[second_indices], special.separator]
        segment = np.repeat([0, 1], [len(first_ids), len(second_ids)])
        row = {"input_ids": np.array(first_ids + second_ids), "segment": segment}
        for kind in self._params.structure:
            if kind == "document":
                # Only whether the two share a document: which one must not matter.
                positions = [0, int(first.article is not second.article)]
            else:
                positions = [
                    side.article.positions[kind][side.trigger[0]] for side in (first, second)
                ]
            row[kind] = np.array(positions)[segment]
        return row
