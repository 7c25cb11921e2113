"""Scores of documents: pair the response's mentions with the key's, then compare chains."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from evcoref.errors import InputError
from evcoref.metrics.coreference import Score, Scores, score_chains
from evcoref.schema.document import Document, Mention, Scope

log = logging.getLogger(__name__)

Match = Literal["span", "start"]


class Aligned(NamedTuple):
    """One mention as each side has it. No `key` is a spurious one, no `response` a missed one."""

    document: str
    key: Mention | None
    response: Mention | None


def score_documents(
    key: Iterable[Document],
    response: Iterable[Document],
    *,
    scope: Scope,
    singletons: bool = True,
    match: Match = "span",
) -> Scores:
    return score_aligned_chains(align(key, response, match), scope=scope, singletons=singletons)


def score_triggers(
    key: Iterable[Document], response: Iterable[Document], *, match: Match = "span"
) -> Score:
    return score_aligned_triggers(align(key, response, match))


def score_aligned_chains(
    aligned: Sequence[Aligned], *, scope: Scope, singletons: bool = True
) -> Scores:
    return score_chains(
        _chains(pair.key for pair in aligned),
        _chains(pair.response for pair in aligned),
        singletons=singletons,
        document_of=(lambda n: aligned[n].document) if scope == "document" else None,
    )


def score_aligned_triggers(aligned: Sequence[Aligned]) -> Score:
    in_key = sum(pair.key is not None for pair in aligned)
    in_response = sum(pair.response is not None for pair in aligned)
    in_both = in_key + in_response - len(aligned)
    return Score.of(in_both, in_key, in_both, in_response)


def align(
    key: Iterable[Document], response: Iterable[Document], match: Match = "span"
) -> list[Aligned]:
    """Every key mention, and every response mention that lies where the key is labelled.

    `match="span"` pairs mentions that have the same pieces: by id first, then in order.
    `match="start"` is CorefPrompt's rule: the same start offset, in order.
    """
    keys, responses = _by_id(key, "key"), _by_id(response, "response")
    for document in responses.values():
        _check_against_key(document, keys.get(document.id))
    if missing := [name for name in keys if name not in responses]:
        log.warning(
            "The response lacks %d of the key's %d documents, first %r. Their mentions count as "
            "missed.",
            len(missing),
            len(keys),
            missing[0],
        )
    aligned = []
    for name, document in keys.items():
        given = responses[name].mentions if name in responses else None
        labelled = _labelled(document)
        for gold, found in _pair(document.mentions or (), given or (), match):
            if gold or (found and any(labelled[found.start : found.end])):
                aligned.append(Aligned(name, gold, found))
    return aligned


def chain_labels(
    aligned: Sequence[Aligned], side: Literal["key", "response"], scope: Scope
) -> list[int]:
    """A number for the chain of each mention. One that `side` lacks is a chain of its own."""
    chains = _chains(getattr(pair, side) for pair in aligned)
    numbers: dict[Hashable, int] = {}
    labels = []
    for n, pair in enumerate(aligned):
        # In document scope, one chain name in two documents is two chains.
        document = pair.document if scope == "document" else None
        labels.append(numbers.setdefault((document, chains.get(n, n)), len(numbers)))
    return labels


def _chains(mentions: Iterable[Mention | None]) -> dict[int, Hashable]:
    """Each mention's chain, by the mention's index. One without a `cluster` is a singleton."""
    # An index never equals a cluster string, so it names a chain of one.
    return {n: n if m.cluster is None else m.cluster for n, m in enumerate(mentions) if m}


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in documents:
        if document.id in found:
            raise InputError(
                f"document id {document.id!r} is repeated in the {side}. Give each document its "
                "own id."
            )
        found[document.id] = document
    return found


def _check_against_key(response: Document, key: Document | None) -> None:
    if key is None:
        raise InputError(
            f"document {response.id!r} is in the response but not in the key. Give it the key's "
            "id, or remove it."
        )
    if response.text != key.text:
        offset = next(n for n, (a, b) in enumerate(zip_longest(key.text, response.text)) if a != b)
        raise InputError(
            f"document {response.id!r}: the response's text differs from the key's at offset "
            f"{offset}, so their mentions cannot be compared. Resolve the key's own text."
        )


def _labelled(key: Document) -> bytes | bytearray:
    """For each character, whether the key says if an event is mentioned there."""
    if key.label_scheme and key.label_scheme.triggers == "some":
        return bytes(len(key.text))
    if key.annotated is None:
        return b"\1" * len(key.text)
    labelled = bytearray(len(key.text))
    for region in key.annotated:
        labelled[region.start : region.end] = b"\1" * (region.end - region.start)
    return labelled


def _pair(
    key: Sequence[Mention], response: Sequence[Mention], match: Match
) -> Iterator[tuple[Mention | None, Mention | None]]:
    """Key and response mentions in pairs. None stands in where a side has no partner."""
    key_at, response_at = _by_position(key, match), _by_position(response, match)
    for position in key_at | response_at:
        gold, found = key_at.get(position, []), response_at.get(position, [])
        if match == "span":
            found_by_id = {m.id: m for m in found}
            shared_ids = {m.id for m in gold} & found_by_id.keys()
            yield from ((m, found_by_id[m.id]) for m in gold if m.id in shared_ids)
            gold = [m for m in gold if m.id not in shared_ids]
            found = [m for m in found if m.id not in shared_ids]
        yield from zip_longest(gold, found)


def _by_position(mentions: Sequence[Mention], match: Match) -> dict[Hashable, list[Mention]]:
    grouped: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if match == "start":
            grouped[mention.start].append(mention)
        else:
            grouped[frozenset((span.start, span.end) for span in mention.spans)].append(mention)
    return grouped
