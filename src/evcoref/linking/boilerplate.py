"""Text that opens or ends many unrelated articles of a collection, such as a publisher's notice.

Cleaning removes the page furniture that it can recognise in one article. This removes the rest,
which shows only by being repeated. It holds no events, and is no evidence of a shared story.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from evcoref.encoder.encoding import EncodedDocument
from evcoref.linking.bags import bag_rows, unit_length
from evcoref.linking.lexical import document_words
from evcoref.linking.neighbours import products
from evcoref.text.words import Bag, Idf, lemmas

_LEAST_ARTICLES = 3
_LEAST_WORDS = 12
"""Reporters repeat shorter text by chance: "He was pronounced dead at the scene." """
_UNRELATED = 0.2
"""Articles are unrelated if the cosine of their own words is typically below this."""
_MOST_ARTICLES = 50


class _Sentence(NamedTuple):
    start: int
    end: int
    text: str


def find_boilerplate(encodings: Sequence[EncodedDocument]) -> set[str]:
    """The sentences that are boilerplate. What syndicated copies of an article share is not."""
    digests = {
        encoded.fingerprint: (n, {hash(sentence.text) for sentence in _sentences(encoded)})
        for n, encoded in enumerate(encodings)
    }
    distinct = [digests[fingerprint] for fingerprint in sorted(digests)]
    uses = Counter(digest for _, own in distinct for digest in own)
    repeated = {digest for digest, count in uses.items() if count >= _LEAST_ARTICLES}
    articles_with: dict[str, list[Bag]] = defaultdict(list)
    for n in [n for n, own in distinct if own & repeated]:
        encoded = encodings[n]
        sentences = _sentences(encoded)
        outer = _outer_runs(sentences, {s.text for s in sentences if hash(s.text) in repeated})
        if outer and (own := _own_words(encoded, sentences, outer)):
            for sentence in outer:
                if len(articles_with[sentence.text]) < _MOST_ARTICLES:
                    articles_with[sentence.text].append(own)
    return {text for text, articles in articles_with.items() if _are_unrelated(articles)}


def without_boilerplate(
    encoded: EncodedDocument, boilerplate: set[str], idf: Idf
) -> EncodedDocument:
    """The document as if it had been encoded without that text. A given mention always stays."""
    in_cleaned, is_given = encoded.cleaned.mentions or (), encoded.document.mentions is not None
    removed = np.zeros(len(encoded.cleaned.text), bool)
    for start, end, _ in _outer_runs(_sentences(encoded), boilerplate):
        holds_given = is_given and any(m.start < end and start < m.end for m in in_cleaned)
        removed[start:end] = not holds_given
    if not removed.any() or removed.all():
        return encoded
    kept = [n for n, mention in enumerate(in_cleaned) if not removed[mention.start]]
    # Blanks in its place leave every offset as it was.
    text = "".join(
        " " if gone else c for c, gone in zip(encoded.cleaned.text, removed, strict=True)
    )
    mentions = tuple(in_cleaned[n] for n in kept)
    cleaned = encoded.cleaned.replace(text=text, mentions=mentions)
    starts = [start for start in encoded.words.sentence_starts if not removed[start]]
    dated = cleaned.replace(date=encoded.words.article.published)
    return replace(
        encoded,
        mentions=tuple(encoded.mentions[n] for n in kept),
        vectors=encoded.vectors[kept],
        kinds=encoded.kinds[kept],
        words=document_words(dated, starts, encoded.language, idf),
        cleaned=cleaned,
    )


def _sentences(encoded: EncodedDocument) -> list[_Sentence]:
    text = encoded.cleaned.text
    bounds = pairwise([0, *encoded.words.sentence_starts[1:], len(text)])
    return [_Sentence(start, end, " ".join(text[start:end].split())) for start, end in bounds]


def _outer_runs(sentences: Sequence[_Sentence], texts: set[str]) -> list[_Sentence]:
    """The runs of sentences among `texts` that open and end the article, if long enough."""
    found = []
    for inwards in (sentences, sentences[::-1]):
        run = list(takewhile(lambda sentence: sentence.text in texts, inwards))
        if _word_count(run) >= _LEAST_WORDS:
            found += run
    return found


def _own_words(
    encoded: EncodedDocument, sentences: Sequence[_Sentence], outer: Sequence[_Sentence]
) -> Bag | None:
    """The words outside `outer`, or None if the article has too few to be more than a copy."""
    is_outer = set(outer)
    own = [sentence for sentence in sentences if sentence not in is_outer]
    has_own_opening = bool(own) and own[0] == sentences[0] and _word_count(own) >= _LEAST_WORDS
    if not has_own_opening and _word_count(own) < _word_count(outer):
        return None
    weights = encoded.words.article.bags["words"]
    words = (word for sentence in own for word in lemmas(sentence.text, encoded.language))
    return {word: weights.get(word, 0) for word in words}


def _are_unrelated(articles: Sequence[Bag]) -> bool:
    if len(articles) < _LEAST_ARTICLES:
        return False
    neighbours = np.array(list(pairwise(range(len(articles)))))
    return bool(np.median(products(unit_length(bag_rows(articles)), neighbours)) < _UNRELATED)


def _word_count(sentences: Sequence[_Sentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)
