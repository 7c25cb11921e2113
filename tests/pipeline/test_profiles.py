"""The papers' profiles, with tiny models, on the sample in the layout of their corpora."""

import pytest
import yaml

from evcoref import Client, Resolver
from evcoref.config import Params, parse_params
from evcoref.errors import ConfigError, InputError
from evcoref.evaluation.comparison import Comparison, changed
from evcoref.pipeline.ingest import ingest
from evcoref.pipeline.train import train
from evcoref.pipeline.workspace import Workspace, read_json
from evcoref.serving.server import serve
from tests.builders.ldc import write_releases
from tests.builders.models import sample_documents
from tests.builders.params import shrunk
from tests.builders.project import ROOT, shipped_params
from tests.builders.webanno import write_export

PROFILES = {name: value for name, value in shipped_params().items() if isinstance(value, dict)}
COMPARISONS = {
    name: Comparison.model_validate(table)
    for name, table in yaml.safe_load((ROOT / "comparisons.yaml").read_text()).items()
}


def run(profile, corpus, root):
    work = Workspace(root, corpus)
    train(Params.model_validate(profile), work)
    return work


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ldc")
    write_releases(folder, [d for d in sample_documents() if d.language == "en"])
    return folder


@pytest.fixture(scope="module")
def kbp(releases, tiny_model, tmp_path_factory):
    profile = shrunk(PROFILES["kbp"], tiny_model("longformer"), tiny_model("roberta", layers=1))
    return run(profile, releases, tmp_path_factory.mktemp("kbp"))


@pytest.fixture(scope="module")
def encore(tiny_model, tmp_path_factory):
    export = tmp_path_factory.mktemp("export")
    write_export(export, [d for d in sample_documents() if d.language == "nl"])
    profile = shrunk(PROFILES["encore"], tiny_model("bert", layers=1), tiny_model("bert", layers=1))
    return run(profile, export, tmp_path_factory.mktemp("encore"))


@pytest.mark.parametrize("name", PROFILES)
def test_every_profile_is_valid_and_has_the_sections_that_dvc_tracks(name):
    parse_params(PROFILES[name], name)
    assert set(PROFILES[name]) == set(Params.model_fields)
    assert "extractor" in PROFILES[name]["arguments"]


def test_the_defaults_are_the_sample_profile():
    assert parse_params(PROFILES["sample"], "sample") == Params()


def test_a_misspelt_parameter_is_an_error():
    with pytest.raises(ConfigError, match=r"params.yaml: encoder.epoch: Extra"):
        parse_params({"encoder": {"epoch": 3}}, "params.yaml")


def test_a_licensed_profile_without_its_corpus_says_where_to_put_it(tmp_path):
    with pytest.raises(ConfigError, match="CORPUS=DIR"):
        ingest(parse_params(PROFILES["kbp"], "kbp"), Workspace(tmp_path, None))


def test_kbp_runs_every_stage_and_ships_the_papers_procedure(kbp):
    resolver = Resolver.load(kbp.model)
    linking = resolver.linking["document"]
    assert (linking.judged, linking.judge_weight) == ("all", 1)
    assert (linking.clustering, linking.threshold) == ("greedy", 0.5)
    [found] = resolver.resolve(sample_documents()[0].replace(language="en"))
    assert all(mention.cluster for mention in found.mentions)
    with pytest.raises(InputError, match="not tuned for scope `collection`"):
        resolver.resolve(["Fire"], "collection")


def test_encore_runs_every_stage_in_both_scopes_and_takes_deeper_articles(encore):
    resolver = Resolver.load(encore.model)
    text = "".join(f"## Deel {n}\n\nEr was brand.\n\n" for n in range(60))
    mentions = [
        {"id": at, "start": at, "end": at + 5} for at in (text.find("br"), text.rfind("br"))
    ]
    for scope in ("document", "collection"):
        [found] = resolver.resolve([{"id": "a", "text": text, "mentions": mentions}], scope)
        assert [bool(mention.cluster) for mention in found.mentions] == [True, True]
    with pytest.raises(InputError, match="trained for nl"):
        resolver.resolve([{"id": "a", "text": "Fire", "language": "en-GB"}])


def test_triton_serves_the_discourse_judge_like_any_other(encore, triton):
    articles = [document for document in sample_documents() if document.language == "nl"][:4]
    with serve(encore.model) as server, Client(server.address) as client:
        served = client.resolve(articles, "collection")
    assert served == Resolver.load(encore.model).resolve(articles, "collection")


@pytest.mark.parametrize("name", COMPARISONS)
def test_every_comparison_has_valid_distinct_rows_and_real_columns(name, kbp, encore):
    comparison = COMPARISONS[name]
    runs = [run for row in comparison.rows for run in comparison.runs(row)]
    variants = {
        repr(parse_params(changed(PROFILES[comparison.profile], run), name)) for run in runs
    }
    assert len(variants) == len(runs)
    work = encore if "collection" in str(comparison.columns) else kbp
    file = {"evaluate": work.evaluation / "scores.json", "undersample": work.metrics("undersample")}
    scores = read_json(file[comparison.stage])
    table = comparison.table({row: [scores] for row in comparison.rows})
    assert len(table.splitlines()) == 2 + len(comparison.rows)


def test_seeds_give_a_mean_and_a_deviation():
    comparison = Comparison(
        profile="p", seeds=(1, 2, 3), columns={"F1": "a.*"}, rows={"Ours": {"paper": {"F1": 9.5}}}
    )
    results = {"Ours": [{"a": {"gold": 0, "stored": f1}} for f1 in (1.0, 2.0, 3.0)]}
    assert comparison.runs("Ours") == [{"judge.seed": 1}, {"judge.seed": 2}, {"judge.seed": 3}]
    assert comparison.table(results).splitlines()[2] == "| Ours | 2.0 ± 1.0 | 9.5        |"
