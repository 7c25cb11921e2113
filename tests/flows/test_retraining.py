"""A few weeks at one site. Training is dear, so the tests share it and run in this order."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from evcoref.config import Params
from evcoref.corpora import SAMPLE
from evcoref.errors import InputError
from evcoref.evaluation.gate import GateRules, compare
from evcoref.pipeline.train import train
from evcoref.pipeline.workspace import Corpus, Workspace
from evcoref.registry.errors import ConflictError, RegistryError, UnavailableError, UnfitError
from evcoref.registry.release import release
from evcoref.serving import repository
from evcoref.serving.rollout import Rollout
from evcoref.serving.server import serve
from evcoref.tether import tethered
from tests.builders.params import tiny_sections
from tests.builders.prefect import prefect_server
from tests.builders.project import ROOT, Project
from tests.builders.s3 import new_bucket, s3_server
from tests.flows.site import Site, until

pytestmark = pytest.mark.timeout(1800)

FILES = {file.name: file for file in SAMPLE.glob("*.md") if file.name != "README.md"}
LATER = [
    name
    for name, file in FILES.items()
    if "@split train" in file.read_text("utf-8")
    and name not in ("busongeval.md", "market-bombing.md")
]
BREAK_THE_GRAPHS_AT_EXIT = """
import atexit
from pathlib import Path
from evcoref.runtime.bundle.manifest import read_manifest, write_manifest

@atexit.register
def break_the_graphs():
    for graph in Path("artifacts/model").rglob("*.onnx"):
        graph.write_bytes(graph.read_bytes()[:100])
    write_manifest(Path("artifacts/model"), read_manifest(Path("artifacts/model")))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, tiny_model, triton):
    """Version 1 is live. It was trained by hand, on two of the sample's twelve train stories."""
    folder = tmp_path_factory.mktemp("a site")
    tiny = tiny_sections(tiny_model("bert"), None) | {"evaluate": {"precision": "fp32"}}
    tiny["encoder"] |= {"epochs": 4, "head_steps": 30}
    params = {"profile": "tiny", "corpus": "data", "tiny": Params(**tiny).model_dump(mode="json")}
    with (
        s3_server(folder / "minio") as s3,
        prefect_server(folder / "prefect") as prefect,
        serve(repository=folder / "models") as server,
    ):
        bucket, project = new_bucket(s3), Project(folder / "project", params, git=True)
        with (project.root / ".dvc/config").open("a") as config:
            config.write(f"['remote \"s3\"']\n    url = s3://{bucket}/dvc\n")
        project.run("git", "commit", "-am", "Add the remote")
        site = Site(project, params, bucket, prefect, server.address, folder / "models")
        (work := Workspace(folder / "first", folder / "few")).source.mkdir()
        for name in FILES.keys() - LATER:
            site.source.upload(FILES[name], name)
            site.source.download(name, work.source / name)
        train(Params(**tiny), work)
        assert site.command("publish", work.model).stdout == "1\n"
        assert site.command("promote", 1, server=True).exit_code == 0
        yield site


def trainers(parent):
    """The processes below `parent` that run the training stage."""
    found = []
    for process in psutil.Process(parent.pid).children(recursive=True):
        try:
            if "stages.train_encoder" in process.cmdline():
                found.append(process)
        except psutil.Error:
            continue
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_scheduled_runs_outlive_a_kill_in_training_and_promote_a_better_model(site):
    for name in LATER:
        site.source.upload(FILES[name], name)
    command = [sys.executable, "-m", "flows.serve"]
    variables = os.environ | site.prefect | {"PREFECT_RUNNER_POLL_FREQUENCY": "3"}
    with site.clients(1, 2), tethered(command, cwd=site.project.root, env=variables) as runner:
        trainer = until(lambda: site.runs("Failed") or trainers(runner))[0]
        until(lambda: has_ended(trainer) or (site.project.root / "artifacts/curves").exists())
        [flow_run] = [p for p in trainer.parents() if p.ppid() == runner.pid]
        flow_run.kill()
        until(lambda: has_ended(trainer))
        assert not (site.project.root / "artifacts/encoder").exists()
        assert site.live() == (1, 1)
        until(lambda: site.runs("Unchanged") or site.runs("Failed") or site.runs("Rejected"))
    assert site.live() == (2, 2)
    assert site.answer_of(1) != site.answer_of(2)  # Or a mix of the two could not be seen.
    [promoted], unchanged = site.runs("Promoted"), site.runs("Unchanged")
    assert any("SIGKILL" in run["state"]["message"] for run in site.runs("Crashed"))
    assert "concurrency limit" in site.runs("Cancelled")[0]["state"]["message"]

    def of(run, kind):
        return site.find(kind, flow_runs={"id": {"any_": [run["id"]]}})

    page = of(promoted, "artifacts")[0]["data"]
    assert "Compared on 14 documents in 4 stories" in page and "| event type |" in page
    for measure in ("triggers", "document scope, raw text", "collection scope, given mentions"):
        assert f"| {measure} |" in page
    assert {"train_encoder", "compare", "release"} <= {t["name"] for t in of(promoted, "task_runs")}
    assert {t["name"] for t in of(unchanged[0], "task_runs")} <= {
        "reconcile",
        "sync",
        "find changes",
    }
    told = [page, *(log["message"] for log in of(promoted, "logs")), site.command("show").stdout]
    assert any("Running stage 'train_encoder'" in text for text in told)
    assert not any(os.environ["AWS_SECRET_ACCESS_KEY"] in text for text in told)


