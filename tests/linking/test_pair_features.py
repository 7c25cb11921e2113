from dataclasses import replace

import numpy as np
import pytest

from evcoref.linking import linker, neighbours
from evcoref.linking.features.article_pairs import ARTICLE_FEATURES, ArticlePairs, ArticleTable
from evcoref.linking.features.candidates import Candidates
from evcoref.linking.features.mention_pairs import PAIR_FEATURES, SUPPORT_FEATURES
from evcoref.linking.features.rivals import rival_features
from evcoref.linking.features.spec import HEAD, current_spec
from evcoref.linking.groups import ArticleGroup
from evcoref.linking.neighbours import all_pairs
from evcoref.linking.stories import Stories
from evcoref.runtime.backend import Backend
from evcoref.text.words import Idf, lemmas, trigger_lemmas
from tests.builders.documents import marked
from tests.builders.encodings import NO_IDF, encoded
from tests.builders.models import sample_documents

REPORTS = [
    marked("Ann <left> Rome in 2001. Then Bob <quit> Rome on Monday.", date="2001-05-01"),
    marked("Two men <left> Paris on Tuesday and <hid>. Bob <quit>.", date="2001-05-11"),
]


def group_of(documents, language="en"):
    encodings = [encoded(document, language) for document in documents]
    return ArticleGroup(encodings, Stories.of(e.words.article for e in encodings))


def features(documents, pairs, language="en", head_scores=None):
    """Name -> the feature's value for each of `pairs`."""
    group = group_of(documents, language)
    vectors = np.concatenate([e.vectors for e in group.encodings])
    words = [e.words for e in group.encodings]
    candidates = Candidates(words, group.stories, vectors, np.array(pairs))
    candidates.head_scores = np.float32(head_scores or np.linspace(0.1, 0.9, len(pairs)))
    [batch] = candidates.batches()
    return {name: own.compute(batch) for name, own in (PAIR_FEATURES | SUPPORT_FEATURES).items()}


@pytest.mark.parametrize(("language", "same"), [("nl", 1), ("en", 0)])
def test_lemmas_follow_the_language(language, same):
    found = features([marked("Het huis <ontplofte>. Het is <ontploft>.")], [[0, 1]], language)
    assert found["lemma_cosine"] == [same]


@pytest.mark.parametrize("trigger", ["kondigt aan", "Aangekondigd", "aan kondigen"])
def test_a_separated_dutch_verb_has_the_lemma_of_the_whole_one(trigger):
    assert trigger_lemmas(trigger, "nl") == ["aankondigen"]


def test_features_do_not_depend_on_which_mention_comes_first():
    forward, backward = (
        features(REPORTS, pairs) for pairs in (all_pairs(5), all_pairs(5)[:, ::-1])
    )
    for name, values in forward.items():
        assert values.shape == (10,), name
        np.testing.assert_allclose(values, backward[name], atol=1e-6, err_msg=name)


def test_features_do_not_depend_on_which_article_comes_first():
    table = ArticleTable.of(encoded(report).words.article for report in REPORTS)
    for name, feature in ARTICLE_FEATURES.items():
        forward, backward = feature.compute(ArticlePairs(table, np.array([[0, 1], [1, 0]])))
        np.testing.assert_allclose(forward, backward, atol=1e-6, err_msg=name)


def test_days_apart_is_unknown_within_an_article_and_beside_an_undated_one():
    found = features([*REPORTS, marked("Bob <quit>.")], [[0, 2], [0, 1], [0, 5]])
    np.testing.assert_array_equal(found["days_apart"], [10, np.nan, np.nan])


def test_details_agree_or_conflict_and_silence_is_neither():
    texts = "It <hurt> three.", "It <hurt> 3.", "It <hurt> nine.", "It <hurt> some."
    found = features(list(map(marked, texts)), [[0, 1], [0, 2], [0, 3]])
    np.testing.assert_allclose(found["numbers_agree_higher"], [1, 0, np.nan])


