"""Pairs of mentions that are never linked directly, however alike they look."""

import numpy as np

from evcoref.linking.features.candidates import Candidates

_DAYS_OF_DOUBT = 1
"""Reports of one night, or from two time zones, can differ by this much."""


def ruled_out(candidates: Candidates) -> np.ndarray:
    """A truth value for each pair."""
    same_document = np.equal(*candidates.document[candidates.pairs].T)
    return (
        _distant_pronouns(candidates, same_document)
        | _repeated_possibilities(candidates, same_document)
        | _contradictions(candidates)
        | _different_days(candidates)
    )


def _distant_pronouns(candidates: Candidates, same_document: np.ndarray) -> np.ndarray:
    """One "it" is like another, whatever they stand for: only their antecedents can join them."""
    first, second = candidates.sentence[candidates.pairs].T
    are_neighbours = same_document & (np.abs(first - second) <= 1)
    return candidates.is_pronoun[candidates.pairs].all(axis=1) & ~are_neighbours


def _repeated_possibilities(candidates: Candidates, same_document: np.ndarray) -> np.ndarray:
    """Articles that repeat a general rule or a possibility do not report one event."""
    return candidates.has_status("hypothetical")[candidates.pairs].all(axis=1) & ~same_document


def _contradictions(candidates: Candidates) -> np.ndarray:
    """What did not happen is not what did."""
    negated = candidates.has_status("negated")[candidates.pairs]
    happened = candidates.has_status("happened")[candidates.pairs]
    return (negated & happened[:, ::-1]).any(axis=1)


def _different_days(candidates: Candidates) -> np.ndarray:
    """What took place on February 3 is not what is planned for February 22."""
    is_definite = candidates.has_status("happened") | candidates.has_status("planned")
    days = np.array([mention.day for mention in candidates.mentions], np.float32)  # None is NaN.
    first, second = np.where(is_definite, days, np.nan)[candidates.pairs].T
    return np.abs(first - second) > _DAYS_OF_DOUBT