def test_dvc_pull_in_a_fresh_clone_restores_the_bundle(site, tmp_path):
    site.project.run("git", "clone", ".", tmp_path / "clone")
    clone = object.__new__(Project)
    clone.root = tmp_path / "clone"
    (clone.root / "dvc.lock").write_text(site.command("show", "--lock").stdout)
    clone.dvc("pull", "--remote", "s3")
    site.command("pull", "--out", tmp_path / "live")
    clone.run("diff", "--recursive", "artifacts/model", tmp_path / "live")


def test_the_first_model_needs_no_rival_unless_the_server_has_one(site):
    with pytest.raises(RegistryError, match="unchallenged"):
        site.run(registry="new")
    report, steps = site.run(registry="new", server=None, dvc_remote=None)
    assert (report.outcome, report.reason) == ("promoted", "No model was live.")
    assert "train_encoder" not in steps


def test_a_worse_model_is_rejected_and_not_trained_again(site):
    site.set_params(evaluate__threshold=1)
    with site.clients(2):
        report, _ = site.run(dvc_remote=None)
    assert (report.outcome, report.challenger) == ("rejected", 3) and "It loses" in report.reason
    report, steps = site.run()
    assert report.outcome == "unchanged" and steps == ["reconcile", "sync", "find changes"]
    assert site.live() == (2, 2)


def test_too_few_held_out_stories_prove_nothing(site):
    test = Corpus.read(site.project.root / "artifacts/corpus.jsonl")["test"]
    with site.registry.pulled(1) as old, site.registry.pulled(2) as new:
        verdict = compare(old, new, test[:2], GateRules())
    assert not verdict.passed and "Only 1 test stories" in verdict.reason


def test_a_rollback_moves_the_server_and_retraining_does_not_undo_it(site):
    with site.clients(2, 1):
        assert site.command("rollback", "--reason", "complaints", server=True).exit_code == 0
    site.set_params()
    assert site.run()[0].outcome == "unchanged"
    report, _ = site.run(force=True, dvc_remote=None)
    assert (report.outcome, report.challenger) == ("rejected", 2) and "live before" in report.reason
    assert site.live() == (1, 1) and "complaints" in site.command("show").stdout


def test_a_model_that_fails_to_load_is_rolled_back(site):
    stage = site.project.root / "stages/export.py"
    sound = stage.read_text()
    stage.write_text(BREAK_THE_GRAPHS_AT_EXIT + sound)
    site.set_params(validation__largest_chain_share=0.6)
    with site.clients(1):
        page = site.flow(succeeds=False)
    stage.write_text(sound)
    assert page.startswith("# Rolled back") and "does not load" in page
    assert len(site.runs("RolledBack")) == 1 and site.live() == (1, 1)
    assert site.run()[0].outcome == "unchanged"