@pytest.mark.parametrize(
    ("phrase", "names"),
    [
        ("the Utah party <primary> in Provo", {"utah"}),
        ("Lind's <endorsement> of the plan", {"lind"}),
        ("the <primary> in Ohio", {"ohio"}),
        ("<Storm Edna>", {"storm", "edna"}),
        ("Lind and the <primary>", set()),
    ],
)
def test_a_triggers_own_names_stand_in_its_phrase(phrase, names):
    [mention] = encoded(marked(f"they all talked about {phrase} for a while")).words.mentions
    assert set(mention.bags["own_names"]) == names


def test_namesakes_are_uses_of_the_same_word_for_other_events_of_the_article():
    article = marked("A <vote>, that <vote>, another <vote> and a <fire>.")
    found = features([article], [[0, 1], [2, 3]], head_scores=[0.9, 0.1])
    assert found["namesakes_higher"].tolist() == [1, 2]
    assert found["namesakes_lower"].tolist() == [1, 0]


def test_a_name_from_one_story_is_as_rare_as_an_unseen_word_and_is_not_stored():
    stories = [["Lohan was hurt", "Lohan was well"], ["Reid was here"], ["It was hurt"]]
    idf = Idf.count([lemmas(text, "en") for text in story] for story in stories)
    assert idf.frequency == {"be": 2, "hurt": 1}
    assert idf.of("lohan") == 1 > idf.of("hurt") > idf.of("be") > 0


def test_two_unrelated_documents_are_not_drawn_together():
    article = encoded(marked("")).words.article
    words = {"fire": 1, "the": 0.1}, {"vote": 1, "the": 0.1}
    stories = Stories.of(replace(article, bags={**article.bags, "words": own}) for own in words)
    assert (stories.blended @ stories.blended.T)[0, 1] < 0.1


def test_support_is_each_mentions_best_score_and_sum_of_scores():
    found = features([marked("<a> <b> <c>")], [[0, 1], [1, 2]], head_scores=[0.5, 0.9])
    expected = {
        "head_logit": 0,
        "best_score_lower": 0.5,
        "best_score_higher": 0.9,
        "total_score_lower": np.log(1.5),
        "total_score_higher": np.log(2.4),
    }
    assert {name: found[name][0] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_rivals_are_the_other_mentions_of_the_two_sentences():
    # Sentences (a, b) and (c). c matches a by 0.6, and b by 0.8. The pairs are ac and bc.
    found = rival_features(np.float32([0.6, 0.8]), np.array([0, 0, 1]), np.array([[0, 2], [1, 2]]))
    np.testing.assert_allclose(found.rival_margin, [[0, 0.2], [0, 0]], atol=1e-6)
    np.testing.assert_allclose(found.neighbour_match, [[0.8, 0], [0.6, 0]], atol=1e-6)
    np.testing.assert_allclose(found.sentence_mentions, [[np.log(2), 0]] * 2, atol=1e-6)


class Undecided(Backend):
    def run(self, graph, arrays):
        return {"logits": np.zeros(len(arrays["features"]), np.float32)}


@pytest.mark.parametrize("few", [10, 1000], ids=["index", "table"])
def test_the_candidate_pairs_of_a_large_group_do_not_depend_on_the_documents_order(
    few, monkeypatch
):
    monkeypatch.setattr(neighbours, "FEW", few)
    monkeypatch.setattr(linker, "SMALL_GROUP", 8)
    monkeypatch.setattr(linker, "CANDIDATES", 4)

    def candidates(documents):
        names = [(d.id, mention.id) for d in documents for mention in d.mentions]
        found = linker.Linker(Undecided(), current_spec([HEAD]), NO_IDF).score_pairs(
            group_of(documents)
        )
        return {frozenset((names[a], names[b])) for a, b in found.pairs.tolist()}

    documents = sample_documents()[:12]
    count = sum(len(document.mentions) for document in documents)
    expected = candidates(documents)
    assert count < len(expected) < count * (count - 1) / 4
    assert candidates(documents[::-1]) == candidates(documents[5:] + documents[:5]) == expected
