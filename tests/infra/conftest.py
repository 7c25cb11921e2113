"""The deployment files as their own tools read them."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

from tests.builders.project import ROOT


@pytest.fixture(scope="session")
def tool():
    def run(name, *arguments, **variables):
        if not shutil.which(name):
            pytest.skip(f"{name} is not on PATH")
        environment = {"PATH": os.environ["PATH"], "KUBECONFIG": os.devnull, **variables}
        return subprocess.run(
            [name, *arguments], cwd=ROOT / "infra", env=environment, capture_output=True, text=True
        )

    return run


@pytest.fixture(scope="session", params=[[], ["-f", "compose.gpu.yaml"]], ids=["cpu", "gpu"])
def compose(request, tool):
    command = ["--env-file", os.devnull, "-f", "compose.yaml", *request.param, "config"]
    done = tool(
        "docker-compose", *command, "--format=json", S3_PASSWORD="given", PREFECT_PASSWORD="given"
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.fixture(scope="session", params=["base", "gpu"])
def manifests(request, tool):
    done = tool("kubectl", "kustomize", f"kubernetes/{request.param}")
    assert (done.returncode, done.stderr) == (0, "")
    return list(yaml.safe_load_all(done.stdout))
