"""The Linker: it groups articles, scores pairs of mentions, and clusters them into chains.

A pair is scored by the encoder's pair head, then by the rescorer, and sometimes by a judge.
Resolving, training and evaluation all run these same steps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.linking.boilerplate import find_boilerplate, without_boilerplate
from evcoref.linking.chains import name_chains
from evcoref.linking.clustering import Links
from evcoref.linking.features.article_pairs import ARTICLE_FEATURES, ArticlePairs
from evcoref.linking.features.candidates import VIEWS, Candidates, MentionPairs, trigger_vectors
from evcoref.linking.features.feature import feature_matrix
from evcoref.linking.features.mention_pairs import PAIR_FEATURES, SUPPORT_FEATURES
from evcoref.linking.features.spec import HEAD, RESCORER, STORIES, SUPPORT
from evcoref.linking.groups import GROUP_SCORE, ArticleGroup, ScoredGroup, group_articles
from evcoref.linking.lexical import DocumentWords
from evcoref.linking.logits import logit, probability
from evcoref.linking.neighbours import all_pairs, candidate_pairs
from evcoref.linking.rules import ruled_out
from evcoref.runtime.backend import Backend
from evcoref.runtime.bundle.manifest import FeatureSpec, LinkSettings
from evcoref.runtime.spool import Spool
from evcoref.schema.document import Document, Scope
from evcoref.text.tokens import Floats, Ints
from evcoref.text.words import Idf

SMALL_GROUP = 512
"""Up to this many mentions, every pair is scored."""
CANDIDATES = 32
"""In a larger group, each mention is compared with this many nearest ones and a few others."""
RESCORED_ABOVE = 0.01
"""A pair with a lower head score keeps it. That is most pairs, and hardly any of them corefer."""

Opinions = tuple[Ints, Floats]
"""Which of a group's links a judge has read, and its score for each."""


class PairJudge(Protocol):
    def opinions(self, group: ScoredGroup, settings: LinkSettings) -> Opinions: ...


