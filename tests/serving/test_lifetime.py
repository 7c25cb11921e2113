"""Starting `evcoref serve`, and what is left when it ends."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import sleep

import psutil
import pytest
import tritonclient.grpc as grpc
from click.testing import CliRunner

from evcoref import Client
from evcoref.bundle.manifest import read_manifest, write_manifest
from evcoref.cli import main
from evcoref.errors import ServerError
from evcoref.serving.server import serve


class Command:
    """A running `evcoref serve`, and all that it has made."""

    def __init__(self, process, temporary):
        self.process, self.temporary = process, temporary
        said = ""
        while "Ready" not in said:
            line = process.stderr.readline()
            assert line, said
            said += line
        self.address = re.search(r"Ready: serving gRPC on (\S+)\. ", said)[1]
        self.children = psutil.Process(process.pid).children(recursive=True)
        self.triton = self.child("tritonserver")
        self.shared = [Path(m.path) for m in self.triton.memory_maps() if "/dev/shm" in m.path]
        assert self.shared
        assert any(temporary.iterdir())

    def child(self, word):
        return next(c for c in self.children if word in " ".join(c.cmdline()[:2]))

    def leftovers(self):
        living = [c for c in self.children if c.is_running() and c.status() != "zombie"]
        return [*living, *filter(Path.exists, self.shared), *self.temporary.iterdir()]


@pytest.fixture
def command(triton, bundle, tmp_path):
    temporary = tmp_path / "tijdelijke bestanden é"
    temporary.mkdir()
    (cache := tmp_path / "eigen caché").symlink_to(triton.parent)
    # With the caller's own packages on the path: numpy 2 must not reach Triton.
    variables = {"TMPDIR": temporary, "EVCOREF_CACHE": cache, "PYTHONPATH": ":".join(sys.path)}
    with subprocess.Popen(
        [sys.executable, "-m", "evcoref", "serve", "--model", bundle, "--grpc-port", "0"],
        env={**os.environ, **variables},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield Command(process, temporary)
        finally:
            process.terminate()


def test_sigterm_stops_a_server_that_listened_on_one_loopback_port(command):
    listening = [c.laddr for c in command.triton.net_connections() if c.status == "LISTEN"]
    assert [f"{ip.removeprefix('::ffff:')}:{port}" for ip, port in listening] == [command.address]
    with Client(command.address) as client:
        assert client.resolve("A bomb exploded.")[0].mentions is not None
    command.process.terminate()
    assert command.process.wait() == 0
    assert command.leftovers() == []


def test_ctrl_c_stops_a_busy_server_and_its_client_hears_why(command, articles):
    with (
        Client(command.address) as client,
        grpc.InferenceServerClient(command.address) as plain,
        ThreadPoolExecutor() as pool,
    ):
        call = pool.submit(client.resolve, [articles[0].text] * 5_000, "collection")
        while not plain.get_inference_statistics("evcoref_encoder").model_stats[0].inference_count:
            sleep(0.05)
        os.killpg(command.process.pid, signal.SIGINT)
        with pytest.raises(ServerError, match="cannot reach"):
            call.result()
    os.killpg(command.process.pid, signal.SIGINT)
    assert command.process.wait() == 0
    assert command.process.stderr.read().endswith("Stopped.\n")
    assert command.leftovers() == []


def test_nothing_outlives_a_killed_command(command):
    command.process.kill()
    for _ in range(300):
        if not command.leftovers():
            break
        sleep(0.1)
    assert command.leftovers() == []


@pytest.mark.parametrize(
    ("victim", "message"),
    [("tritonserver", "Triton ended with signal 9"), ("evcoref_pairs", "Triton's models died")],
)
def test_a_dying_server_is_reported_and_cleared_up(command, victim, message):
    command.child(victim).kill()
    assert command.process.wait() == 1
    assert message in command.process.stderr.read()
    assert command.leftovers() == []


def test_a_graph_that_cannot_load_is_reported_from_the_log(triton, own_bundle):
    for file in own_bundle.rglob("pairs.onnx"):
        file.write_text("not a graph")
    write_manifest(own_bundle, read_manifest(own_bundle))
    pattern = r"(?s)could not start.*evcoref_pairs.*INVALID_PROTOBUF"
    with pytest.raises(ServerError, match=pattern), serve(own_bundle):
        pass


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """Runs the command, which must fail before it installs anything."""
    monkeypatch.setenv("EVCOREF_CACHE", str(tmp_path / "cache"))

    def run(*arguments):
        result = CliRunner().invoke(main, ["serve", *map(str, arguments)])
        assert result.exit_code == 1
        assert not (tmp_path / "cache").exists()
        return result.stderr

    return run


def test_a_bad_bundle_is_refused_before_any_install(refusal, own_bundle):
    (own_bundle / "encoder/spec.json").write_text(json.dumps({}))
    assert "spec.json is truncated or altered" in refusal("--model", own_bundle, "--grpc-port", 0)


@pytest.mark.parametrize("option", ["--grpc-port", "--metrics-port"])
def test_a_port_is_in_use_even_if_its_owner_would_share_it(refusal, bundle, option):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        port = other.getsockname()[1]
        said = refusal("--model", bundle, "--grpc-port", 0, option, port)
    assert f"port {port} of 127.0.0.1 is in use" in said
    assert option in said
