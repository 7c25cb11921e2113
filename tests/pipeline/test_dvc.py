"""The sample profile with tiny models, run by the Prefect flow in a folder without git."""

import json
import re
import shutil
import sqlite3

import pytest
import yaml

from evcoref import Resolver
from evcoref.corpora import SAMPLE
from evcoref.evaluation.comparison import changed
from evcoref.pipeline.stages import STAGES
from stages.write_dvc import import_graph, imported_modules
from tests.builders.params import shrunk
from tests.builders.project import ROOT, Project, shipped_params

NAMES = [stage.name for stage in STAGES]


@pytest.fixture(scope="module")
def params(tiny_model):
    params = shipped_params() | {"profile": "sample", "corpus": "data"}
    tiny = tiny_model("bert", layers=1)
    return params | {"sample": shrunk(params["sample"], tiny, tiny)}


@pytest.fixture(scope="module")
def finished(tmp_path_factory, params):
    project = Project(tmp_path_factory.mktemp("a project"), params, git=False)
    settings = {
        "PREFECT_HOME": str(project.root / "prefect"),
        "PREFECT_API_URL": "",
        "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",
    }
    project.log = project.python("flows.pipeline", **settings).stderr
    return project


@pytest.fixture
def project(finished, tmp_path):
    copy = object.__new__(Project)
    copy.root = shutil.copytree(finished.root, tmp_path / "copy")
    return copy


@pytest.fixture(scope="module")
def graph():
    return import_graph()


def stages_run(done):
    return re.findall(r"Running stage '(\w+)'", done.stdout)


def test_the_flow_runs_each_stage_as_a_task_and_leaves_a_bundle(finished):
    with sqlite3.connect(finished.root / "prefect/prefect.db") as database:
        assert database.execute("select state_type from flow_run").fetchall() == [("COMPLETED",)]
    assert re.findall(r"Task run '(\w+)' - Finished in state Completed", finished.log) == NAMES
    assert Resolver.load(finished.root / "artifacts/model").linker.judge
    assert (finished.root / "model_repository/evcoref/config.pbtxt").exists()


def test_a_second_repro_does_nothing(finished):
    done = finished.dvc("repro")
    assert stages_run(done) == []
    assert "up to date" in done.stdout


def test_metrics_and_plots_show(finished):
    shown = json.loads(finished.dvc("metrics", "show", "--json").stdout)[""]["data"]
    scores = shown["artifacts/metrics/evaluate.json"]["data"]["test"]["gold"]["collection"]
    assert 0 < scores["conll"] <= 100 and 0 < scores["same_lemma"] <= 100
    assert not any("error" in file for file in shown.values())
    plots = json.loads(finished.dvc("plots", "show", "--json").stdout)
    assert not plots.get("errors")
    for name in ("thresholds.json", "by_metric.json", "encoder/plots", "judge/plots"):
        assert any(name in plot for plot in plots["data"])


def test_an_evaluation_parameter_retrains_nothing(project, params):
    project.write(
        "params.yaml", changed(params, {"sample.evaluate.budget": 1, "kbp.judge.seed": 1})
    )
    assert stages_run(project.dvc("repro")) == ["evaluate", "report", "export"]


def test_a_judge_parameter_leaves_the_encoder_and_pairs_alone(project, params):
    project.write("params.yaml", changed(params, {"sample.judge.seed": 1}))
    from_the_judge = NAMES[NAMES.index("train_judge") :]
    assert stages_run(project.dvc("repro")) == ["check_judge", *from_the_judge]


@pytest.mark.parametrize(
    "module",
    ["text/structure.py", "text/dutch.py", "runtime/lanes.py", "report/plots.py", "cli/show.py"],
)
def test_editing_a_module_outdates_exactly_the_stages_that_import_it(project, graph, module):
    name = "evcoref." + module.removesuffix(".py").replace("/", ".")
    importers = {stage.name for stage in STAGES if name in imported_modules(stage, graph)}
    with (project.root / "src/evcoref" / module).open("a") as file:
        file.write("# An edit.\n")
    assert set(json.loads(project.dvc("status", "--json").stdout)) == importers


@pytest.mark.parametrize(
    ("pattern", "replacement", "message", "last"),
    [
        (r"\[(\w+)\|", r"[\1 ", r"\.md:\d+", "ingest"),
        ("@split train", "@split test", "report.md", "validate"),
    ],
    ids=["malformed", "unsound"],
)
def test_a_bad_corpus_stops_before_training_and_leaves_the_bundle(
    project, pattern, replacement, message, last
):
    for file in SAMPLE.glob("*.md"):
        text = re.sub(pattern, replacement, file.read_text("utf-8"))
        (project.root / "data" / file.name).write_text(text, "utf-8")
    done = project.dvc("repro", succeeds=False)
    assert stages_run(done)[-1] == last
    assert re.search(message, done.stderr) and "Traceback" not in done.stderr
    assert (project.root / "artifacts/corpus.jsonl").stat().st_size > 0
    assert Resolver.load(project.root / "artifacts/model").resolve("A fire.")


def test_selecting_a_profile_changes_only_profile_and_corpus(project):
    shutil.copy(ROOT / "params.yaml", project.root)
    project.python("stages.select_profile", "sample", "data")
    before = (project.root / "params.yaml").read_text()
    project.python("stages.select_profile", "ecbplus", "examples")
    selected = yaml.safe_load((project.root / "params.yaml").read_text())
    assert selected == yaml.safe_load(before) | {"profile": "ecbplus", "corpus": "examples"}
    project.python("stages.select_profile", "sample")
    assert (project.root / "params.yaml").read_text() == before
    assert (
        "Choose from: sample"
        in project.python("stages.select_profile", "ecb", succeeds=False).stderr
    )
