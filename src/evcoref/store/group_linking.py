"""The chains of one group: the Linker's, corrected by people's decisions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from scipy import sparse

from evcoref.linking.chains import name_chains
from evcoref.linking.groups import ScoredGroup
from evcoref.schema.document import Mention
from evcoref.store.constraints import Constraints
from evcoref.store.decisions import Anchor, Decision
from evcoref.store.model import Model
from evcoref.store.neighbourhood import Group

MentionKey = tuple[int, int]
"""An article's number, and the index of a mention in it."""


@dataclass(frozen=True)
class LinkedGroup:
    mentions: dict[int, list[Mention]]
    """By article. Their `cluster` means nothing, and a detected one's `id` is the encoder's."""
    chains: list[list[MentionKey]]


def link_group(group: Group, model: Model, decisions: Sequence[Decision]) -> LinkedGroup:
    linker, settings = model.resolver.linker, model.settings
    scored = [
        linker.apply_judge(linker.score_group(part, settings.judged == "all"), settings)
        for part in group.parts
    ]
    documents = name_chains(group.encodings, scored, settings, "collection")
    mentions = {
        article.number: list(document.mentions or ())
        for article, document in zip(group.articles, documents, strict=True)
    }
    chains: dict[str | None, list[MentionKey]] = defaultdict(list)
    for article, own in mentions.items():
        for n, mention in enumerate(own):
            chains[mention.cluster].append((article, n))
    if not decisions:
        return LinkedGroup(mentions, list(chains.values()))

    constraints = _constraints(decisions, mentions)
    decided = constraints.applied(list(chains.values()), _PairScores(group, mentions, scored))
    for article, n in (key for chain in decided for key in chain if key in constraints):
        mentions[article][n] = mentions[article][n].replace(confidence=1.0)
    return LinkedGroup(mentions, decided)


def _constraints(
    decisions: Sequence[Decision], mentions: dict[int, list[Mention]]
) -> Constraints[MentionKey]:
    def keys(anchors: Sequence[Anchor]) -> list[MentionKey]:
        found = ((a.article, a.index_among(mentions[a.article])) for a in anchors)
        return [(article, n) for article, n in found if n is not None]

    constraints: Constraints[MentionKey] = Constraints()
    for decision in reversed(decisions):  # A later decision overrules an earlier one.
        first, second = map(keys, decision.sides)
        if decision.verdict == "link":
            constraints.link([*first, *second])
        elif first and second:
            constraints.separate(first, second)
    return constraints


class _PairScores:
    """The Linker's score for two mentions. Copies of an article share their mentions' scores."""

    def __init__(
        self, group: Group, mentions: dict[int, list[Mention]], scored: Sequence[ScoredGroup]
    ) -> None:
        whole, numbers = ScoredGroup.joined(scored), count()
        self._links = whole.links
        rows = {e.fingerprint: [next(numbers) for _ in e.mentions] for e in whole.encodings}
        self._rows: dict[MentionKey, int] = {}
        for article, encoded in zip(group.articles, group.encodings, strict=True):
            position = {mention.id: n for n, mention in enumerate(encoded.mentions)}
            for n, mention in enumerate(mentions[article.number]):
                self._rows[article.number, n] = rows[encoded.fingerprint][position[mention.id]]

    @cached_property
    def _table(self) -> sparse.csr_array:
        links = self._links
        one_way = sparse.csr_array((links.scores, links.pairs.T), shape=(links.count, links.count))
        return one_way + one_way.T + sparse.eye_array(links.count, format="csr")

    def __call__(self, a: MentionKey, b: MentionKey) -> float:
        return float(self._table[self._rows[a], self._rows[b]])
