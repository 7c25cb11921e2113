import numpy as np
import pytest

from evcoref import Resolver
from evcoref.config import EvaluateParams
from evcoref.evaluation.baseline import same_lemma
from evcoref.evaluation.calibration import calibrated, calibration_error
from evcoref.evaluation.scores import Outcome
from evcoref.evaluation.sources import EncodedSource, ScoredSource, raw_article
from evcoref.evaluation.tuning import THRESHOLDS, steady_threshold, tuned_conll
from evcoref.linking.clustering import Links
from evcoref.linking.groups import ScoredGroup
from evcoref.metrics.documents import score_documents
from evcoref.pipeline.evaluate import choose_precision
from evcoref.pipeline.workspace import Corpus
from evcoref.runtime.bundle.manifest import LinkSettings, read_manifest
from evcoref.schema.document import Argument
from tests.builders.documents import marked
from tests.builders.encodings import encoded


def scored(groups):
    """The groups as one source, with gold mentions."""
    encodings = [encoding for group in groups for encoding in group.encodings]
    key = [encoding.document for encoding in encodings]
    return [ScoredSource(EncodedSource("corpus", "gold", key, encodings), groups)]


def test_the_baseline_links_the_forms_of_one_lemma():
    [group] = same_lemma([encoded(marked("<killed> <died> <Kills>"))], "document", 0.5)
    assert group.links.pairs.tolist() == [[2, 0]]


def test_pairs_are_scored_by_how_many_of_their_events_have_arguments():
    document = marked("<a|1> <b|1> <c|1> <d|2>")
    roles = ["victim", "place", "time", "time"]  # A time does not count.
    mentions = [
        mention.replace(arguments=(Argument(start=0, end=1, role=role),))
        for mention, role in zip(document.mentions, roles, strict=True)
    ]
    read = encoded(document.replace(mentions=tuple(mentions)))
    # ab (both): right. ac (one): right. ad (one): wrong. bc (one): missed. cd (none): wrong.
    scores = np.float32([0.9, 0.9, 0.9, 0.1, 0.1, 0.9])
    group = ScoredGroup([read], Links(4, np.stack(np.triu_indices(4, 1), axis=1), scores))
    outcome = Outcome(scored([group]), LinkSettings(threshold=0.5), "document", "span")
    found = {name: (s["precision"], round(s["recall"])) for name, s in outcome.pairs(False).items()}
    assert found == {
        "ALL": (50, 67),
        "NoA": (0, 0),
        "OneA": (50, 50),
        "BothA": (100, 100),
        "HasA": (pytest.approx(200 / 3), 67),
    }


def test_documents_with_triggers_alone_count_for_triggers_and_not_for_chains():
    documents = [marked("<fire|1> <fire|1> <vote|2>", "en"), marked("<brand> <brand>", "nl")]
    encodings = list(map(encoded, documents))
    groups = same_lemma(encodings, "document", 0.5)
    outcome = Outcome(scored(groups), LinkSettings(threshold=0.5), "document", "span")
    assert outcome.chains()["singletons"]["conll"] == tuned_conll(groups, "document")[1] == 100
    assert outcome.triggers()["f1"] == 100


def test_the_threshold_is_the_middle_of_a_broad_hill_not_a_spike():
    curve = np.where(np.abs(THRESHOLDS - 0.4) < 0.11, 80.0, 70.0)
    curve[-5] = 82
    assert steady_threshold(curve) == (0.4, 80)


@pytest.mark.parametrize("bump", [0.35, 0.65])
def test_a_small_bump_on_a_flat_top_does_not_move_the_threshold(bump):
    curve = np.where(np.abs(THRESHOLDS - 0.5) < 0.21, 80.0, 70.0)
    curve[np.abs(THRESHOLDS - bump) < 0.03] += 0.4
    assert steady_threshold(curve) == (0.5, 80)


@pytest.mark.parametrize(
    ("int8", "fine", "chosen"),
    [(79.8, 0, "int8"), (79.6, 79.8, "int8-fine"), (79.6, 79.6, "fp32")],
)
def test_the_default_is_the_fastest_precision_that_every_figure_can_afford(int8, fine, chosen):
    dev = {p: {"document": 89, "triggers": f1} for p, f1 in (("int8", int8), ("int8-fine", fine))}
    dev["fp32"] = {"document": 88, "triggers": 80}
    assert choose_precision(dev.get, EvaluateParams())[0] == chosen


@pytest.mark.parametrize("scope", ["document", "collection"])
@pytest.mark.parametrize("triggers", ["gold", "encoder"])
def test_the_scores_in_a_bundle_are_those_that_it_earns(trained, scope, triggers):
    test = Corpus.read(trained.corpus)["test"]
    given = test if triggers == "gold" else map(raw_article, test)
    earned = score_documents(test, Resolver.load(trained.model).resolve(given, scope), scope=scope)
    stated = read_manifest(trained.model).scores["test"][triggers][scope]["model"]["singletons"]
    assert stated == earned.as_dict()


def test_a_sample_of_the_corpus_is_the_same_every_time(trained):
    corpus = Corpus.read(trained.corpus)
    assert [len(corpus.sample(20)[split]) for split in ("train", "dev", "test")] == [20, 14, 14]
    assert corpus.sample(3) == corpus.sample(3)


def test_no_graph_names_a_folder_of_the_machine_that_exported_it(bundle):
    graphs = list(bundle.glob("*/*.onnx"))
    assert len(graphs) == 3 * len(read_manifest(bundle).graphs) >= 15
    assert not any(b"site-packages" in file.read_bytes() for file in graphs)


def test_calibration_brings_confidence_to_the_share_that_is_right():
    # 200 linked pairs, all scored 0.9, of which 120 corefer.
    texts = ["<a|1> <b|1>"] * 120 + ["<a|1> <b|2>"] * 80
    documents = [marked(text.replace("|", f"|{n}-"), str(n)) for n, text in enumerate(texts)]
    link = Links(2, np.array([[0, 1]]), np.float32([0.9]))
    groups = [ScoredGroup([encoded(document)], link) for document in documents]
    plain = LinkSettings(threshold=0.5)
    assert calibration_error(scored(groups), "document", plain) == pytest.approx(30, abs=0.1)
    assert (
        calibration_error(scored(groups), "document", calibrated(scored(groups), "document", plain))
        < 1
    )


@pytest.mark.parametrize(("scope", "error"), [("document", 0), ("collection", 100)])
def test_a_lone_mention_is_right_in_its_document_whatever_others_say_of_its_event(scope, error):
    nothing = Links(1, np.empty((0, 2), np.int64), np.empty(0, np.float32))
    groups = [ScoredGroup([encoded(marked(text, text))], nothing) for text in ("<a|1>", "<b|1>")]
    assert calibration_error(scored(groups), scope, LinkSettings(threshold=0.5)) == error
