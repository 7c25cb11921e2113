"""What the story scorer learns from: pairs of articles, and whether they share an event."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evcoref.linking.bags import unit_length
from evcoref.linking.features.article_pairs import ARTICLE_FEATURES, ArticlePairs, ArticleTable
from evcoref.linking.features.feature import feature_matrix
from evcoref.linking.gold import by_source, story_numbers
from evcoref.linking.lexical import ArticleWords, NumberedWords
from evcoref.linking.neighbours import candidate_pairs
from evcoref.linking.train.counterfactuals import another_incident, another_year, looking_back
from evcoref.linking.train.trees import Examples
from evcoref.runtime.bundle.parts import EncoderParts
from evcoref.schema.document import Document
from evcoref.text.cleaning import clean
from evcoref.text.dates import publication_date
from evcoref.text.language import language_of
from evcoref.text.sentences import sentence_starts
from evcoref.text.tokens import Ints

_NEAR_ARTICLES = 16
_ROUNDS = ((0, True), (0, False), (0.5, True), (0.5, False), (1, True), (1, False))
"""Each round's share of articles that are cut down to a brief, and whether dates are kept."""
_MOST_BRIEF_SENTENCES = 3
_COUNTERFACTUAL_WEIGHT = 0.15
"""Of a made-up pair, against a real one. At more, a first report that names nobody yet is taken
for another incident than its follow-ups."""


@dataclass(frozen=True)
class _Version:
    """An article, whole or cut short, with the gold chains that it mentions."""

    words: ArticleWords
    chains: frozenset[str]


def story_examples(train: Sequence[Document], parts: EncoderParts, seed: int) -> list[Examples]:
    """From the sources that label links across documents.

    Users also bring brief and undated reports, so each source is seen in those forms too.
    """
    rng, found = random.Random(seed), []
    for documents in by_source(train).values():
        linked = [d for d in documents if d.label_scheme and d.label_scheme.links == "collection"]
        if len(linked) < 2:
            continue
        story = story_numbers(linked)
        versions = [_versions(document, parts) for document in linked]
        for brief_share, dated in _ROUNDS:
            chosen = [rng.choice(v[1:]) if rng.random() < brief_share else v[0] for v in versions]
            articles = [v.words if dated else replace(v.words, published=None) for v in chosen]
            table = ArticleTable.of(articles)
            pairs = candidate_pairs(unit_length(table.bags["words"]), _NEAR_ARTICLES)
            related = np.array(
                [bool(chosen[a].chains & chosen[b].chains) for a, b in pairs.tolist()]
            )
            # Two articles of one story may share an event that nobody labelled.
            known = related | np.not_equal(*story[pairs].T)
            found.append(_examples(table, pairs[known], related[known]))
            found.append(_counterfactuals(articles, pairs[related], dated, rng))
    return found


def _versions(document: Document, parts: EncoderParts) -> list[_Version]:
    """The whole article, then its first sentence, its first two, and so on."""
    language = language_of(document, parts.spec.languages)
    cleaned = clean(document, language).document
    starts, published = sentence_starts(cleaned, language), publication_date(document)
    size = len(cleaned.text)
    versions = []
    for end in (size, *(starts[1 : _MOST_BRIEF_SENTENCES + 1] or [size])):
        title = cleaned.title_text or "" if end == size else ""
        words = NumberedWords(cleaned.text[:end], starts, language, parts.idf, published, title)
        chains = {m.cluster for m in cleaned.mentions or () if m.cluster and m.end <= end}
        versions.append(_Version(words.article(), frozenset(chains)))
    return versions


def _counterfactuals(
    articles: Sequence[ArticleWords], same_story: Ints, dated: bool, rng: random.Random
) -> Examples:
    """For each article, made-up pairs with itself or with another article of its story."""
    partners: list[list[int]] = [[] for _ in articles]
    for first, second in same_story.tolist():
        partners[first].append(second)
        partners[second].append(first)
    rules = [(another_incident, False)]
    if dated:
        rules += [(another_year, False), (looking_back, True)]
    sides: list[ArticleWords] = []
    labels = []
    for article, own in zip(articles, partners, strict=True):
        partner = articles[rng.choice(own)] if own else article
        for rule, share_an_event in rules:
            other = partner if share_an_event else rng.choice([article, partner])
            if made_up := rule((article, other), rng):
                sides += made_up if dated else [replace(side, published=None) for side in made_up]
                labels.append(share_an_event)
    pairs = np.arange(len(sides)).reshape(-1, 2)
    return _examples(ArticleTable.of(sides), pairs, np.array(labels, bool), _COUNTERFACTUAL_WEIGHT)


def _examples(table: ArticleTable, pairs: Ints, labels: np.ndarray, weight: float = 1) -> Examples:
    features = feature_matrix(ARTICLE_FEATURES, list(ARTICLE_FEATURES), ArticlePairs(table, pairs))
    return Examples(features, labels, np.full(len(pairs), weight, np.float32))
