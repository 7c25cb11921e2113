"""The judge's second opinion on some of a group's pairs."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from evcoref.encoder.batching import batch_by_length, stack_rows
from evcoref.encoder.encoding import BATCH_TOKENS, EncodedDocument
from evcoref.judges.registry import row_builder
from evcoref.judges.sides import Article, PairSide
from evcoref.linking.clustering import Links
from evcoref.linking.groups import ScoredGroup
from evcoref.linking.logits import probability
from evcoref.runtime.backend import Backend, Tagged
from evcoref.runtime.bundle.manifest import Linking
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.text.tokens import Floats, Ints

_SURE = 0.03
"""A score this near to 0 or 1 is never doubted."""
_PAIRS_AT_ONCE = 512


class Judge:
    def __init__(self, parts: JudgeParts, backend: Backend) -> None:
        self._parts, self._backend = parts, backend
        self._build = row_builder(parts.spec.prompt, parts.vocabulary)

    def opinions(self, group: ScoredGroup, linking: Linking) -> tuple[Ints, Floats]:
        """Which of the group's links are judged, and the judge's score for each."""
        links = group.links
        every_pair = linking.judged == "all"
        chosen = np.arange(len(links.scores)) if every_pair else uncertain(links, linking.budget)
        events = [event for encoded in group.encodings for event in self._events(encoded)]
        return chosen, self.score((events[a], events[b]) for a, b in links.pairs[chosen])

    def score(self, pairs: Iterable[tuple[PairSide, PairSide]]) -> Floats:
        scores: dict[int, float] = {}
        for numbers, outputs in self._backend.run_all("judge", self._calls(pairs)):
            scores.update(zip(numbers, probability(outputs["logits"]), strict=True))
        return np.array([scores[n] for n in range(len(scores))], np.float32)

    def _calls(self, pairs: Iterable[tuple[PairSide, PairSide]]) -> Tagged[list[int]]:
        remaining, first = iter(pairs), 0
        while rows := [self._build(*pair) for pair in islice(remaining, _PAIRS_AT_ONCE)]:
            for batch in batch_by_length([len(row["input_ids"]) for row in rows], BATCH_TOKENS):
                inputs = stack_rows([rows[n] for n in batch], self._parts.spec.special)
                yield [first + n for n in batch], inputs
            first += len(rows)

    def _events(self, encoded: EncodedDocument) -> Sequence[PairSide]:
        article = Article(encoded.document, encoded.language, self._parts.vocabulary)
        return [PairSide(article, m) for m in encoded.described(self._parts.spec.given_arguments)]


def uncertain(links: Links, budget: float) -> Ints:
    """At most `budget` links a mention: those in doubt on which most depends. Little depends on
    one link between two mentions that each have many."""
    doubt = links.scores * (1 - links.scores)
    candidates = np.flatnonzero(doubt > _SURE * (1 - _SURE))
    others = np.sqrt((1 + links.totals())[links.pairs[candidates]].prod(axis=1))
    order = np.argsort(-doubt[candidates] / others, kind="stable")
    return np.sort(candidates[order[: int(budget * links.count)]])
