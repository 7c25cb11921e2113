"""No container engine runs these files, so they are checked against the code that they call."""

import json
import os
import re
import subprocess
from fnmatch import fnmatch
from importlib import import_module

import click
import pytest
import yaml

from evcoref.serving.command import link_run_folder
from evcoref.serving.environment import triton_folder
from flows import feeding_run
from flows.settings import Settings
from tests.builders.project import ROOT

IMAGES = sorted((ROOT / "infra/images").iterdir())
PROGRAMS = {
    ("evcoref",): "evcoref.cli",
    ("python", "-m", "flows.serve"): "flows.serve",
    ("python", "-m", "flows.feeding"): "flows.feeding",
    ("python3", "infra/replica.py"): "infra.replica",
}


def instructions(image, name):
    return re.findall(rf"^{name} (.*)", image.read_text().replace("\\\n", ""), re.MULTILINE)


def parsed(commands):
    """How many of the commands are the project's own. Click raises if it would refuse one."""
    count = 0
    for words in commands:
        for start, module in PROGRAMS.items():
            if tuple(words[: len(start)]) == start:
                command, rest = import_module(module).main, words[len(start) :]
                if isinstance(command, click.Group):
                    command = command.get_command(click.Context(command), rest.pop(0))
                with pytest.MonkeyPatch.context() as patch:
                    patch.setenv("EVCOREF_REGISTRY", "given")
                    command.make_context("command", rest)
                count += 1
    return count


def pods(manifests):
    return [m["spec"]["template"]["spec"] for m in manifests if "template" in m.get("spec", {})]


def of_kind(manifests, kind):
    return [manifest for manifest in manifests if manifest["kind"] == kind]


@pytest.mark.parametrize("image", IMAGES, ids=lambda image: image.stem)
def test_an_image_has_a_fixed_base_and_no_root_and_finds_its_files(image):
    assert re.fullmatch(r"\S+:\d\S+", *instructions(image, "FROM"))
    assert instructions(image, "USER")[-1] == "10001"
    let_in = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for source in (word for line in instructions(image, "COPY") for word in line.split()[:-1]):
        assert (ROOT / source).exists() and any(fnmatch(source, rule) for rule in let_in)


def test_the_images_commands_exist():
    assert parsed(json.loads(line) for image in IMAGES for line in instructions(image, "CMD")) == 2


def test_prefect_knows_every_setting():
    import prefect.settings

    files = [*IMAGES, *(ROOT / "infra").rglob("*.yaml")]
    used = set(re.findall(r"PREFECT_\w+", " ".join(file.read_text() for file in files)))
    assert {name for name in used if not hasattr(prefect.settings, name)} == {"PREFECT_PASSWORD"}


def test_triton_knows_the_options_for_nvidias_container(triton, tmp_path):
    program = triton_folder(triton) / "bin/tritonserver"
    done = subprocess.run(
        [program, "--help"], env=link_run_folder(tmp_path, triton), capture_output=True
    )
    used = set(re.findall(rb"--[a-z-]+", (ROOT / "infra/start-triton-gpu.sh").read_bytes()))
    assert used and used <= set(re.findall(rb"--[a-z-]+", done.stdout + done.stderr))


@pytest.mark.parametrize("given", ["S3_PASSWORD", "PREFECT_PASSWORD"])
def test_compose_refuses_to_start_without_both_passwords(tool, given):
    done = tool("docker-compose", "--env-file", os.devnull, "config", **{given: "given"})
    assert done.returncode and "put a password in infra/.env" in done.stderr


def test_compose_publishes_ports_on_loopback_only(compose):
    ports = [port for service in compose["services"].values() for port in service.get("ports", ())]
    assert {port.get("host_ip") for port in ports} == {"127.0.0.1"}


def test_tritons_image_is_built_and_run_for_x86_on_any_host(compose, manifests):
    assert compose["services"]["triton"]["platform"] == "linux/amd64"
    (triton,) = [pod for pod in pods(manifests) if pod["containers"][0]["name"] == "triton"]
    assert triton["nodeSelector"] == {"kubernetes.io/arch": "amd64"}


