"""All the scores of one system on one split."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evcoref.arguments.roles import has_participant_or_place
from evcoref.encoder.encoding import EncodedDocument
from evcoref.linking.chains import name_chains
from evcoref.linking.gold import has_chains
from evcoref.linking.groups import Group
from evcoref.metrics.coreference import Score
from evcoref.metrics.documents import (
    Aligned,
    Match,
    align,
    score_aligned_chains,
    score_aligned_triggers,
)
from evcoref.runtime.bundle.manifest import Linking
from evcoref.schema.document import Document, Scope

# How many of a pair's two events have a participant or place (Xu, Li and Zhu 2023, section 5.1).
ARGUMENT_STATES = {"ALL": (0, 1, 2), "NoA": (0,), "OneA": (1,), "BothA": (2,), "HasA": (1, 2)}


class Outcome:
    """A system's chains, aligned with the key's."""

    def __init__(
        self,
        key: Sequence[Document],
        encodings: Sequence[EncodedDocument],
        groups: Sequence[Group],
        linking: Linking,
        scope: Scope,
        match: Match,
    ) -> None:
        self._groups, self._threshold, self._scope = groups, linking.threshold, scope
        self._aligned = align(key, name_chains(encodings, groups, linking, scope), match)
        chained = {document.id for document in key if has_chains(document)}
        self._chained: list[Aligned] = [a for a in self._aligned if a.document in chained]

    def chains(self) -> dict[str, Any]:
        return {
            name: score_aligned_chains(self._chained, scope=self._scope, singletons=kept).as_dict()
            for name, kept in (("singletons", True), ("no_singletons", False))
        }

    def triggers(self) -> dict[str, float]:
        return score_aligned_triggers(self._aligned).as_dict()

    def pairs(self, given_arguments: bool) -> dict[str, Any]:
        """The scored pairs as yes-or-no decisions, before clustering, by argument state."""
        numbers: dict[object, int] = {}
        gold = {
            (a.document, a.response.id): numbers.setdefault(
                (a.key and a.key.cluster) or n, len(numbers)
            )
            for n, a in enumerate(self._chained)
            if a.response
        }
        counts = np.zeros((3, 3))  # [argument state, (right, in key, said)]
        for group in self._groups:
            sides = [(r, m) for r in group.encodings for m in r.described(given_arguments)]
            chains = np.array([gold.get((r.document.id, m.id), -1) for r, m in sides])
            links = group.links.where(chains[group.links.pairs].min(axis=1) >= 0)
            state = np.array([has_participant_or_place(m) for _, m in sides])[links.pairs].sum(
                axis=1
            )
            true, said = np.equal(*chains[links.pairs].T), links.scores > self._threshold
            np.add.at(counts, state, np.column_stack([true & said, true, said]))
        totals = {name: counts[list(rows)].sum(axis=0) for name, rows in ARGUMENT_STATES.items()}
        return {
            name: Score.of(right, true, right, said).as_dict()
            for name, (right, true, said) in totals.items()
        }
