"""The same-lemma baseline: within a story, mentions with one lemma are one event."""

from collections.abc import Sequence

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.evaluation.tuning import scores_by_threshold
from evcoref.linking.clustering import Links
from evcoref.linking.groups import Group, related
from evcoref.schema.document import Scope
from evcoref.text.words import trigger_lemmas

_ALIKE = np.linspace(0.25, 0.85, 13).tolist()


def same_lemma(encodings: Sequence[EncodedDocument], scope: Scope, alike: float) -> list[Group]:
    """Links with a score of 1. Documents that are `alike`, on average, are one story."""
    groups = []
    for story, _ in related(encodings, scope, alike):
        texts = [(m.text_in(r.document.text), r.language) for r in story for m in r.mentions]
        first: dict[str, int] = {}
        heads = [first.setdefault(" ".join(trigger_lemmas(*t)), n) for n, t in enumerate(texts)]
        pairs = np.array([pair for pair in enumerate(heads) if pair[0] != pair[1]], np.int64)
        groups.append(
            Group(story, Links(len(texts), pairs.reshape(-1, 2), np.ones(len(pairs), np.float32)))
        )
    return groups


def tune_baseline(dev: Sequence[EncodedDocument], scope: Scope) -> float:
    """The baseline's one setting gets the same care as the model's."""
    choices = _ALIKE if scope == "collection" else _ALIKE[:1]

    def conll(alike: float) -> float:
        return scores_by_threshold(same_lemma(dev, scope, alike), scope, "greedy", [0.5])[0].conll

    return max(choices, key=conll)
