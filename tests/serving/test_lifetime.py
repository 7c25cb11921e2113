"""Starting `evcoref serve`, and what is left when it ends."""

import json
import os
import signal
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from time import sleep

import psutil
import pytest
from click.testing import CliRunner

from evcoref import Client
from evcoref.cli import main
from evcoref.errors import ServerError
from evcoref.serving.server import serve


@pytest.fixture
def command(start, bundle):
    with start("--model", bundle) as running:
        assert running.shared
        assert any(running.temporary.iterdir())
        yield running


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
        Client(command.address, retries=0) as client,
        ThreadPoolExecutor() as pool,
    ):
        (stub,) = command.processes("stub")
        idle = stub.cpu_times().user
        call = pool.submit(client.resolve, [articles[0].text] * 5_000, "collection")
        while stub.cpu_times().user < idle + 0.5:
            sleep(0.05)
        os.killpg(command.process.pid, signal.SIGINT)
        with pytest.raises(ServerError, match=r"went down during the request|is stopping"):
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


def test_the_next_server_removes_the_files_of_one_killed_with_all_its_processes(
    command, bundle, monkeypatch
):
    everything = [psutil.Process(command.process.pid), *command.children]
    for signal_number in (signal.SIGSTOP, signal.SIGKILL):
        for process in everything:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal_number)
    command.process.wait()
    assert any(command.temporary.iterdir())
    monkeypatch.setattr(tempfile, "tempdir", str(command.temporary))
    with serve(bundle):
        pass
    assert command.leftovers() == []


def test_a_dead_triton_is_reported_and_cleared_up(command):
    command.triton.kill()
    assert command.process.wait() == 4
    assert "Triton ended with signal 9" in command.process.stderr.read()
    assert command.leftovers() == []


def test_a_dead_model_is_started_again_and_its_clients_only_wait(start, bundle, articles):
    with (
        start("--model", bundle, "--instances", "2") as command,
        Client(command.address, retries=50) as client,
    ):
        expected = client.resolve(articles)
        first, _ = command.processes("stub")
        first.kill()
        assert [client.resolve(articles) for _ in range(3)] == [expected] * 3
        command.read_until("Ready again")
        assert "The model's process died" in command.said
        assert client.resolve(articles) == expected
        assert len(command.processes("stub")) == 2
        assert not any(map(Path.exists, command.shared))


def test_a_graph_that_cannot_load_is_reported_from_the_log(triton, broken_bundle):
    pattern = r"(?s)could not start.*evcoref.*INVALID_PROTOBUF"
    with pytest.raises(ServerError, match=pattern), serve(broken_bundle):
        pass


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """Runs the command, which must fail before it installs anything."""
    monkeypatch.setenv("EVCOREF_CACHE", str(tmp_path / "cache"))

    def run(*arguments):
        result = CliRunner().invoke(main, ["serve", *map(str, arguments)])
        assert isinstance(result.exception, SystemExit)
        assert result.exit_code
        assert not (tmp_path / "cache").exists()
        return result.stderr

    return run


def test_a_bad_bundle_is_refused_before_any_install(refusal, own_bundle):
    (own_bundle / "encoder/spec.json").write_text(json.dumps({}))
    assert "spec.json is truncated or altered" in refusal("--model", own_bundle, "--grpc-port", 0)


def test_there_must_be_something_to_serve(refusal):
    assert "--model DIR, --repository DIR or both" in refusal()


def test_a_key_that_is_easy_to_guess_is_refused(refusal, tmp_path, monkeypatch):
    monkeypatch.setenv("EVCOREF_SERVER_KEY", "secret")
    said = refusal("--repository", tmp_path / "models", "--grpc-port", 0)
    assert "16 or more" in said
    assert "secret" not in said


@pytest.mark.parametrize("option", ["--grpc-port", "--metrics-port"])
def test_a_port_is_in_use_even_if_its_owner_would_share_it(refusal, bundle, option):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        port = other.getsockname()[1]
        said = refusal("--model", bundle, "--grpc-port", 0, option, port)
    assert f"port {port} of 127.0.0.1 is in use" in said
    assert option in said
