"""All the scores of one system on one split."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from evcoref.arguments.roles import has_participant_or_place
from evcoref.evaluation.sources import ScoredSource
from evcoref.linking.chains import name_chains
from evcoref.linking.gold import has_chains
from evcoref.metrics.coreference import Score
from evcoref.metrics.documents import (
    Aligned,
    Match,
    align,
    score_aligned_chains,
    score_aligned_triggers,
)
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.schema.document import Document, Scope

# How many of a pair's two events have a participant or place (Xu, Li and Zhu 2023, section 5.1).
ARGUMENT_STATES = {"ALL": (0, 1, 2), "NoA": (0,), "OneA": (1,), "BothA": (2,), "HasA": (1, 2)}


def resolved(
    scored: Sequence[ScoredSource], settings: LinkSettings, scope: Scope
) -> Iterator[Document]:
    """The sources' documents with the system's chains. No chain is shared between two sources."""
    for own in scored:
        for document in name_chains(own.source.encodings, own.groups, settings, scope):
            if scope == "collection" and len(scored) > 1:
                mentions = document.mentions or ()
                named = (m.replace(cluster=f"{own.source.name}/{m.cluster}") for m in mentions)
                document = document.replace(mentions=tuple(named))
            yield document


class Outcome:
    """A system's chains on one or several sources, aligned with the key's."""

    def __init__(
        self, scored: Sequence[ScoredSource], settings: LinkSettings, scope: Scope, match: Match
    ) -> None:
        self._groups = [group for own in scored for group in own.groups]
        self._threshold, self._scope = settings.threshold, scope
        key = [document for own in scored for document in own.source.key]
        self._aligned = align(key, resolved(scored, settings, scope), match)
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
        gold = {}
        for n, aligned in enumerate(self._chained):
            if aligned.response:
                chain = (aligned.key and aligned.key.cluster) or n
                gold[aligned.document, aligned.response.id] = numbers.setdefault(
                    chain, len(numbers)
                )
        counts = np.zeros((3, 3))  # [argument state, (right, in key, said)]
        for group in self._groups:
            sides = [(e, m) for e in group.encodings for m in e.described(given_arguments)]
            chains = np.array([gold.get((e.document.id, m.id), -1) for e, m in sides])
            links = group.links.where(chains[group.links.pairs].min(axis=1) >= 0)
            has_arguments = np.array([has_participant_or_place(mention) for _, mention in sides])
            state = has_arguments[links.pairs].sum(axis=1)
            true, said = np.equal(*chains[links.pairs].T), links.scores > self._threshold
            np.add.at(counts, state, np.column_stack([true & said, true, said]))
        totals = {name: counts[list(rows)].sum(axis=0) for name, rows in ARGUMENT_STATES.items()}
        return {
            name: Score.of(right, true, right, said).as_dict()
            for name, (right, true, said) in totals.items()
        }
