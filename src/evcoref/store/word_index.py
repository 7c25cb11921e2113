"""An inverted index of the articles' words. It finds the few articles worth showing to the Linker.

It holds hashes, not words. No score that the Linker uses comes from it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from sqlalchemy import Connection, bindparam, select

from evcoref.encoder.encoding import EncodedDocument
from evcoref.store.tables import postings, term_of
from evcoref.text.words import Idf, lemmas

_NEIGHBOURS = 8
"""Rebuilding their features is much of what a store adds to the time of encoding."""
_SHARE_OF_BEST = 0.4
"""A neighbour is at least this similar, relative to the nearest."""
_QUERY_TERMS = 32
"""An article's neighbours are found by this many of its weightiest words."""
_POSTINGS = 128
"""Each word leads to this many articles, the latest. So a search does not grow with the store."""
_EDGE_WORDS = 8
_SAME_EDGE = 6

_LATEST = (
    select(postings.c.article, postings.c.weight)
    .where(postings.c.term == bindparam("term"))
    .order_by(postings.c.article.desc())
    .limit(bindparam("count"))
)


def weighted_terms(encoded: EncodedDocument, idf: Idf) -> dict[int, float]:
    """TF-IDF at unit length. The article's first and last words are terms too, of no weight."""
    text = f"{encoded.cleaned.title_text or ''}\n{encoded.cleaned.text}"
    counts = Counter(lemmas(text, encoded.language))
    weights = {word: math.log1p(count) * idf.of(word) for word, count in counts.items()}
    length = math.hypot(*weights.values()) or 1
    terms = {term_of(word): weight / length for word, weight in weights.items()}
    return terms | dict.fromkeys(_edge_terms(encoded), 0.0)


def pack(terms: Iterable[int]) -> bytes:
    return np.fromiter(terms, "<i8").tobytes()


def add(connection: Connection, article: int, terms: Mapping[int, float]) -> None:
    rows = [{"term": term, "article": article, "weight": weight} for term, weight in terms.items()]
    connection.execute(postings.insert(), rows)


def remove(connection: Connection, article: int, packed_terms: bytes) -> None:
    own = (postings.c.term == bindparam("own")) & (postings.c.article == article)
    terms = np.frombuffer(packed_terms, "<i8").tolist()
    connection.execute(postings.delete().where(own), [{"own": term} for term in terms])


def neighbours(connection: Connection, article: int, terms: Mapping[int, float]) -> list[int]:
    """The other articles with the most similar words."""
    similarity: dict[int, float] = defaultdict(float)
    for term, weight in Counter(terms).most_common(_QUERY_TERMS):
        for other, other_weight in connection.execute(_LATEST, {"term": term, "count": _POSTINGS}):
            similarity[other] += weight * other_weight
    similarity.pop(article, None)
    least = _SHARE_OF_BEST * max(similarity.values(), default=0)
    near = [other for other in similarity if similarity[other] >= least]
    return sorted(near, key=lambda other: (-similarity[other], other))[:_NEIGHBOURS]


def with_same_edge(connection: Connection, encoded: EncodedDocument) -> set[int]:
    """The latest articles that open or end as this one does, perhaps with boilerplate."""
    return {
        article
        for term in _edge_terms(encoded)
        for article, _ in connection.execute(_LATEST, {"term": term, "count": _SAME_EDGE})
    }


def _edge_terms(encoded: EncodedDocument) -> list[int]:
    words = encoded.cleaned.text.split()
    return [term_of(f"^{words[:_EDGE_WORDS]}"), term_of(f"{words[-_EDGE_WORDS:]}$")]
