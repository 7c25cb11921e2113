"""Scores as counts that add up over stories, and a paired bootstrap over those stories.

Scoring each resample afresh would lose the wrong links between a story that was drawn and one
that was not. Here every mention brings its share of the counts of the whole held-out set.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from evcoref.metrics.assignment import best_total
from evcoref.metrics.coreference import Recall, bcub, entity_similarity, muc
from evcoref.metrics.documents import Aligned, chain_labels
from evcoref.metrics.overlap import OverlapTable
from evcoref.schema.document import Scope

RESAMPLES = 2000
_AT_ONCE = 100

Counts = NDArray
"""[stories, metrics, (found, in key, right, in response)]"""


def trigger_counts(aligned: Sequence[Aligned], story_of: Mapping[str, int]) -> Counts:
    stories = _Stories(aligned, story_of)
    in_key, in_response, in_both = (
        stories.add_up(mentions)
        for mentions in (stories.of_key, stories.of_response, stories.of_shared)
    )
    return _stacked([[in_both, in_key, in_both, in_response]])


def conll_counts(aligned: Sequence[Aligned], story_of: Mapping[str, int], scope: Scope) -> Counts:
    """MUC, B3 and CEAF-e, with singletons. No key chain may cross stories."""
    key, response = chain_labels(aligned, "key", scope), chain_labels(aligned, "response", scope)
    table = OverlapTable.of(
        {n: key[n] for n, pair in enumerate(aligned) if pair.key},
        {n: response[n] for n, pair in enumerate(aligned) if pair.response},
    )
    stories = _Stories(aligned, story_of)

    def by_story(recall: Recall, precision: Recall) -> list[NDArray]:
        return [
            stories.share_out(recall.found, table.cell_of_mention, stories.of_shared),
            stories.share_out(recall.in_key, table.row_of_mention, stories.of_key),
            stories.share_out(precision.found, table.cell_of_mention, stories.of_shared),
            stories.share_out(precision.in_key, table.column_of_mention, stories.of_response),
        ]

    counts = [by_story(metric(table), metric(table.transposed())) for metric in (muc, bcub)]
    matched = _ceafe_by_cell(table, stories.of_shared)
    # CEAF-e counts each chain once.
    key_chains, response_chains = np.ones_like(table.row_sizes), np.ones_like(table.column_sizes)
    counts.append(by_story(Recall(matched, key_chains), Recall(matched, response_chains)))
    return _stacked(counts)


def score(counts: Counts) -> float:
    """The mean F1 of the metrics, in percent."""
    return float(_mean_f1(counts.sum(axis=0)))


def resampled_gains(pairs: Sequence[tuple[Counts, Counts]]) -> NDArray:
    """[resamples, pairs]: each pair's second score less its first, all on the same draws."""
    stories, rng = len(pairs[0][0]), np.random.default_rng(0)
    gains = []
    for _ in range(RESAMPLES // _AT_ONCE):
        # [resamples, stories]: how often each story is drawn.
        drawn = rng.multinomial(stories, np.full(stories, 1 / stories), _AT_ONCE)
        by_pair = [
            _mean_f1(np.tensordot(drawn, second, 1)) - _mean_f1(np.tensordot(drawn, first, 1))
            for first, second in pairs
        ]
        gains.append(np.column_stack(by_pair))
    return np.concatenate(gains)


class _Stories:
    """The story of each mention that the key has, that the response has, and that both have."""

    def __init__(self, aligned: Sequence[Aligned], story_of: Mapping[str, int]) -> None:
        story = np.array([story_of[pair.document] for pair in aligned], dtype=np.int64)
        in_key = np.array([pair.key is not None for pair in aligned], dtype=bool)
        in_response = np.array([pair.response is not None for pair in aligned], dtype=bool)
        self.of_key, self.of_response = story[in_key], story[in_response]
        self.of_shared = story[in_key & in_response]
        self._count = max(story_of.values()) + 1

    def add_up(self, story_of_mention: NDArray, weights: NDArray | None = None) -> NDArray:
        return np.bincount(story_of_mention, weights, minlength=self._count)

    def share_out(
        self, terms: NDArray, term_of_mention: NDArray, story_of_mention: NDArray
    ) -> NDArray:
        """Divide each chain's or cell's term among its mentions, and add those up by story."""
        per_mention = terms / np.bincount(term_of_mention)
        return self.add_up(story_of_mention, per_mention[term_of_mention])


def _ceafe_by_cell(table: OverlapTable, story_of_mention: NDArray) -> NDArray:
    """CEAF-e's total similarity, with each story's part of it put on one of that story's cells.

    CEAF pairs chains over the whole set. Each story gets what it would earn alone, scaled down
    where one response chain is the best match in several stories.
    """
    similarity = entity_similarity(table)
    earned = np.zeros_like(similarity)
    if not len(similarity):
        return earned
    story_of_cell = np.empty(len(similarity), np.int64)
    story_of_cell[table.cell_of_mention] = story_of_mention
    by_story = np.argsort(story_of_cell)
    story_starts = np.flatnonzero(np.diff(story_of_cell[by_story])) + 1
    for cells in np.split(by_story, story_starts):
        # Numbered from 0 again, so that the work depends on the story's size alone.
        _, rows = np.unique(table.rows[cells], return_inverse=True)
        _, columns = np.unique(table.columns[cells], return_inverse=True)
        earned[cells[0]] = best_total(rows, columns, similarity[cells])
    return earned * best_total(table.rows, table.columns, similarity) / earned.sum()


def _stacked(by_metric: Sequence[Sequence[NDArray]]) -> Counts:
    return np.array(by_metric, dtype=float).transpose(2, 0, 1)


def _mean_f1(totals: NDArray) -> NDArray:
    """Over [..., metrics, 4]. This is `Score.of` for many resamples at once."""
    found, in_key, right, in_response = np.moveaxis(totals, -1, 0)
    denominator = found * in_response + right * in_key
    return (200 * found * right / np.where(denominator > 0, denominator, 1)).mean(axis=-1)
