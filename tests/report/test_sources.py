"""The page, the card and the summary of a run on several sources."""

import re
import shutil

import pytest

from evcoref.config import IngestParams, Params
from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import changed
from evcoref.pipeline.report import evaluated_model
from evcoref.pipeline.stages import stage_named
from evcoref.pipeline.workspace import Corpus, Workspace, read_json
from evcoref.report.evaluation import summary
from evcoref.report.sources import corpus_name, corpus_sources, who_labelled
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.schema.label_scheme import LabelScheme
from tests.builders.documents import marked
from tests.builders.project import shipped_params

SCHEMES = {
    "across": LabelScheme(source="across", triggers="some"),
    "within": LabelScheme(source="within", links="document"),
    "triggers": LabelScheme(source="triggers", links="none"),
}


def in_three_sources(documents):
    for number, document in enumerate(documents):
        name = "across" if document.language == "en" else ("within", "triggers")[number % 2]
        if name == "triggers":
            mentions = (mention.replace(cluster=None) for mention in document.mentions)
            document = document.replace(mentions=tuple(mentions))
        yield document.replace(label_scheme=SCHEMES[name])


@pytest.fixture(scope="module")
def params(trained):
    changes = {"evaluate.precision": "fp32", "evaluate.judge_weight": 0}
    return Params.model_validate(changed(read_manifest(trained.model).params, changes))


@pytest.fixture(scope="module")
def work(trained, params, tmp_path_factory):
    work = Workspace(shutil.copytree(trained.root, tmp_path_factory.mktemp("run") / "work"), None)
    for file in (work.corpus, work.arguments):
        jsonl.write(file, in_three_sources(Corpus.read(file).documents))
    for stage in ("evaluate", "report"):
        stage_named(stage).run(params, work)
    return work


def raw_text_scores(work, source, scope):
    return read_json(work.evaluation / "scores.json")["sources"][source]["test"]["encoder"][scope]


def test_the_page_scores_each_source_on_what_it_labels(work, visit):
    page = visit((work.report / "evaluation.html").read_text("utf-8"), width=360)
    rows = [row.split() for row in page.locator("#by-source tbody tr").all_inner_texts()]
    shown = {
        (row[0], row[3]): row[4] for row in rows if row[1:3] == ["test", "predicted"] and row[4:]
    }
    assert shown == {
        key: f"{raw_text_scores(work, *key)['model']['singletons']['conll']:.1f}"
        for key in (("across", "document"), ("across", "collection"), ("within", "document"))
    }
    trigger_f1 = raw_text_scores(work, "triggers", "document")["triggers"]["f1"]
    assert ["triggers", "test", "predicted", f"{trigger_f1:.1f}"] in rows
    assert "no predicted mention counts as spurious" in page.locator("figure").first.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_card_and_the_summary_give_each_source_from_raw_text_first(work, params):
    scores = raw_text_scores(work, "within", "document")
    model, lemma = (scores[system]["singletons"]["conll"] for system in ("model", "same_lemma"))
    card = (work.report / "MODEL_CARD.md").read_text("utf-8")
    first_row = re.search(r"\| `within` \| (test|dev) .*", card)[0]
    assert first_row.startswith(f"| `within` | test | predicted | document | {model:.1f} |")
    said = summary(evaluated_model(params, work, Corpus.read(work.corpus)))
    heading, *lines = said[said.index("Test CoNLL F1") :].splitlines()[:3]
    across, within = sorted(lines)
    assert "document scope, from raw text" in heading
    assert across.endswith("on the triggers that it labels")
    assert within == f"  within: {model:.1f} (same lemma: {lemma:.1f})"


def sources_of(ingest):
    params = IngestParams.model_validate(ingest)
    names = params.source_names()
    documents = [marked("<a|1>", name, label_scheme=LabelScheme(source=name)) for name in names]
    return corpus_sources(documents, params, sample_texts=set())


def test_the_news_profile_credits_each_corpus_and_says_who_labelled_it():
    sources = sources_of(shipped_params()["news"]["ingest"])
    credits = {source.name: source.credit for source in sources}
    for name, author in (("ecbplus", "Cybulska"), ("gvc", "Vossen"), ("meantime", "Minard")):
        assert author in credits[name].authors and credits[name].labelled == "labelled by people"
    for name, author in (("ecbplus-whole", "Cybulska"), ("wikinews", "Wikinews")):
        assert author in credits[name].authors
        assert credits[name].labelled.startswith("model-labelled")
    assert "model-written" in credits["series"].authors
    assert credits["series"].labelled == "model-labelled"
    assert who_labelled(sources) == "partly model-labelled"
    assert corpus_name(sources) == "ECB+, Wikinews, News series, GVC and MEANTIME corpora"


@pytest.mark.parametrize(
    "source", [{"format": "jsonl"}, {"format": "ecbplus", "labels": "labels/mine.jsonl"}]
)
def test_nobody_is_credited_with_a_users_own_labels(source):
    assert who_labelled(sources_of({"sources": [source]})) == "labellers not recorded"
