"""Running a trained judge: which of a group's pairs it reads, and its scores for them."""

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
from evcoref.runtime.bundle.manifest import LinkSettings
from evcoref.runtime.bundle.parts import JudgeParts
from evcoref.text.tokens import Floats, Ints

_SURE = 0.03
"""A pair whose score is this near to 0 or 1 is never uncertain."""
_PAIRS_AT_ONCE = 512


class Judge:
    """Builds a judge's inputs, and runs its graph on a backend."""

    def __init__(self, parts: JudgeParts, backend: Backend) -> None:
        self._parts, self._backend = parts, backend
        self._build_row = row_builder(parts.spec.prompt, parts.vocabulary)

    def opinions(self, group: ScoredGroup, settings: LinkSettings) -> tuple[Ints, Floats]:
        """Which of the group's links are judged, and the judge's score for each."""
        links = group.links
        if settings.judged == "all":
            chosen = np.arange(len(links.scores))
        else:
            chosen = uncertain(links, settings.budget)
        sides = [side for encoded in group.encodings for side in self._sides(encoded)]
        return chosen, self.score((sides[a], sides[b]) for a, b in links.pairs[chosen])

    def score(self, pairs: Iterable[tuple[PairSide, PairSide]]) -> Floats:
        """The probability that each pair corefers."""
        scores: dict[int, float] = {}
        for numbers, outputs in self._backend.run_all("judge", self._calls(pairs)):
            scores.update(zip(numbers, probability(outputs["logits"]), strict=True))
        return np.array([scores[n] for n in range(len(scores))], np.float32)

    def _calls(self, pairs: Iterable[tuple[PairSide, PairSide]]) -> Tagged[list[int]]:
        """Batches of rows of similar length, each tagged with the numbers of its pairs."""
        remaining, first = iter(pairs), 0
        while rows := [self._build_row(*pair) for pair in islice(remaining, _PAIRS_AT_ONCE)]:
            for batch in batch_by_length([len(row["input_ids"]) for row in rows], BATCH_TOKENS):
                inputs = stack_rows([rows[n] for n in batch], self._parts.spec.special)
                yield [first + n for n in batch], inputs
            first += len(rows)

    def _sides(self, encoded: EncodedDocument) -> Sequence[PairSide]:
        article = Article(encoded.document, encoded.language, self._parts.vocabulary)
        return [PairSide(article, m) for m in encoded.described(self._parts.spec.given_arguments)]


def uncertain(links: Links, budget: float) -> Ints:
    """The indices of the links most worth judging, at most `budget` of them for each mention.

    A link ranks high if its score is near 0.5 and its two mentions have few other links, because
    their chains then depend on it.
    """
    uncertainty = links.scores * (1 - links.scores)
    candidates = np.flatnonzero(uncertainty > _SURE * (1 - _SURE))
    degree = 1 + links.totals()  # For each mention.
    mean_degree = np.sqrt(degree[links.pairs[candidates]].prod(axis=1))
    ranking = np.argsort(-uncertainty[candidates] / mean_degree, kind="stable")
    return np.sort(candidates[ranking[: int(budget * links.count)]])
