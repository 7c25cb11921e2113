"""What any sound model does, checked with the tiny one on the sample's test split."""

import itertools
import random
import re
import string

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from evcoref import Document, Mention, Resolver
from evcoref.encoder.encoding import in_text_order
from evcoref.metrics.documents import score_documents
from tests.builders.models import sample_documents

TEST = [document for document in sample_documents() if document.split == "test"]
ENGLISH = [document for document in TEST if document.language == "en"]


@pytest.fixture(scope="module")
def resolver(bundle):
    return Resolver.load(bundle)


def area_under_curve(scores, coreferent):
    """How often a coreferent pair outscores another pair. Random scores give 0.5."""
    yes, no = scores[coreferent], scores[~coreferent]
    return mannwhitneyu(yes, no).statistic / (len(yes) * len(no))


@pytest.mark.parametrize("scope", ["document", "collection"])
def test_coreferent_pairs_score_far_above_the_others(resolver, scope):
    head, final, coreferent = [], [], []
    for group in resolver.linker.group(list(resolver.read(TEST)), scope):
        documents = [encoded.document for encoded in group.encodings]
        events = [d.event_of(m) for d in documents for m in in_text_order(d.mentions)]
        candidates = resolver.linker.score_pairs(group)
        head += candidates.head_scores.tolist()
        final += resolver.linker.rescore(candidates).scores.tolist()
        coreferent += [events[a] == events[b] for a, b in candidates.pairs.tolist()]
    assert sum(coreferent) > 50
    # With this many pairs, chance reaches 0.6 about once in a hundred times.
    assert area_under_curve(np.array(head), np.array(coreferent)) > 0.7
    assert area_under_curve(np.array(final), np.array(coreferent)) > 0.7


def retyped(document, number, rng):
    """Another report of the same events: one word in ten has a typing error, but no trigger."""
    in_triggers = {at for m in document.mentions for at in range(m.start, m.end)}
    text = list(document.text)
    for word in re.finditer(r"[a-z]{3,}", document.text):
        if word.end() - 1 not in in_triggers and rng.random() < 0.1:
            text[word.end() - 1] = rng.choice(string.ascii_lowercase)
    return document.replace(id=f"{document.id}/{number}", text="".join(text))


def joined(reports):
    """One long article."""
    text, mentions = "", []
    for report in reports:
        for m in report.mentions:
            span = {"start": len(text) + m.start, "end": len(text) + m.end}
            mentions.append(Mention(id=str(len(mentions)), cluster=m.cluster, **span))
        text += report.text + "\n\n"
    return Document(id=reports[0].id, text=text, language="en", mentions=tuple(mentions))


def grown(reports_per_article, articles):
    """ENGLISH with longer articles, or with more of them. The events stay the same."""
    rng, numbers = random.Random(0), itertools.count()
    return [
        joined([retyped(document, next(numbers), rng) for _ in range(reports_per_article)])
        for document in ENGLISH
        for _ in range(articles)
    ]


@pytest.mark.parametrize(
    ("scope", "length", "articles"),
    [("document", 16, 1), ("collection", 16, 1), ("collection", 1, 16), ("collection", 4, 4)],
)
def test_chains_do_not_snowball_as_articles_and_groups_grow(resolver, scope, length, articles):
    def b_cubed(documents):
        return score_documents(documents, resolver.resolve(documents, scope), scope=scope).bcub

    small, large = b_cubed(grown(1, 1)), b_cubed(grown(length, articles))
    # The floor on recall only rules out a model that links next to nothing.
    assert large.precision > max(60, small.precision - 20)
    assert large.recall > 20