def test_compose_gives_the_flow_and_the_command_line_one_registry_and_server(compose):
    settings = Settings(**yaml.safe_load(compose["configs"]["retraining"]["content"]))
    services = compose["services"]
    variables = services["worker"]["environment"]
    assert settings.registry == variables["EVCOREF_REGISTRY"]
    assert settings.server.address == variables["EVCOREF_SERVER"]
    assert settings.server.device == variables.get("EVCOREF_DEVICE", "cpu")
    assert ("gpu" in services["triton"]["build"]["dockerfile"]) == (settings.server.device != "cpu")
    for name in ("worker", "triton"):
        mounts = {volume["source"]: volume["target"] for volume in services[name]["volumes"]}
        assert mounts["models"] == str(settings.server.repository)
    assert all(ROOT / service["build"]["dockerfile"] in IMAGES for service in services.values())
    assert parsed([services["triton"]["healthcheck"]["test"][1:]]) == 1


def test_the_manifests_fit_the_schemas_of_kubernetes(manifests, tool, tmp_path):
    (tmp_path / "all.yaml").write_text(yaml.safe_dump_all(manifests))
    done = tool("kubernetes-validate", "--strict", "-k", "1.34", tmp_path / "all.yaml")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("passed") == len(manifests)


def test_the_pods_commands_exist(manifests):
    containers = [container for pod in pods(manifests) for container in pod["containers"]]
    probes = [c.get(f"{kind}Probe", {}) for c in containers for kind in ("readiness", "liveness")]
    assert all(len(probe.keys() & {"exec", "grpc", "httpGet"}) == 1 for probe in probes if probe)
    commands = [c.get("command", []) for c in [*containers, *(p.get("exec", {}) for p in probes)]]
    assert parsed(commands) == str(manifests).count("replica.py") > 1


def test_replicas_follow_the_registry_that_the_flow_writes(manifests):
    data = {k: v for config in of_kind(manifests, "ConfigMap") for k, v in config["data"].items()}
    settings = Settings(**yaml.safe_load(data["retraining.yaml"]))
    assert (settings.registry, settings.server) == (data["EVCOREF_REGISTRY"], None)


def test_the_cluster_gets_no_password_no_root_and_no_open_port(manifests):
    assert not of_kind(manifests, "Secret") and not of_kind(manifests, "Ingress")
    assert {s["spec"].get("type") for s in of_kind(manifests, "Service")} == {None}
    policies = [policy["spec"] for policy in of_kind(manifests, "NetworkPolicy")]
    assert {"podSelector": {}, "policyTypes": ["Ingress"]} in policies
    assert all(rule["from"] for policy in policies for rule in policy.get("ingress", ()))
    assert [pod["securityContext"]["runAsNonRoot"] for pod in pods(manifests)] == [True] * 3


def test_compose_gives_the_feeder_the_store_and_the_registry(tool):
    command = ["--env-file", os.devnull, "-f", "compose.yaml", "-f", "compose.store.yaml", "config"]
    passwords = {"S3_PASSWORD": "s3", "PREFECT_PASSWORD": "prefect"}
    assert "put a password" in tool("docker-compose", *command, **passwords).stderr
    done = tool("docker-compose", *command, "--format=json", **passwords, POSTGRES_PASSWORD="own")
    compose = json.loads(done.stdout)
    feeder, postgres, worker = (compose["services"][n] for n in ("feeder", "postgres", "worker"))
    settings = feeding_run.Settings(**yaml.safe_load(compose["configs"]["feeding"]["content"]))
    assert settings.registry == worker["environment"]["EVCOREF_REGISTRY"]
    assert feeder["environment"].pop("PGPASSWORD") == postgres["environment"]["POSTGRES_PASSWORD"]
    assert feeder["environment"].items() <= worker["environment"].items()
    assert [port["host_ip"] for port in postgres["ports"]] == ["127.0.0.1"]
    assert parsed([feeder["command"]]) == 1


def test_the_stores_manifests_fit_the_schemas_and_the_flow(tool, tmp_path):
    (tmp_path / "all.yaml").write_text(tool("kubectl", "kustomize", "kubernetes/store").stdout)
    manifests = list(yaml.safe_load_all((tmp_path / "all.yaml").read_text()))
    done = tool("kubernetes-validate", "--strict", "-k", "1.34", tmp_path / "all.yaml")
    assert done.stdout.count("passed") == len(manifests), done.stdout + done.stderr
    [config] = of_kind(manifests, "ConfigMap")
    settings = feeding_run.Settings(**yaml.safe_load(config["data"]["feeding.yaml"]))
    [service] = of_kind(manifests, "Service")
    assert (
        f"@{service['metadata']['name']}:{service['spec']['ports'][0]['port']}/" in settings.store
    )
    assert parsed(pod["containers"][0].get("args", []) for pod in pods(manifests)) == 1
    assert [pod["securityContext"]["runAsNonRoot"] for pod in pods(manifests)] == [True] * 2
