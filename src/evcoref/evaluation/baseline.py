"""The same-lemma baseline: within a story, mentions with one lemma are one event."""

from collections.abc import Sequence

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.evaluation.sources import EncodedSource
from evcoref.evaluation.tuning import scores_by_threshold
from evcoref.linking.clustering import Links
from evcoref.linking.groups import ScoredGroup, group_articles
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.schema.document import Scope
from evcoref.text.words import trigger_lemmas

SAME_LEMMA = LinkSettings(threshold=0.5, clustering="greedy")
"""Turns the baseline's links into its chains."""
_SIMILARITIES = np.linspace(0.25, 0.85, 13).tolist()


def same_lemma(
    encodings: Sequence[EncodedDocument], scope: Scope, similarity: float
) -> list[ScoredGroup]:
    """Links with a score of 1. Articles whose words have this mean `similarity` are one story."""
    groups = []
    for story in group_articles(encodings, scope, threshold=similarity):
        lemmas = [
            " ".join(trigger_lemmas(mention.text_in(encoded.cleaned.text), encoded.language))
            for encoded in story.encodings
            for mention in encoded.cleaned.mentions or ()
        ]
        first_with: dict[str, int] = {}
        firsts = [first_with.setdefault(lemma, n) for n, lemma in enumerate(lemmas)]
        pairs = np.array([(n, first) for n, first in enumerate(firsts) if n != first], np.int64)
        links = Links(len(lemmas), pairs.reshape(-1, 2), np.ones(len(pairs), np.float32))
        groups.append(ScoredGroup(story.encodings, links))
    return groups


def tune_baseline(dev: EncodedSource, scope: Scope) -> float:
    """The baseline's one setting, chosen for each source on that source's own dev."""
    if scope == "document" or not dev.has_chains:
        return _SIMILARITIES[0]

    def conll(similarity: float) -> float:
        groups = same_lemma(dev.encodings, scope, similarity)
        return scores_by_threshold(groups, scope, "greedy", [0.5], key=dev.key)[0].conll

    return max(_SIMILARITIES, key=conll)
