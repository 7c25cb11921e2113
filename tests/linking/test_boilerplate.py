import pytest

from benchmarks.written_forms import NOTICE
from evcoref import Resolver
from tests.builders.models import sample_documents


@pytest.fixture(scope="module")
def resolver(bundle):
    # The scales of int8 are set for each batch, so any added text can tip a borderline tag.
    return Resolver.load(bundle, "fp32")


@pytest.fixture(scope="module")
def texts():
    return [document.text for document in sample_documents() if document.language == "en"][::3]


def chains(documents, shift=0):
    return [[(m.start - shift, m.end - shift, m.cluster) for m in d.mentions] for d in documents]


def test_a_notice_under_unrelated_articles_changes_nothing(resolver, texts):
    assert resolver.resolve(NOTICE)[0].mentions  # By itself it reads as news.
    plain = resolver.resolve(texts, "collection")
    with_footer = resolver.resolve([f"{text}\n\n{NOTICE}" for text in texts], "collection")
    assert chains(with_footer) == chains(plain)


def test_a_notice_above_unrelated_articles_has_no_events(resolver, texts):
    resolved = resolver.resolve([f"{NOTICE}\n\n{text}" for text in texts], "collection")
    assert min(m.start for document in resolved for m in document.mentions) > len(NOTICE)


def test_syndicated_copies_keep_their_events_and_link(resolver, texts):
    headline, body = texts[0].split("\n", 1)
    copies = [f"{paper}: {headline}\n{body}" for paper in ("Courier", "Gazette", "Herald", "Post")]
    [alone] = resolver.resolve(copies[0], "collection")
    together = resolver.resolve(copies, "collection")
    assert len(together[0].mentions) == len(alone.mentions) > 0
    assert len({copy.mentions[-1].cluster for copy in together}) == 1


def test_a_mention_given_in_a_notice_stays(resolver, texts):
    documents = []
    for n, text in enumerate(texts):
        start = len(text) + 2 + NOTICE.index("fire")
        mention = {"id": "m", "start": start, "end": start + len("fire")}
        documents.append({"id": str(n), "text": f"{text}\n\n{NOTICE}", "mentions": [mention]})
    resolved = resolver.resolve(documents, "collection")
    assert [[m.trigger for m in d.mentions] for d in resolved] == [["fire"]] * len(texts)