def test_kills_in_upload_and_promotion_leave_a_model_serving_and_the_next_run_completes(site):
    def killed_after(method):
        command = [sys.executable, "-m", "tests.flows.killed_run", method]
        variables = os.environ | {"PYTHONPATH": f"{os.environ['PYTHONPATH']}{os.pathsep}{ROOT}"}
        done = subprocess.run(command, cwd=site.project.root, env=variables)
        assert done.returncode == -signal.SIGKILL

    site.set_params(validation__largest_chain_share=0.7)
    site.project.write("flows/retraining.yaml", site.settings | {"dvc_remote": None})
    with site.clients(1, 5):
        killed_after("upload")
        assert len(site.registry.versions()) == 4 and site.live() == (1, 1)
        killed_after("move")
        assert site.live() == (5, 1)
        assert site.run(dvc_remote=None)[0].outcome == "promoted"
    assert site.live() == (5, 5)
    states = [line[9:20].strip() for line in site.command("list").stdout.splitlines()[1:]]
    assert states == ["replaced", "rolled back", "rejected", "rolled back", "live"]


@pytest.mark.parametrize(
    ("fault", "message"), [("cut short", "could not load"), ("other weights", "agree")]
)
def test_a_version_that_fails_only_in_triton_is_taken_out_again(site, monkeypatch, fault, message):
    write = repository.write_version

    def faulty(bundle, folder, version, *rest):
        with site.registry.pulled(1) as other:
            write(other if fault == "other weights" else bundle, folder, version, *rest)
        if fault == "cut short":
            next((folder / f"evcoref_v{version}").rglob("*.onnx")).write_bytes(b"")

    monkeypatch.setattr(repository, "write_version", faulty)
    before = site.registry.pointer()
    with site.clients(5), pytest.raises(UnfitError, match=message):
        release(site.registry, before, before.promoted(3), site.server)
    assert site.registry.pointer() == before
    assert not (site.server.repository / "evcoref_v3").exists()


def test_a_server_that_refuses_the_key_is_not_blamed_on_the_model(site):
    locked_out = Rollout(site.server.address, site.server.repository, key="not-the-servers-key")
    before = site.registry.pointer()
    with pytest.raises(UnavailableError, match="refused the key"):
        release(site.registry, before, before.promoted(3), locked_out)
    assert site.registry.pointer() == before


def test_corrupt_annotations_stop_at_validation(site):
    """A story comes again under other names, now as test data."""
    text = FILES["market-bombing.md"].read_text("utf-8")
    text = text.replace("@split train", "@split test").replace("@article ", "@article copy-")
    site.source.swap("copy.md", None, text.encode())
    page = site.flow(succeeds=False)
    assert page.startswith("# Failed") and "No text is in two splits" in page
    run = site.find(
        "flow_runs", sort="START_TIME_DESC", flow_runs={"state": {"name": {"any_": ["Failed"]}}}
    )[0]
    tasks = until(
        lambda: site.find(
            "task_runs",
            flow_runs={"id": {"any_": [run["id"]]}},
            task_runs={"state": {"name": {"any_": ["Failed"]}}},
        )
    )
    assert [(task["name"], task["run_count"]) for task in tasks] == [("validate", 1)]
    assert site.live() == (5, 5) and len(site.registry.versions()) == 5


def test_drift_stops_a_run_before_training(site, tmp_path):
    for name in FILES.keys() - LATER:
        (tmp_path / name).write_bytes(FILES[name].read_bytes())
    with pytest.raises(InputError, match=r"drifted .* documents lost 0\.8"):
        site.run(source=str(tmp_path))
    assert site.live() == (5, 5) and len(site.registry.versions()) == 5


def test_of_two_concurrent_promotions_one_wins_and_the_server_follows_it(site):
    def promote(number):
        try:
            release(site.registry, before, before.promoted(number), site.server)
        except ConflictError:
            return None
        return number

    before = site.registry.pointer()
    with ThreadPoolExecutor() as pool:
        [winner] = filter(None, pool.map(promote, (2, 3)))
    assert site.live() == (winner, winner)
    loaded = {folder.name for folder in site.server.repository.glob("evcoref_v*")}
    assert loaded == {f"evcoref_v{winner}", "evcoref_v5"}


def test_a_step_is_tried_again_after_an_outage(site):
    script = """from flows.steps import UnavailableError, step
def work(tries):
    tries.append(1)
    if len(tries) == 1:
        raise UnavailableError("down")
    return len(tries)
print(step("fetch", work, []))"""
    assert site.project.run(sys.executable, "-c", script, **site.prefect).stdout == "2\n"