@dataclass(frozen=True)
class Linker:
    """Runs the scorers that `features` names: the pair head, and any of the others."""

    backend: Backend
    features: FeatureSpec
    idf: Idf
    judge: PairJudge | None = None

    def link(
        self, encodings: Sequence[EncodedDocument], scope: Scope, settings: LinkSettings
    ) -> Iterator[Document]:
        """All steps: trim, group, score, judge, then cluster and name the chains."""
        encodings = self.trim(encodings, scope)
        groups = self.score_and_judge(encodings, scope, settings)
        return name_chains(encodings, groups, settings, scope)

    def trim(self, encodings: Sequence[EncodedDocument], scope: Scope) -> Sequence[EncodedDocument]:
        """Before all else: take out the text that opens or ends many unrelated articles."""
        if scope == "collection" and (boilerplate := find_boilerplate(encodings)):
            return Spool(without_boilerplate(own, boilerplate, self.idf) for own in encodings)
        return encodings

    def score_and_judge(
        self, encodings: Sequence[EncodedDocument], scope: Scope, settings: LinkSettings
    ) -> Iterator[ScoredGroup]:
        scored = self.score(encodings, scope, every_pair=settings.judged == "all")
        return (self.apply_judge(group, settings) for group in scored)

    def score(
        self, encodings: Sequence[EncodedDocument], scope: Scope, every_pair: bool = False
    ) -> Iterator[ScoredGroup]:
        """The first three steps, which need no threshold."""
        return (self.score_group(group, every_pair) for group in self.group(encodings, scope))

    def score_group(self, group: ArticleGroup, every_pair: bool = False) -> ScoredGroup:
        return ScoredGroup(group.encodings, self.rescore(self.score_pairs(group, every_pair)))

    def group(
        self, encodings: Sequence[EncodedDocument], scope: Scope, threshold: float = GROUP_SCORE
    ) -> Iterator[ArticleGroup]:
        """Step 1: put the articles of one story together."""
        scorer = self._score_stories if STORIES in self.features.names else None
        return group_articles(encodings, scope, scorer, threshold)

    def score_pairs(self, group: ArticleGroup, every_pair: bool = False) -> Candidates:
        """Step 2: choose the pairs of mentions to compare, and score them with the pair head."""
        words, kinds, vectors = _joined(group.encodings)
        is_small = every_pair or len(kinds) <= SMALL_GROUP
        pairs = all_pairs(len(kinds)) if is_small else _near_pairs(vectors)
        candidates = Candidates(words, group.stories, vectors, pairs)
        candidates.head_scores = np.empty(len(pairs), np.float32)
        for batch in candidates.batches():
            scores = self._run(HEAD, self.pair_features(HEAD, batch), kinds=kinds[batch.pairs])
            candidates.head_scores[batch.numbers] = scores
        return candidates

    def rescore(self, candidates: Candidates) -> Links:
        """Step 3: correct the head's scores by dates, conflicting details and the other scores."""
        scores = candidates.head_scores.copy()
        if RESCORER in self.features.names:
            for batch in candidates.batches(pairs_to_rescore(candidates)):
                scores[batch.numbers] = self._run(RESCORER, self.pair_features(RESCORER, batch))
        elif SUPPORT in self.features.names and len(candidates.documents) > 1:
            for batch in candidates.batches():
                scores[batch.numbers] = self._run(SUPPORT, self.pair_features(SUPPORT, batch))
        scores[ruled_out(candidates)] = 0
        return Links(len(candidates.mentions), candidates.pairs, scores)

    def apply_judge(self, group: ScoredGroup, settings: LinkSettings) -> ScoredGroup:
        """Step 4: if the model has a judge, blend in its scores."""
        if self.judge is None or not settings.judge_weight:
            return group
        return blend(group, self.judge.opinions(group, settings), settings.judge_weight)

    def pair_features(self, graph: str, batch: MentionPairs) -> Floats:
        return feature_matrix(PAIR_FEATURES | SUPPORT_FEATURES, self.features.names[graph], batch)

    def _score_stories(self, pairs: ArticlePairs) -> Floats:
        features = feature_matrix(ARTICLE_FEATURES, self.features.names[STORIES], pairs)
        return self._run(STORIES, features)

    def _run(self, graph: str, features: Floats, **other_inputs: Floats) -> Floats:
        outputs = self.backend.run(graph, {"features": features, **other_inputs})
        return probability(outputs["logits"])


def _joined(encodings: Sequence[EncodedDocument]) -> tuple[list[DocumentWords], Floats, Floats]:
    """The documents' words, and the `kinds` and `vectors` of all their mentions.

    `kinds` is a small learnt vector: what sort of event each is.
    """
    if len(encodings) == 1:  # A copy of the longest document's vectors would take 200 MB.
        return [encodings[0].words], encodings[0].kinds, encodings[0].vectors
    words, own_kinds, stacked = [], [], bytearray()
    for encoded in encodings:  # Joining a list of vectors would hold them twice.
        words.append(encoded.words)
        own_kinds.append(encoded.kinds)
        stacked += encoded.vectors.tobytes()
    kinds = np.concatenate(own_kinds)
    return words, kinds, np.frombuffer(stacked, np.float32).reshape(len(kinds), len(VIEWS), -1)


def pairs_to_rescore(candidates: Candidates) -> Ints:
    return np.flatnonzero(candidates.head_scores > RESCORED_ABOVE)


def blend(group: ScoredGroup, opinions: Opinions, weight: float) -> ScoredGroup:
    """The judge gets a `weight` share in the logit of each pair that it judged."""
    chosen, judged = opinions
    scores = group.links.scores.copy()
    if weight:
        scores[chosen] = probability((1 - weight) * logit(scores[chosen]) + weight * logit(judged))
    return ScoredGroup(group.encodings, Links(group.links.count, group.links.pairs, scores))


def _near_pairs(vectors: Floats) -> Ints:
    """Sorted pairs (i < j). They are sought among the mentions as ranked by how typical each is,
    so that the documents' order plays no part."""
    rows = trigger_vectors(vectors)
    ranked = np.argsort(rows @ rows.mean(axis=0), kind="stable")
    rows = rows[ranked]
    pairs = np.sort(ranked[candidate_pairs(rows, CANDIDATES)], axis=1)
    return pairs[np.lexsort(pairs.T[::-1])]
