import numpy as np
import pytest
from evcoref.linking.pair_features import FEATURES, VIEWS, pair_features
from evcoref.linking.rivals import rival_features
from evcoref.linking.support import support_features

from evcoref.linking.clustering import Links
from evcoref.linking.lexical import BAGS, profile
from evcoref.linking.stories import story_vectors
from evcoref.text.words import Idf, lemmas, trigger_lemmas
from tests.builders.documents import marked, word_vocabulary


def features(text, language, pairs):
    document = marked(text)
    tokens = word_vocabulary(text).tokenize(document, language)
    words = profile(tokens, document.mentions, language, Idf(documents=1, frequency={}))
    vectors = np.random.default_rng(0).random((len(document.mentions), 3, 4), np.float32)
    return next(pair_features([words], story_vectors([words.bag]), vectors, np.array(pairs)))


@pytest.mark.parametrize(("language", "same"), [("nl", 1), ("en", 0)])
def test_lemmas_follow_the_language(language, same):
    found = features("Het huis <ontplofte>. Het is <ontploft>.", language, [[0, 1]])
    assert found[0, VIEWS + BAGS.index("lemma")] == same


@pytest.mark.parametrize("trigger", ["kondigt aan", "Aangekondigd", "aan kondigen"])
def test_a_separated_dutch_verb_has_the_lemma_of_the_whole_one(trigger):
    assert trigger_lemmas(trigger, "nl") == ["aankondigen"]


def test_features_do_not_depend_on_which_mention_comes_first():
    found = features("Ann <left> Rome in 2001. Then Bob <quit> Rome.", "en", [[0, 1], [1, 0]])
    assert found.shape == (2, FEATURES)
    assert found[0] == pytest.approx(found[1])


def test_a_name_from_one_story_is_as_rare_as_an_unseen_word_and_is_not_stored():
    stories = [["Lohan was hurt", "Lohan was well"], ["Reid was here"], ["It was hurt"]]
    idf = Idf.count([lemmas(text, "en") for text in story] for story in stories)
    assert idf.frequency == {"be": 2, "hurt": 1}
    assert idf.of("lohan") == 1 > idf.of("hurt") > idf.of("be") > 0


def test_two_unrelated_documents_are_not_drawn_together():
    stories = story_vectors([{"fire": 1, "the": 0.1}, {"vote": 1, "the": 0.1}])
    assert (stories.shared @ stories.shared.T)[0, 1] < 0.1


def test_support_is_each_mentions_best_score_and_sum_of_scores():
    links = Links(3, np.array([[0, 1], [1, 2]]), np.array([0.5, 0.9], np.float32))
    expected = [0, 0.5, 0.9, np.log(1.5), np.log(2.4)]
    assert support_features(links)[0] == pytest.approx(expected, abs=1e-5)


def test_rivals_are_the_other_mentions_of_the_two_sentences():
    # Sentences (a, b) and (c). c matches a by 0.6, and b by 0.8.
    ac, bc = rival_features(np.float32([0.6, 0.8]), np.array([0, 0, 1]), np.array([[0, 2], [1, 2]]))
    assert ac == pytest.approx([0, 0, 0, 0.2, 0.8, np.log(2)], abs=1e-6)
    assert bc == pytest.approx([0, 0, 0, 0, 0.6, np.log(2)], abs=1e-6)
