"""Scores as counts that add up over stories, and a paired bootstrap over those stories.

Scoring each resample afresh would lose the wrong links between a story that was drawn and one
that was not. Here every mention brings its share of the counts of the whole held-out set.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from evcoref.metrics.assignment import best_total
from evcoref.metrics.documents import Aligned, chain_labels
from evcoref.schema.document import Scope

RESAMPLES = 2000
_AT_ONCE = 100

Counts = NDArray
"""[stories, metrics, (found, in key, right, in response)]"""


def trigger_counts(aligned: Sequence[Aligned], story_of: Mapping[str, int]) -> Counts:
    in_key, in_response, both = _sides(aligned)
    return _by_story([[both, in_key, both, in_response]], aligned, story_of)


def conll_counts(aligned: Sequence[Aligned], story_of: Mapping[str, int], scope: Scope) -> Counts:
    """MUC, B3 and CEAF-e, with singletons. No key chain may cross stories."""
    key = np.array(chain_labels(aligned, "key", scope), dtype=np.int64)
    response = np.array(chain_labels(aligned, "response", scope), dtype=np.int64)
    in_key, in_response, both = _sides(aligned)
    cell = np.unique(key * len(aligned) + response, return_inverse=True)[1]
    key_size, response_size, overlap = (np.bincount(n)[n] for n in (key, response, cell))
    kept = both * (1 - 1 / overlap)

    # CEAF pairs chains over the whole set. Each story gets what it would earn alone, scaled down
    # where one response chain is the best match in several stories.
    story = np.array([story_of[a.document] for a in aligned], dtype=np.int64)
    dice = 2 * overlap / (key_size + response_size)
    cells = np.unique(cell, return_index=True)[1]
    cells = cells[both[cells]]
    cells = cells[np.argsort(story[cells])]
    matched = np.zeros(len(aligned))
    if len(cells):
        for own in np.split(cells, np.flatnonzero(np.diff(story[cells])) + 1):
            rows, columns = (np.unique(n[own], return_inverse=True)[1] for n in (key, response))
            matched[own[0]] = best_total(rows, columns, dice[own])
        matched *= best_total(key[cells], response[cells], dice[cells]) / matched.sum()

    shares = [
        [kept, in_key * (1 - 1 / key_size), kept, in_response * (1 - 1 / response_size)],
        [both * overlap / key_size, in_key, both * overlap / response_size, in_response],
        [matched, in_key / key_size, matched, in_response / response_size],
    ]
    return _by_story(shares, aligned, story_of)


def score(counts: Counts) -> float:
    """The mean F1 of the metrics, in percent."""
    return float(_mean_f1(counts.sum(axis=0)))


def resampled_gains(pairs: Sequence[tuple[Counts, Counts]]) -> NDArray:
    """[resamples, pairs]: each pair's second score less its first, all on the same draws."""
    stories, random = len(pairs[0][0]), np.random.default_rng(0)
    gains = []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = random.multinomial(stories, np.full(stories, 1 / stories), _AT_ONCE)
        scores = np.array([[_mean_f1(np.tensordot(drawn, c, 1)) for c in pair] for pair in pairs])
        gains.append((scores[:, 1] - scores[:, 0]).T)
    return np.concatenate(gains)


def _mean_f1(totals: NDArray) -> NDArray:
    """Over [..., metrics, 4]."""
    found, in_key, right, in_response = np.moveaxis(totals, -1, 0)
    below = found * in_response + right * in_key
    return (200 * found * right / np.where(below > 0, below, 1)).mean(axis=-1)


def _sides(aligned: Sequence[Aligned]) -> tuple[NDArray, NDArray, NDArray]:
    """Whether each mention is in the key, in the response, and in both."""
    in_key = np.array([pair.key is not None for pair in aligned], dtype=bool)
    in_response = np.array([pair.response is not None for pair in aligned], dtype=bool)
    return in_key, in_response, in_key & in_response


def _by_story(
    shares: Sequence[Sequence[NDArray]], aligned: Sequence[Aligned], story_of: Mapping[str, int]
) -> Counts:
    counts = np.zeros((max(story_of.values()) + 1, len(shares), 4))
    stories = np.array([story_of[pair.document] for pair in aligned], dtype=np.int64)
    np.add.at(counts, stories, np.array(shares, dtype=float).transpose(2, 0, 1))
    return counts
