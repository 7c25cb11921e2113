"""A pair as the discourse judge reads it (De Langhe, De Clercq and Hoste 2023, figure 2)."""

import numpy as np

from evcoref.config import PromptParams
from evcoref.encoder.batching import Row
from evcoref.judges.sides import PairSide
from evcoref.text.tokens import Vocabulary


class DiscourseBuilder:
    """`[CLS] first [SEP] second [SEP]`, each token with the place of its mention."""

    def __init__(self, params: PromptParams, vocabulary: Vocabulary) -> None:
        self._params, self._special = params, vocabulary.special

    def __call__(self, first: PairSide, second: PairSide) -> Row:
        special, room = self._special, self._params.max_length - 3
        # Two mentions that do not fit together share the room.
        one = first.trigger[: max(room // 2, room - len(second.trigger))]
        other = second.trigger[: room - len(one)]
        sides = np.repeat([0, 1], [len(one) + 2, len(other) + 1])
        row = {
            "input_ids": np.array(
                [
                    *(special.first, *first.article.tokens.ids[one], special.separator),
                    *(*second.article.tokens.ids[other], special.separator),
                ]
            ),
            "segment": sides,
        }
        for kind in self._params.structure:
            if kind == "document":
                # Only whether the two share a document: which one must not matter.
                row[kind] = sides * (first.article is not second.article)
            else:
                row[kind] = np.array(
                    [e.article.places[kind][e.trigger[0]] for e in (first, second)]
                )[sides]
        return row
