"""Pairs of mentions that the encoder has not learnt by heart: what the rescorer learns from."""

from collections.abc import Iterator, Sequence

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.evaluation.answer_key import AnswerKey
from evcoref.linking.features.feature import feature_matrix
from evcoref.linking.features.mention_pairs import PAIR_FEATURES
from evcoref.linking.gold import story_numbers
from evcoref.linking.linker import Linker, pairs_to_rescore
from evcoref.linking.train.trees import Examples
from evcoref.schema.document import Document, Scope

_LENIENT_GROUP_SCORE = 0.02
"""Groups are wider than in use, so that the rescorer also sees look-alike stories."""
_LATER_DAYS = 3
"""Articles this far apart report different news. Joining their like events, such as two matches,
makes an event that never happened, which harms a reader more than a missed link does."""


def pair_examples(
    encodings: Sequence[EncodedDocument],
    key: Sequence[Document],
    scope: Scope,
    linker: Linker,
    wrong_link_cost: float = 1,
) -> Iterator[tuple[str, Examples]]:
    """The labelled pairs of each document's mentions, under its id. All are of one source.

    A detected mention that the corpus does not label still has one label: it is not the same
    event as any mention of another gold story.
    """
    story_of = dict(zip((document.id for document in key), story_numbers(key), strict=True))
    for group in linker.group(encodings, scope, _LENIENT_GROUP_SCORE):
        candidates = linker.score_pairs(group)
        answers = AnswerKey.of(group.encodings, key)
        ids = [encoded.document.id for encoded in group.encodings]
        story = np.array([story_of[name] for name in ids])[answers.document]
        chosen = pairs_to_rescore(candidates)
        pairs = candidates.pairs[chosen]
        is_known = answers.is_labelled[pairs].all(axis=1) | np.not_equal(*story[pairs].T)
        totals = 1 + candidates.head_links.totals()
        for batch in candidates.batches(chosen[is_known]):
            features = feature_matrix(PAIR_FEATURES, list(PAIR_FEATURES), batch)
            labelled = answers.is_labelled[batch.pairs].all(axis=1)
            labels = labelled & np.equal(*answers.chain[batch.pairs].T)
            # Each mention counts about the same, as in the scores, however long its chain is.
            weights = (1 + batch.same_document) / np.sqrt(totals[batch.pairs].prod(axis=1))
            days_apart = group.stories.articles.days_apart(batch.documents)
            weights[~labels & (days_apart >= _LATER_DAYS)] *= wrong_link_cost
            for document in np.unique(batch.documents[:, 0]):
                own = batch.documents[:, 0] == document
                yield ids[document], Examples(features[own], labels[own], weights[own])
