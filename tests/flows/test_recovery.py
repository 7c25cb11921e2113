"""What a flow does about dead processes, outages and mistaken settings."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from evcoref.registry.errors import UnavailableError
from evcoref.tether import tethered
from flows.dvc_project import StageError, dvc, exclusive, run_stage
from flows.serve import main
from flows.settings import SETTINGS, Settings, read_settings
from tests.builders.project import ROOT


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".dvc/tmp").mkdir(parents=True)
    (tmp_path / ".dvc/config").write_text("[core]\nno_scm = true\ncheck_update = false\n")
    stages = {
        "write": {"cmd": "touch out", "outs": ["out"]},
        "fail": {"cmd": "echo at s3://me:hunter2@bucket; false"},
    }
    (tmp_path / "dvc.yaml").write_text(json.dumps({"stages": stages}))
    return tmp_path


def claim(project, pid, end=None):
    claims = {"write": {str(project / "out"): {"pid": pid, "cmd": "dvc repro"}}}
    (project / ".dvc/tmp/rwlock").write_text(json.dumps(claims)[:end])


@pytest.mark.parametrize("end", [None, 20], ids=["its number is in use again", "half written"])
def test_the_claim_of_a_killed_dvc_does_not_block_the_next_run(project, end):
    with tethered(["sleep", "600"]) as other:
        claim(project, other.pid, end)
        with exclusive(project):
            run_stage(project, "write")
    assert (project / "out").exists()


def test_the_claim_of_a_living_dvc_holds_and_is_worth_another_try(project):
    with tethered([sys.executable, "-c", "import time; time.sleep(600)", "dvc"]) as other:
        claim(project, other.pid)
        with exclusive(project), pytest.raises(UnavailableError, match="is busy"):
            run_stage(project, "write")


def test_a_failed_stage_is_final_and_its_output_shows_no_password(project):
    with pytest.raises(StageError, match="at s3://bucket") as caught:
        dvc(project, "repro", "fail")
    assert "hunter2" not in str(caught.value)


def test_a_silent_child_and_its_own_child_end_with_a_killed_parent():
    script = """from evcoref.tether import tethered
with tethered(["sh", "-c", "sleep 3000 & echo started; wait"]) as child: child.wait()"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.kill()
        assert parent.communicate(timeout=300)[0] == b""  # The pipe closes with its last writer.


def test_the_shipped_settings_are_the_defaults():
    assert read_settings(ROOT / SETTINGS) == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sorce: news", "sorce: Extra inputs"),
        ("server: {address: '127.0.0.1:1'}", "server.repository: Field required"),
        ("gate: {confidence: 95}", "gate.confidence"),
        ("cron: nightly", "cron"),
        ("timezone: Amsterdam", "timezone"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, message):
    (tmp_path / "settings.yaml").write_text(text)
    done = CliRunner().invoke(main, ["--settings", str(tmp_path / "settings.yaml"), "--port", "0"])
    assert done.exit_code == 1 and f"settings.yaml: {message}" in done.stderr


def test_the_temporary_prefect_server_takes_no_calls_from_web_pages(tmp_path):
    script = """import flows, httpx
from prefect.client.orchestration import get_client
with get_client(sync_client=True) as prefect:
    assert prefect.read_flows() == []
    page = httpx.Client(base_url=str(prefect.api_url), headers={"Origin": "https://news.example"},
                        trust_env=False, timeout=120)
    print(page.get("health").headers.get("access-control-allow-origin"))
    print(page.post("flows/filter").status_code)"""
    variables = {
        **{name: value for name, value in os.environ.items() if "PREFECT" not in name},
        "PREFECT_HOME": str(tmp_path),
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "300",
    }
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=variables)
    assert printed.split() == [b"None", b"403"]
