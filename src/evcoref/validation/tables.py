"""A corpus as flat tables. Its own strings are held as `repr`, ready to stand in a message."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, get_args
from unicodedata import normalize

from evcoref.schema.document import Document, Mention, Span, Split
from evcoref.schema.label_scheme import LabelScheme, schemes_of

Row = dict[str, Any]
Tables = dict[str, list[Row]]
Chain = list[tuple[Document, Mention]]


def tabulate(documents: Sequence[Document]) -> Tables:
    """Faulty offsets and ids are taken as they come: finding them is the expectations' job."""
    documents = [
        document.replace(label_scheme=scheme)
        for document, scheme in zip(documents, schemes_of(documents), strict=True)
    ]
    sources: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        sources[_scheme(document).source].append(document)
    tables: Tables = {
        "splits": [],
        "parts": [],
        "sources": [_source(name, members) for name, members in sources.items()],
        "documents": [_document(number, d) for number, d in enumerate(documents, 1)],
        "spans": [row for d in documents for row in _spans(d)],
        "mentions": [row for number, d in enumerate(documents, 1) for row in _mentions(number, d)],
        "texts": _splits_of((plain_text(d.text) or None, d, None) for d in documents),
        "names": _splits_of((m.cluster, d, m) for d in documents for m in d.mentions or ()),
        "chains": [],
    }
    for source, split, members in _parts(documents, sources):
        chains = _chains(members)
        row = _part(source, split, members, chains)
        tables["parts"].append(row)
        tables["chains"] += [_chain(chain, row) for chain in chains if len(chain) > 1]
    tables["splits"] = [row for row in tables["parts"] if row["source"] is None]
    return tables


def _parts(
    documents: Sequence[Document], sources: Mapping[str, Sequence[Document]]
) -> Iterator[tuple[str | None, Split, list[Document]]]:
    """Each split, and then each source's share of it: a large source would hide a faulty one."""
    for split in get_args(Split):
        yield None, split, [document for document in documents if document.split == split]
    if len(sources) == 1:
        return
    for source, own in sources.items():
        for split in get_args(Split):
            if members := [document for document in own if document.split == split]:
                yield source, split, members


def _scheme(document: Document) -> LabelScheme:
    assert document.label_scheme is not None, "`tabulate` gives every document one"
    return document.label_scheme


def _has_links(document: Document) -> bool:
    return bool(document.mentions) and _scheme(document).links != "none"


def _source(name: str, documents: Sequence[Document]) -> Row:
    """What the source is said to label, and whether its documents have such labels."""
    schemes = [_scheme(document) for document in documents]
    mentions = [mention for document in documents for mention in document.mentions or ()]
    crossing = any(len({id(d) for d, _ in chain}) > 1 for chain in _chains(documents))
    declared = {
        "links: collection": (any(s.links == "collection" for s in schemes), crossing),
        "arguments: linked": (
            any(s.arguments == "linked" for s in schemes),
            any(mention.arguments for mention in mentions),
        ),
        "arguments: entities": (
            any(s.arguments == "entities" for s in schemes),
            any(document.marked_entities for document in documents),
        ),
    }
    absent = [label for label, (claimed, present) in declared.items() if claimed and not present]
    return {
        "source": repr(name),
        "absent": " and ".join(f"`{label}`" for label in absent),
        "absent_labels": len(absent),
    }


def _document(number: int, document: Document) -> Row:
    return {
        "number": number,
        "document": repr(document.id),
        "split": document.split,
        "mentions": None if document.mentions is None else len(document.mentions),
    }


def _spans(document: Document) -> Iterator[Row]:
    whole = {"document": repr(document.id), "size": len(document.text)}
    for name, span in document.all_spans():
        yield {**whole, "name": name, "start": span.start, "end": span.end}


def _mentions(number: int, document: Document) -> Iterator[Row]:
    is_annotated = _annotated(document)
    for mention in document.mentions or ():
        stated = mention.trigger is not None
        yield {
            "number": number,
            "document": repr(document.id),
            "mention": repr(mention.id),
            "start": mention.start,
            "end": mention.end,
            "bad_spans": sum(not 0 <= s.start < s.end <= len(document.text) for s in mention.spans),
            "holds_pieces": all(
                mention.start <= s.start and s.end <= mention.end for s in mention.pieces
            ),
            "annotated": any(map(is_annotated, mention.spans)),
            "trigger": repr(mention.trigger) if stated else None,
            "text": repr(mention.text_in(document.text)) if stated else None,
        }


def _annotated(document: Document) -> Callable[[Span], bool]:
    """Whether a span overlaps a labelled region, which is all that the scorer asks of it."""
    if document.annotated is None:
        return lambda _: True
    regions = sorted(document.annotated, key=lambda region: region.start)
    starts = [region.start for region in regions]
    reach = list(accumulate((region.end for region in regions), max, initial=0))
    return lambda span: reach[bisect_left(starts, span.end)] > span.start


def plain_text(text: str) -> str:
    """The same for two copies of a text that were saved by different editors."""
    return " ".join(normalize("NFC", text).removeprefix("\ufeff").split())


def _splits_of(uses: Iterable[tuple[str | None, Document, Mention | None]]) -> list[Row]:
    """A row for each distinct text or chain name, with its first use in each split."""
    places: dict[str, dict[str, str]] = defaultdict(dict)
    for value, document, mention in uses:
        if value is not None and document.split:
            places[value].setdefault(document.split, _place(document, mention))
    return [
        {
            "value": repr(value),
            "splits": len(first),
            **{s: f" In {s}: {first[s]}." if s in first else "" for s in get_args(Split)},
        }
        for value, first in places.items()
    ]


def _place(document: Document, mention: Mention | None) -> str:
    return f"document {document.id!r}" + (f", mention {mention.id!r}" if mention else "")


def _chains(documents: Iterable[Document]) -> list[Chain]:
    chains: dict[Hashable, Chain] = defaultdict(list)
    for document in filter(_has_links, documents):
        for mention in document.mentions or ():
            key = object() if mention.cluster is None else mention.cluster
            chains[key].append((document, mention))
    return list(chains.values())


def _part(
    source: str | None, split: str, documents: Sequence[Document], chains: Sequence[Chain]
) -> Row:
    mentions = [mention for d in documents for mention in d.mentions or ()]
    sentences = [sum(map(_annotated(d), d.sentences)) for d in documents if d.sentences is not None]
    singletons = sum(len(chain) == 1 for chain in chains)
    chained = sum(map(len, chains))
    return {
        "source": source,
        "split": split,
        "part": split if source is None else f"{split} of source {source!r}",
        "documents": len(documents),
        "annotated_sentences": sum(sentences) if sentences else None,
        "mentions": len(mentions),
        "chains": len(chains),
        "singletons": singletons,
        "arguments": sum(len(mention.arguments) for mention in mentions),
        "chained_documents": sum(map(_has_links, documents)),
        "chained_mentions": chained,
        "linked": chained - singletons,
        "linked_share": (chained - singletons) / max(chained, 1),
    }


def _chain(chain: Chain, part: Row) -> Row:
    # By identity, because ids are not yet known to be unique.
    documents = len({id(document) for document, _ in chain})
    return {
        **{key: part[key] for key in ("part", "chained_documents", "chained_mentions")},
        "chain": repr(chain[0][1].cluster),
        "first": _place(*chain[0]),
        "last": _place(*chain[-1]),
        "mentions": len(chain),
        "mention_share": len(chain) / part["chained_mentions"],
        "documents": documents,
        "document_share": documents / part["chained_documents"],
    }
