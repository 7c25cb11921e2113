"""Right, missed and wrong pairs of mentions, by kind, with examples."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from evcoref.linking.gold import has_chains, members
from evcoref.metrics.coreference import Score
from evcoref.metrics.documents import align, chain_labels
from evcoref.schema.document import Document, Mention, Scope
from evcoref.text.language import DEFAULT, stated_language
from evcoref.text.sentences import sentence_starts
from evcoref.text.words import trigger_lemmas

_LEMMAS = "Same lemma", "Different lemmas"
_DISTANCES = "Same sentence", "1 to 3 sentences apart", "Further apart", "Two documents"
_KINDS = {
    "Total": ("All pairs",),
    "Lemma": _LEMMAS,
    "Distance": _DISTANCES,
    "Lemma and distance": tuple(", ".join(both).lower() for both in product(_LEMMAS, _DISTANCES)),
}
_EXAMPLES = 3
_CONTEXT = 90


class Excerpt(NamedTuple):
    """A trigger with the text around it."""

    document: str
    before: str
    trigger: str
    after: str


@dataclass
class Errors:
    count: int = 0
    examples: dict[int, tuple[Excerpt, Excerpt]] = field(default_factory=dict)
    """By chain, so that they do not all show one event."""


@dataclass
class Kind:
    """The pairs of one kind. A pair is any two mentions of one chain."""

    name: str
    right: int = 0
    missed: Errors = field(default_factory=Errors)
    wrong: Errors = field(default_factory=Errors)

    @property
    def pairs(self) -> int:
        return self.right + self.missed.count + self.wrong.count

    @property
    def score(self) -> Score:
        right = self.right
        return Score.of(right, right + self.missed.count, right, right + self.wrong.count)


class CommonestMistake(NamedTuple):
    mistake: str
    """`missed` or `wrong`."""
    kind: str
    pairs: int


@dataclass(frozen=True)
class PairCounts:
    total: Kind
    tables: dict[str, list[Kind]]
    """By lemma and by distance. Each adds up to `total`."""
    commonest: CommonestMistake | None


def pairs_by_kind(
    key: Sequence[Document], response: Sequence[Document], scope: Scope
) -> PairCounts:
    """Only the mentions that both sides have count."""
    chained = {document.id for document in key if has_chains(document)}
    documents = {document.id: document for document in response if document.id in chained}
    aligned = align([d for d in key if d.id in documents], documents.values())
    aligned = [pair for pair in aligned if pair.key and pair.response]
    mentions = [(documents[pair.document], pair.response) for pair in aligned if pair.response]
    traits = np.array(list(_traits(mentions)))
    gold = np.array(chain_labels(aligned, "key", scope))
    predicted = np.array(chain_labels(aligned, "response", scope))
    tables = {facet: [Kind(name) for name in names] for facet, names in _KINDS.items()}

    def by_kind(n: int, partners: np.ndarray) -> Iterator[tuple[Kind, np.ndarray]]:
        """Each kind, with those of `partners` whose pair with mention `n` is of that kind."""
        for table, kinds in zip(tables.values(), _kinds(traits[n], traits[partners]), strict=True):
            for number, kind in enumerate(table):
                yield kind, partners[kinds == number]

    def record(errors: Errors, chain: int, n: int, partners: np.ndarray) -> None:
        errors.count += len(partners)
        if len(partners) and len(errors.examples) < _EXAMPLES:
            example = _excerpt(*mentions[partners[-1]]), _excerpt(*mentions[n])
            errors.examples.setdefault(chain, example)

    for n, earlier in _pairs(gold):
        for kind, partners in by_kind(n, earlier):
            is_found = predicted[partners] == predicted[n]
            kind.right += int(is_found.sum())
            record(kind.missed, gold[n], n, partners[~is_found])
    for n, earlier in _pairs(predicted):
        for kind, partners in by_kind(n, earlier):
            record(kind.wrong, predicted[n], n, partners[gold[partners] != gold[n]])
    [total], commonest = tables.pop("Total"), _commonest(tables.pop("Lemma and distance"))
    occurring = {facet: [kind for kind in table if kind.pairs] for facet, table in tables.items()}
    return PairCounts(total, occurring, commonest)


def _commonest(kinds: Sequence[Kind]) -> CommonestMistake | None:
    found = [CommonestMistake("missed", kind.name, kind.missed.count) for kind in kinds]
    found += [CommonestMistake("wrong", kind.name, kind.wrong.count) for kind in kinds]
    commonest = max(found, key=lambda mistake: mistake.pairs)
    return commonest if commonest.pairs else None


def _pairs(labels: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each mention with those before it in its chain.

    The chains are shuffled, for otherwise every example would be from the first story.
    """
    chains = members(labels)
    for number in np.random.default_rng(0).permutation(len(chains)):
        chain = np.array(chains[number])
        for n in range(1, len(chain)):
            yield chain[n], chain[:n]


def _traits(mentions: Sequence[tuple[Document, Mention]]) -> Iterator[tuple[int, int, int]]:
    """Numbers for each mention's lemma, document and sentence."""
    numbers: dict[tuple[str, ...], int] = {}
    starts: dict[str, list[int]] = {}
    for document, mention in mentions:
        language = stated_language(document) or DEFAULT
        if document.id not in starts:
            starts[document.id] = sorted(sentence_starts(document, language))
        lemmas = tuple(trigger_lemmas(mention.text_in(document.text), language))
        yield (
            numbers.setdefault(lemmas, len(numbers)),
            len(starts),
            bisect_right(starts[document.id], mention.start),
        )


def _kinds(mention: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each facet of _KINDS, the index of each pair's kind. The inputs are from `_traits`."""
    lemma, document, sentence = mention
    lemmas, documents, sentences = others.T
    within_document = np.digitize(np.abs(sentences - sentence), [1, 4])
    distance = np.where(documents != document, 3, within_document)
    other_lemma = lemmas != lemma
    return np.zeros_like(distance), other_lemma, distance, other_lemma * len(_DISTANCES) + distance


def _excerpt(document: Document, mention: Mention) -> Excerpt:
    text, start, end = document.text, mention.start, mention.end
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    if len(before) == _CONTEXT:
        before = "…" + before.split(" ", 1)[-1]
    if len(after) == _CONTEXT:
        after = after.rsplit(" ", 1)[0] + "…"
    return Excerpt(document.id, before, mention.text_in(text), after)
