import random
import string

import numpy as np
import pytest

from evcoref import Resolver
from evcoref.linking import linker, neighbours
from evcoref.linking.chains import Chains
from evcoref.linking.clustering import Links
from evcoref.runtime import spool
from evcoref.runtime.bundle.manifest import Calibration, LinkSettings
from tests.builders.documents import chains_of, marked
from tests.builders.models import sample_documents

TEST = [document for document in sample_documents() if document.split == "test"]


@pytest.fixture(scope="module")
def resolver(bundle):
    return Resolver.load(bundle)


def clusters(document):
    return [mention.cluster for mention in document.mentions]


def test_copies_of_an_article_share_all_their_chains_and_change_no_others(resolver):
    copies = [TEST[0].replace(id=f"copy {n}") for n in range(40)]
    found = resolver.resolve([*TEST, *copies], "collection")
    assert found[: len(TEST)] == resolver.resolve(TEST, "collection")
    assert all(clusters(copy) == clusters(found[0]) for copy in found[len(TEST) :])


def test_a_copy_with_other_blanks_is_a_copy_and_one_with_other_mentions_is_not(resolver):
    texts = [
        "A <fire> began.\nIt <grew>.",
        "A  <fire> began.\r\nIt <grew>. ",
        "A fire <began>.\nIt <grew>.",
    ]
    one, same, other = (
        r.fingerprint for r in resolver.read(marked(t, language="en") for t in texts)
    )
    assert one == same != other


def test_the_same_words_in_another_year_are_no_copy(resolver):
    dates = "2019-03-04", "4 March 2019", "2021-03-04"
    reports = [marked("A <fire> began.", date, language="en", date=date) for date in dates]
    one, same_day, other_year = (encoded.fingerprint for encoded in resolver.read(reports))
    assert one == same_day != other_year
    # No score is above 1, so only copies are linked.
    found = resolver.resolve(reports, "collection", threshold=1)
    assert list(map(clusters, found)) == [["e1"], ["e1"], ["e2"]]


def test_copies_are_separate_in_document_scope(resolver):
    one, other = resolver.resolve([TEST[0], TEST[0].replace(id="copy")])
    assert not set(clusters(one)) & set(clusters(other))


def test_a_collection_on_disk_gives_the_same_as_one_in_memory(resolver, monkeypatch):
    expected = resolver.resolve(TEST, "collection")
    monkeypatch.setattr(spool, "_IN_MEMORY", 1)
    assert list(resolver.stream(iter(TEST), "collection")) == expected


def test_with_indexes_order_still_plays_no_part(resolver, monkeypatch):
    monkeypatch.setattr(neighbours, "FEW", 4)
    monkeypatch.setattr(linker, "SMALL_GROUP", 4)
    monkeypatch.setattr(linker, "CANDIDATES", 4)
    expected = chains_of(resolver.resolve(TEST, "collection"))
    assert chains_of(resolver.resolve(TEST[::-1], "collection")) == expected
    assert max(map(len, expected)) > 2


def test_a_storys_chains_hold_among_two_thousand_unrelated_articles(resolver):
    rng = random.Random(0)

    def word():
        return "".join(rng.choices(string.ascii_lowercase, k=7))

    others = [
        marked(
            f"The {word()} of {word()} <{word()}> in a {word()} {word()} {word()}.", language="en"
        ).replace(id=f"other {n}")
        for n in range(2000)
    ]
    among = resolver.resolve([*TEST, *others], "collection")[: len(TEST)]
    assert chains_of(among) == chains_of(resolver.resolve(TEST, "collection"))


def test_confidence_is_the_mean_score_in_a_chain_and_one_less_the_best_score_alone():
    links = Links(4, np.array([[0, 1], [0, 2], [1, 2], [2, 3]]), np.float32([0.9, 0.7, 0.5, 0.2]))
    linking = LinkSettings(threshold=0.4)
    chains = Chains.of(links, linking)
    assert chains.confidence(linking) == pytest.approx([0.8, 0.7, 0.6, 0.8], abs=1e-3)
    halved_odds = LinkSettings(threshold=0.4, alone=Calibration(offset=-np.log(2)))
    assert chains.confidence(halved_odds) == pytest.approx([0.8, 0.7, 0.6, 2 / 3], abs=1e-3)


@pytest.mark.parametrize("scope", ["document", "collection"])
def test_every_mention_gets_a_confidence_and_a_lone_one_is_sure_to_be_alone(resolver, scope):
    assert all(0 <= m.confidence <= 1 for d in resolver.resolve(TEST, scope) for m in d.mentions)
    [[lone]] = (d.mentions for d in resolver.resolve(marked("A <fire> began."), scope))
    assert lone.confidence == 1
