import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evcoref import Document, Resolver
from evcoref.evaluation.bootstrap import conll_counts, resampled_gains, score, trigger_counts
from evcoref.evaluation.gate import GateRules, compare, decide
from evcoref.metrics.documents import align, score_documents, score_triggers
from evcoref.schema.document import Span
from evcoref.schema.label_scheme import LabelScheme
from tests.builders.documents import marked
from tests.builders.models import sample_documents

CHAINS = st.sampled_from([None, "", "a", "b", "c"])
"""Of a word: no mention, a mention without a `cluster`, or a chain's name."""
TEXTS = st.lists(st.lists(st.tuples(CHAINS, CHAINS), max_size=8), min_size=1, max_size=6)


def document(number, chains, prefix=""):
    words = ("x" if c is None else f"<x|{c and prefix + c}>" for c in chains)
    return marked(" ".join(words), str(number))


def found(*right):
    """The counts of a system that gets so many of each story's 100 mentions right."""
    return np.array([[[n, 100, n, 100]] for n in right], dtype=float)


@pytest.mark.parametrize("scope", ["document", "collection"])
@given(TEXTS)
def test_the_stories_counts_add_up_to_the_scorers_figures(scope, texts):
    story_of = {str(n): n // 2 for n in range(len(texts))}
    key = [document(n, [k for k, _ in words], str(n // 2)) for n, words in enumerate(texts)]
    response = [document(n, [r for _, r in words]) for n, words in enumerate(texts)]
    aligned = align(key, response)
    conll = score_documents(key, response, scope=scope).conll
    assert score(conll_counts(aligned, story_of, scope)) == pytest.approx(conll)
    assert score(trigger_counts(aligned, story_of)) == pytest.approx(
        score_triggers(key, response).f1
    )


def test_resampled_gains_spread_as_the_standard_error_of_the_paired_differences():
    random = np.random.default_rng(1)
    old, gain = random.integers(10, 80, 200), random.integers(-5, 10, 200)
    gains = resampled_gains([(found(*old), found(*old + gain))])
    assert gains.mean() == pytest.approx(gain.mean(), abs=0.03)
    assert gains.std() == pytest.approx(gain.std() / 200**0.5, rel=0.06)


@pytest.mark.parametrize(
    ("challenger", "passed", "reason"),
    [
        ((22, 41, 63, 82, 52), True, "+2.0, which is a gain"),
        ((20, 40, 60, 80, 50), False, "+0.0, which is no gain"),
        ((60, 30, 55, 75, 45), False, "+3.0, which is no gain"),
        ((18, 38, 58, 78, 48), False, "loses 2.0 F1 on triggers"),
    ],
    ids=["steadily better", "equal", "lucky on one story", "worse"],
)
def test_only_a_steady_gain_passes(challenger, passed, reason):
    verdict = decide({"triggers": (found(20, 40, 60, 80, 50), found(*challenger))}, GateRules())
    assert verdict.passed == passed and reason in verdict.reason


def test_a_gain_on_one_measure_does_not_pay_for_a_loss_on_another():
    counts = {
        "chains": (found(50, 50, 50, 50), found(90, 90, 90, 90)),
        "triggers": (found(50, 50, 50, 50), found(48, 48, 48, 48)),
    }
    assert not decide(counts, GateRules()).passed
    assert decide(counts, GateRules(tolerance=3)).passed


def in_source(name, documents, **labels):
    scheme = LabelScheme(source=name, **labels)
    return [document.replace(label_scheme=scheme) for document in documents]


def with_own_chains(document):
    name = f"again/{document.id}"
    mentions = (m.replace(cluster=m.cluster and f"{name}/{m.cluster}") for m in document.mentions)
    return document.replace(id=name, mentions=tuple(mentions))


def measured(bundle, documents):
    verdict = compare(bundle, bundle, documents, GateRules(stories=2))
    return {measure.name: measure.live for measure in verdict.measures}


def test_each_source_is_linked_alone_and_only_in_the_scopes_that_it_labels(bundle):
    test = [document for document in sample_documents() if document.split == "test"]
    # Some of the same articles, whose chains nobody has followed across documents.
    within = [with_own_chains(document) for document in test[::2]]
    across, within = in_source("a", test), in_source("b", within, links="document")
    alone, together = measured(bundle, across), measured(bundle, across + within)
    for mentions in ("raw text", "given mentions"):
        name = f"collection scope, {mentions}"
        assert together[name] == pytest.approx(alone[name])
    resolved = Resolver.load(bundle).resolve(across + within)
    expected = score_documents(across + within, resolved, scope="document").conll
    assert together["document scope, given mentions"] == pytest.approx(expected)
    assert not any("collection" in name for name in measured(bundle, within))


def test_raw_text_is_the_whole_article_with_its_date_and_title(bundle, monkeypatch):
    known = {"language": "en", "date": "2019-03-04", "title": "Mill lost"}
    labelled = (Span(start=0, end=18),)
    key = [
        marked(f"A <fire|{n}> hit mill {n}. It was rebuilt.", str(n), annotated=labelled, **known)
        for n in range(2)
    ]
    read, given = Resolver.read, []

    def recording(resolver, documents):
        given.append(list(documents))
        return read(resolver, given[-1])

    monkeypatch.setattr(Resolver, "read", recording)
    measured(bundle, key)
    assert given[0] == [Document(id=d.id, text=d.text, **known) for d in key]
